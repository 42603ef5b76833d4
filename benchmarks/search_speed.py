"""CPU time for each distinct subset scored, beside NiaPy with scikit-learn, on one core each.

python -m benchmarks.search_speed [CLASSIFIER]...
"""

import sys
import time
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from niapy.algorithms.basic import ParticleSwarmAlgorithm
from niapy.problems import Problem
from niapy.task import Task
from scipy.special import expit
from sklearn.datasets import make_classification
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.table import heading, row
from fsdash.arrays import Floats, Indices
from fsdash.selection.selector import SwarmSelector

VARIABLES = 30
TRIALS = 3


@dataclass(frozen=True)
class Case:
    """The peer has the settings that our classifier searches with. Slow cases try fewer subsets."""

    classifier: str
    peer: Any
    target: int
    preset: str = "recommended"
    rows: int = 569
    evaluations: int | None = None
    peer_evaluations: int = 20


def random_units(inputs: Floats) -> Floats:
    return expit(inputs @ np.random.default_rng(0).uniform(-1, 1, (inputs.shape[1], 100)))


# KELM is kernel ridge regression on a -1/+1 outcome.
KELM = KernelRidge(alpha=1 / 8, kernel="rbf")
ELM = make_pipeline(FunctionTransformer(random_units), RidgeClassifier(10))
FUZZY = KNeighborsClassifier(31, weights=lambda distances: 1 / (distances**2 + 1.5))
MLP = MLPClassifier(8, "tanh", alpha=8, batch_size=569, learning_rate_init=0.05, max_iter=80)
# In a pipeline a net gets resampled rows. Given weights, it fails on a batch where all are zero.
NET = make_pipeline(MLPClassifier((50, 40, 30, 20), batch_size=64, max_iter=4))
DNN = BaggingClassifier(NET, 2)
FOREST = RandomForestClassifier(32, min_samples_leaf=5)
CASES = [
    Case("kelm", KELM, 30, "paper", rows=128),
    Case("kelm", KELM, 8, "paper", evaluations=150),
    Case("kelm", KELM, 50),
    Case("kelm", KELM, 200, rows=2000, peer_evaluations=3),
    Case("naive-bayes", GaussianNB(), 100),
    Case("knn", KNeighborsClassifier(15), 10, evaluations=300),
    Case("fknn", FUZZY, 10, evaluations=300),
    Case("logistic", LogisticRegression(C=0.1), 10),
    Case("elm", ELM, 10),
    Case("svm", SVC(C=0.5, class_weight="balanced"), 2, evaluations=40),
    Case("mlp", MLP, 2, evaluations=40, peer_evaluations=4),
    Case("dnn", DNN, 2, evaluations=40, peer_evaluations=4),
    Case("forest", FOREST, 2, evaluations=40, peer_evaluations=4),
    Case("balanced-forest", FOREST, 2, evaluations=40, peer_evaluations=4),
    Case("cart", DecisionTreeClassifier(min_samples_leaf=21), 2, evaluations=60),
    Case(
        "reptree",
        DecisionTreeClassifier(criterion="entropy", min_samples_leaf=15),
        2,
        evaluations=60,
    ),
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
                error_score="raise",
                scoring=lambda model, X, y: np.mean(np.sign(model.predict(X)) == y),
            )
            self.seen[chosen.tobytes()] = 0.99 * (1 - accuracy.mean()) + 0.01 * chosen.mean()
        return self.seen.get(chosen.tobytes(), 1.0)


def peer_seconds(case: Case, inputs: Floats, outcome: Indices, seed: int) -> float:
    problem = PeerProblem(case.peer, inputs, outcome)
    swarm = ParticleSwarmAlgorithm(population_size=min(10, case.peer_evaluations), seed=seed)
    started = time.process_time()
    with warnings.catch_warnings(action="ignore"):  # the nets stop before they converge
        swarm.run(Task(problem, max_evals=case.peer_evaluations))
    return (time.process_time() - started) / len(problem.seen)


def own_seconds(case: Case, inputs: Floats, outcome: Indices, seed: int) -> float:
    """The whole search, with its scaling, ranking and set-up."""
    selector = SwarmSelector(
        "ssacs",
        case.classifier,
        preset=case.preset,
        evaluations=case.evaluations,
        random_state=seed,
    )
    started = time.process_time()
    search = selector.fit(inputs, outcome).search_
    return (time.process_time() - started) / search.subsets_scored


def main(only: list[str]) -> None:
    heading("Classifier", "Preset", "Size", "Peer, subsets/s", "fsdash", "Ratio", "Target")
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
        peer, own = np.median(trials, axis=0)
        size, ratio = f"{case.rows:,} × {VARIABLES}", f"{peer / own:.1f}×"
        row(
            case.classifier,
            case.preset,
            size,
            f"{1 / peer:,.1f}",
            f"{1 / own:,.0f}",
            ratio,
            f"{case.target}×",
        )


if __name__ == "__main__":
    main(sys.argv[1:])
