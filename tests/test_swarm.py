from math import gamma, pi, sin

import numpy as np
import pytest

from fsdash.swarm import OPTIMIZERS, optimizer_class
from fsdash.swarm.base import LEVY_BETA, LEVY_SIGMA

TARGET = np.array([1.0, -2.0, 0.5, 3.0])


def minimise(name, budget, seed=0):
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
    optimizer, asked = minimise(name, budget)
    assert len(asked) == budget
    assert np.abs(asked).max() <= 5
    assert optimizer.best_fitness == ((asked - TARGET) ** 2).sum(axis=1).min()


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_seed_decides_the_run(name):
    assert np.array_equal(minimise(name, 200)[1], minimise(name, 200)[1])
    assert not np.array_equal(minimise(name, 200)[1], minimise(name, 200, seed=1)[1])


@pytest.mark.parametrize("name", ["ssacs", "ssa", "cs", "pso"])
def test_finds_a_shifted_minimum(name):
    assert minimise(name, 4000)[0].best == pytest.approx(TARGET, abs=0.1)


def test_levy_scale_is_mantegnas():
    b = LEVY_BETA
    scale = gamma(1 + b) * sin(pi * b / 2) / (gamma((1 + b) / 2) * b * 2 ** ((b - 1) / 2))
    assert scale ** (1 / b) == pytest.approx(LEVY_SIGMA, abs=1e-6)
