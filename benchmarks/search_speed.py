"""Time for each distinct subset scored, beside NiaPy with scikit-learn, on one core each.

python -m benchmarks.search_speed [CLASSIFIER]...
"""

import sys
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from niapy.algorithms.basic import ParticleSwarmAlgorithm
from niapy.problems import Problem
from niapy.task import Task
from sklearn.datasets import make_classification
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from benchmarks.table import heading, row
from fsdash.arrays import Floats, Indices
from fsdash.selection.selector import SwarmSelector

VARIABLES = 30
PEER_EVALUATIONS = 40
TRIALS = 3


@dataclass(frozen=True)
class Case:
    classifier: str
    preset: str
    rows: int
    peer: Any
    target: int
    evaluations: int | None = None


# KELM is kernel ridge regression on a -1/+1 outcome.
KELM = KernelRidge(alpha=1 / 8, kernel="rbf")
CASES = [
    Case("kelm", "paper", 128, KELM, 30),
    Case("kelm", "paper", 569, KELM, 8, evaluations=200),
    Case("kelm", "recommended", 569, KELM, 50),
    Case("kelm", "recommended", 2000, KELM, 200),
    Case("naive-bayes", "recommended", 569, GaussianNB(), 100),
    Case("knn", "recommended", 569, KNeighborsClassifier(15), 10),
    Case("logistic", "recommended", 569, LogisticRegression(), 10),
]


class PeerProblem(Problem):
    def __init__(self, estimator: Any, inputs: Floats, outcome: Indices) -> None:
        super().__init__(dimension=inputs.shape[1], lower=0, upper=1)
        self.estimator, self.inputs, self.signs = estimator, inputs, 2 * outcome - 1
        self.seen: dict[bytes, float] = {}

    def _evaluate(self, position: Floats) -> float:
        chosen = position > 0.5
        if chosen.any() and chosen.tobytes() not in self.seen:
            accuracy = cross_val_score(
                self.estimator,
                self.inputs[:, chosen],
                self.signs,
                cv=StratifiedKFold(5),
                scoring=lambda model, X, y: np.mean(np.sign(model.predict(X)) == y),
            )
            self.seen[chosen.tobytes()] = 0.99 * (1 - accuracy.mean()) + 0.01 * chosen.mean()
        return self.seen.get(chosen.tobytes(), 1.0)


def peer_seconds(case: Case, inputs: Floats, outcome: Indices, seed: int) -> float:
    problem = PeerProblem(case.peer, inputs, outcome)
    started = time.perf_counter()
    ParticleSwarmAlgorithm(population_size=10, seed=seed).run(
        Task(problem, max_evals=PEER_EVALUATIONS if case.target > 2 and case.rows < 1000 else 10)
    )
    return (time.perf_counter() - started) / len(problem.seen)


def own_seconds(case: Case, inputs: Floats, outcome: Indices, seed: int) -> float:
    """The whole search, with its ranking and set-up."""
    selector = SwarmSelector(
        "ssacs",
        case.classifier,
        preset=case.preset,
        evaluations=case.evaluations,
        random_state=seed,
    )
    search = selector.fit(inputs, outcome).search_
    return search.seconds / search.subsets_scored


def main(only: list[str]) -> None:
    heading("Classifier", "Preset", "Size", "Peer, ms", "fsdash, ms", "Ratio", "Target")
    for case in CASES:
        if only and case.classifier not in only:
            continue
        inputs, outcome = make_classification(case.rows, VARIABLES, n_informative=8, random_state=0)
        inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
        with threadpool_limits(1):
            trials = [
                [measure(case, inputs, outcome, seed) for measure in (peer_seconds, own_seconds)]
                for seed in range(TRIALS)
            ]
        peer, own = 1000 * np.median(trials, axis=0)
        size, ratio = f"{case.rows:,} × {VARIABLES}", f"{peer / own:.1f}×"
        row(
            case.classifier,
            case.preset,
            size,
            f"{peer:.1f}",
            f"{own:.3f}",
            ratio,
            f"{case.target}×",
        )


if __name__ == "__main__":
    main(sys.argv[1:])
