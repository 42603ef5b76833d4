from functools import partial
from math import gamma, pi, sin

import numpy as np
import pytest

from fsdash.swarm import OPTIMIZERS, minimise, optimizer_class
from fsdash.swarm.base import LEVY_BETA, LEVY_SIGMA

TARGET = np.array([1.0, -2.0, 0.5, 3.0])


def recorded(name, budget, seed=0):
    optimizer = optimizer_class(name)(
        np.full(4, -5.0), np.full(4, 5.0), population=20, budget=budget, seed=seed
    )
    asked = []
    while not optimizer.finished:
        asked.append(optimizer.ask().copy())
        optimizer.tell(((asked[-1] - TARGET) ** 2).sum(axis=1))
    return optimizer, np.vstack(asked)


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("budget", [7, 333])
def test_spends_exactly_the_budget_inside_the_box_and_keeps_the_best(name, budget):
    optimizer, asked = recorded(name, budget)
    assert len(asked) == budget
    assert np.abs(asked).max() <= 5
    assert optimizer.best_fitness == ((asked - TARGET) ** 2).sum(axis=1).min()


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_seed_decides_the_run(name):
    assert np.array_equal(recorded(name, 200)[1], recorded(name, 200)[1])
    assert not np.array_equal(recorded(name, 200)[1], recorded(name, 200, seed=1)[1])


def bowl(points, reach=100):
    return ((points - reach / 5 * TARGET) ** 2).sum(axis=1)


@pytest.mark.parametrize("name", [name for name in OPTIMIZERS if name != "random"])
def test_beats_random_search_on_a_shifted_bowl(name):
    # These two take steps of a fixed length, too short to cross a wide box in this budget.
    box = np.full(4, {"bat": 0.05, "gsa": 5.0}.get(name, 100.0))

    def typical(name):
        function = partial(bowl, reach=box[0])
        runs = (minimise(name, function, -box, box, budget=3000, seed=seed) for seed in range(3))
        return np.median([run.best_fitness for run in runs])

    assert typical(name) < typical("random") / 4


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("level", [0.0, -1.0])
def test_the_smallest_swarm_stays_finite_on_a_flat_line(name, level):
    def flat(points):
        assert np.isfinite(points).all()
        return np.full(len(points), level)

    with np.errstate(all="raise", under="ignore"):
        assert minimise(name, flat, [-1.0], [1.0], population=4, budget=150).finished


@pytest.mark.parametrize("name", ["pso", "gsa", "bat", "ga"])
def test_own_bit_rules_find_a_mask_and_a_number_together(name):
    wanted, box = np.arange(12) % 3 == 0, np.full(13, 3.0)
    optimizer = optimizer_class(name)(-box, box, population=20, budget=2000, seed=0, bits=12)
    while not optimizer.finished:
        points = optimizer.ask()
        assert (np.abs(points[:, :12]) == 3).all()
        optimizer.tell((optimizer.ask_bits() != wanted).sum(axis=1) + abs(points[:, 12] - 1) / 9)
    assert np.array_equal(optimizer.bits_of(optimizer.best), wanted)
    assert name == "bat" or optimizer.best[12] == pytest.approx(1, abs=0.5)


def test_a_repaired_mask_replaces_the_one_asked_for():
    box = np.full(6, 3.0)
    optimizer = optimizer_class("bat")(-box, box, population=6, budget=99, seed=0, bits=6)
    optimizer.tell(np.arange(6), np.eye(6, dtype=bool))
    assert np.array_equal(optimizer.bits_of(optimizer.points), np.eye(6))
    assert optimizer.bits_of(optimizer.best).tolist() == [1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("name", "sizes"), [("stssa", [20, 20]), ("igwo", [10, 20]), ("squirrel", [19]), ("ga", [19])]
)
def test_an_iteration_costs_what_the_method_says(name, sizes):
    asked = []
    box = np.full(4, 100.0)
    minimise(name, lambda x: asked.append(len(x)) or bowl(x), -box, box, population=20, budget=200)
    assert asked[1 : 1 + 2 * len(sizes)] == 2 * sizes


def test_cec2014_functions_have_the_organisers_values():
    pytest.importorskip("pygmo")
    from benchmarks.cec2014 import error_function

    for number, value in {1: 4604017218, 4: 12017.89733, 9: 1021.647655}.items():
        error = error_function(number, 10)(np.zeros((1, 10)))
        assert error + 100 * number == pytest.approx(value)


def test_levy_scale_is_mantegnas():
    b = LEVY_BETA
    scale = gamma(1 + b) * sin(pi * b / 2) / (gamma((1 + b) / 2) * b * 2 ** ((b - 1) / 2))
    assert scale ** (1 / b) == pytest.approx(LEVY_SIGMA, abs=1e-6)
