"""Four optimizers beside NiaPy's, at equal budgets: python -m benchmarks.optimizer_speed [RUNS]

Both sides call the same CEC2014 function one point at a time, and its cost is counted. On a
function written in NumPy, fsdash passes a whole population at once, as it does in a search.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pygmo
from niapy.algorithms import basic
from niapy.problems import Problem
from niapy.task import Task

from benchmarks.cec2014 import DIMENSIONS, POPULATION, REACH, final_error, verdicts
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.swarm import minimise

FUNCTIONS = (1, 4, 9, 10, 17, 20)
EVALUATIONS = 10_000
PEERS = {
    "cs": basic.CuckooSearch,
    "pso": basic.ParticleSwarmAlgorithm,
    "gwo": basic.GreyWolfOptimizer,
    "de": basic.DifferentialEvolution,
}


class PeerProblem(Problem):
    def __init__(self, function: Callable[[Floats], Any]) -> None:
        super().__init__(DIMENSIONS, -REACH, REACH)
        self.function = function

    def _evaluate(self, point: Floats) -> float:
        return self.function(point)


def peer_minimum(name: str, function: Callable[[Floats], Any], seed: int) -> float:
    task = Task(PeerProblem(function), max_evals=EVALUATIONS)
    PEERS[name](population_size=POPULATION, seed=seed).run(task)
    return task.x_f


def peer_error(name: str, number: int, run: int) -> float:
    fitness = pygmo.problem(pygmo.cec2014(number, DIMENSIONS)).fitness
    return peer_minimum(name, lambda point: fitness(point)[0], run) - 100 * number


def rastrigin(points: Floats) -> Floats:
    shifted = points / 20 - 1
    return (shifted**2 + 10 - 10 * np.cos(2 * np.pi * shifted)).sum(axis=-1)


def ratio_in_numpy(name: str) -> float:
    box, started = np.full(DIMENSIONS, REACH), time.process_time()
    minimise(name, rastrigin, -box, box, budget=EVALUATIONS, population=POPULATION)
    between = time.process_time()
    peer_minimum(name, rastrigin, 0)
    return (time.process_time() - between) / (between - started)


def main(runs: int = 5) -> None:
    heading(
        "Optimizer",
        "Wins / ties / losses",
        "Error ratio",
        "NiaPy, µs",
        "fsdash, µs",
        "Faster",
        "In NumPy",
    )
    for name in PEERS:
        errors, costs = [], []
        for solve in (partial(final_error, evaluations=EVALUATIONS), peer_error):
            started = time.process_time()
            found = [[solve(name, f, run) for f in FUNCTIONS] for run in range(runs)]
            costs.append(1e6 * (time.process_time() - started) / np.size(found) / EVALUATIONS)
            errors.append(np.array(found))
        ratios = np.median(errors[0], axis=0) / np.median(errors[1], axis=0)
        row(
            name,
            verdicts(errors[0], errors[1], paired=False),
            f"{np.exp(np.log(ratios).mean()):.2g} ({ratios.min():.2g} to {ratios.max():.2g})",
            f"{costs[1]:.1f}",
            f"{costs[0]:.1f}",
            f"{costs[1] / costs[0]:.1f}×",
            f"{np.median([ratio_in_numpy(name) for _ in range(3)]):.1f}×",
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
