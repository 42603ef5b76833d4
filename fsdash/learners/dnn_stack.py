"""Many small ReLU nets as stacked arrays, so that one `matmul` moves a layer of them all.

A layer is nets x outputs x (inputs + 1), with the bias last. Activations are nets x units x rows.
"""

from itertools import pairwise

import numpy as np
from scipy.special import expit

from fsdash.arrays import Floats, Mask

FIRST_DECAY, SECOND_DECAY, EPSILON = 0.9, 0.999, 1e-8
WEIGHT_START, BIAS_START = 0.1, 0.05
SIGN_BIT = np.uint32(1 << 31)
NETS_A_BLOCK, ROWS_A_BLOCK = 10, 256


def split_layers(parameters: Floats, widths: tuple[int, ...]) -> list[Floats]:
    """Views of `parameters` (nets x all their weights), one for each layer."""
    shapes = [(outputs, inputs + 1) for inputs, outputs in pairwise(widths)]
    edges = np.cumsum([0, *(outputs * inputs for outputs, inputs in shapes)])
    return [
        parameters[:, start:stop].reshape(len(parameters), *shape)
        for (start, stop), shape in zip(pairwise(edges), shapes, strict=True)
    ]


def starting_parameters(nets: int, widths: tuple[int, ...], rng: np.random.Generator) -> Floats:
    size = sum(outputs * (inputs + 1) for inputs, outputs in pairwise(widths))
    parameters = rng.uniform(-WEIGHT_START, WEIGHT_START, (nets, size)).astype(np.float32)
    for layer in split_layers(parameters, widths):
        layer[..., -1] *= BIAS_START / WEIGHT_START
    return parameters


class Passes:
    """Forward and backward passes over a fixed number of rows, in buffers that are made once."""

    def __init__(self, layers: list[Floats], rows: int) -> None:
        self.layers = layers
        self.hidden = [
            np.ones((len(layer), layer.shape[2], rows), layer.dtype) for layer in layers[1:]
        ]
        # NumPy's `maximum` is several times quicker against an array than against a scalar.
        self.zeros = [np.zeros_like(units[0]) for units in self.hidden]

    def forward(self, inputs: Floats) -> Floats:
        """`inputs` ends in a row of ones. Returns nets x rows, before any sigmoid."""
        for layer, units, zeros in zip(self.layers, self.hidden, self.zeros, strict=False):
            np.matmul(layer, inputs, out=units[:, :-1])
            inputs = np.maximum(units, zeros, out=units)
        return (self.layers[-1] @ inputs)[:, 0]

    def backward(self, inputs: Floats, error: Floats, gradients: list[Floats]) -> None:
        """`error` is the loss's slope at each output of the last `forward`."""
        delta = error[:, None]
        for index in range(len(self.hidden), 0, -1):
            units, back = self.hidden[index - 1], self.layers[index].mT
            np.matmul(delta, units.mT, out=gradients[index])
            # `matmul` leaves BLAS for a slow loop where the inner length is 1.
            delta = back * delta if delta.shape[1] == 1 else back @ delta
            delta *= units > 0
            delta = delta[:, :-1]
        np.matmul(delta, inputs.mT, out=gradients[0])


class Stack:
    """Nets in training, with Adam's state."""

    def __init__(
        self, parameters: Floats, widths: tuple[int, ...], batch: int, rate: float, l1: float
    ) -> None:
        self.widths, self.batch, self.rate, self.steps = widths, batch, rate, 0
        pull = np.full((1, parameters.shape[1]), l1, np.float32)
        for layer in split_layers(pull, widths):
            layer[..., -1] = 0
        self.pull = pull.view(np.uint32)
        self._hold(parameters, np.zeros_like(parameters), np.zeros_like(parameters))

    def keep(self, nets: Mask) -> None:
        self._hold(self.parameters[nets], self.first[nets], self.second[nets])

    def _hold(self, parameters: Floats, first: Floats, second: Floats) -> None:
        self.parameters, self.first, self.second = parameters, first, second
        self.gradient = np.empty_like(parameters)
        self.layers = split_layers(parameters, self.widths)
        self.gradients = split_layers(self.gradient, self.widths)
        self.passes = Passes(self.layers, self.batch)

    def learn(self, inputs: Floats, target: Floats, binary: bool) -> None:
        """One step on a batch: log-loss through a sigmoid, or half the squared error."""
        output = self.passes.forward(inputs)
        error = ((expit(output) if binary else output) - target) / self.batch
        self.passes.backward(inputs, error, self.gradients)
        self._adam()

    def _adam(self) -> None:
        """The moments are kept as plain sums; their factors go into the step's size."""
        self.steps += 1
        first_scale = (1 - FIRST_DECAY) / (1 - FIRST_DECAY**self.steps)
        second_scale = ((1 - SECOND_DECAY) / (1 - SECOND_DECAY**self.steps)) ** 0.5
        work = self.gradient
        self.first *= FIRST_DECAY
        self.first += work
        self.second *= SECOND_DECAY
        self.second += np.square(work, out=work)
        np.sqrt(self.second, out=work)
        work += EPSILON / second_scale
        np.divide(self.first, work, out=work)
        work *= self.rate * first_scale / second_scale
        self.parameters -= work
        # The L1 pull is a fixed step towards 0. This is `copysign`, which NumPy does not vectorise.
        bits = np.bitwise_and(self.parameters.view(np.uint32), SIGN_BIT, out=work.view(np.uint32))
        bits |= self.pull
        self.parameters -= work


def outputs(layers: list[Floats], inputs: Floats) -> Floats:
    """Nets x rows, for inputs that end in a column of ones. Blocks are sized to stay in cache."""
    found = np.empty((len(layers[0]), len(inputs)), inputs.dtype)
    for first in range(0, len(found), NETS_A_BLOCK):
        nets = slice(first, first + NETS_A_BLOCK)
        some = [layer[nets].astype(inputs.dtype, copy=False) for layer in layers]
        passes = None
        for start in range(0, len(inputs), ROWS_A_BLOCK):
            block = inputs[start : start + ROWS_A_BLOCK]
            if passes is None or len(block) < ROWS_A_BLOCK:
                passes = Passes(some, len(block))
            found[nets, start : start + ROWS_A_BLOCK] = passes.forward(block.T)
    return found
