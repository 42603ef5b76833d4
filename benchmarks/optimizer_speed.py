"""Four optimizers beside NiaPy's, at equal budgets: python -m benchmarks.optimizer_speed [RUNS]

Both sides call the same CEC2014 function one point at a time, and its cost is counted.
"""

import sys
import time

import numpy as np
import pygmo
from niapy.algorithms import basic
from niapy.problems import Problem
from niapy.task import Task

from benchmarks.cec2014 import DIMENSIONS, POPULATION, REACH, final_error, verdicts
from benchmarks.table import heading, row
from fsdash.arrays import Floats

FUNCTIONS = (1, 4, 9, 10, 17, 20)
EVALUATIONS = 10_000
PEERS = {
    "cs": basic.CuckooSearch,
    "pso": basic.ParticleSwarmAlgorithm,
    "gwo": basic.GreyWolfOptimizer,
    "de": basic.DifferentialEvolution,
}


class PeerProblem(Problem):
    def __init__(self, number: int) -> None:
        super().__init__(DIMENSIONS, -REACH, REACH)
        self.fitness = pygmo.problem(pygmo.cec2014(number, DIMENSIONS)).fitness

    def _evaluate(self, point: Floats) -> float:
        return self.fitness(point)[0]


def peer_error(name: str, number: int, run: int, evaluations: int) -> float:
    task = Task(PeerProblem(number), max_evals=evaluations)
    PEERS[name](population_size=POPULATION, seed=run).run(task)
    return task.x_f - 100 * number


def main(runs: int = 5) -> None:
    heading("Optimizer", "Wins / ties / losses", "Error ratio", "NiaPy, µs", "fsdash, µs", "Faster")
    for name in PEERS:
        errors, costs = [], []
        for solve in (final_error, peer_error):
            started = time.process_time()
            found = [[solve(name, f, run, EVALUATIONS) for f in FUNCTIONS] for run in range(runs)]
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
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
