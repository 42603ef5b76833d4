"""The stable DNN and PermFIT beside scikit-learn, on one core each, and whole studies.

python -m benchmarks.importance_speed [studies]
"""

import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.cohorts import public_cohort, sample_cohort
from benchmarks.table import heading, row
from fsdash.arrays import Floats, Indices
from fsdash.cohort.encoding import Encoder
from fsdash.importance.estimators import predictor
from fsdash.importance.permfit import MOST_DRAWS, log_loss, loss_changes
from fsdash.importance.shuffles import held_out_shuffles
from fsdash.learners import make_learner
from fsdash.learners.dnn import PUBLISHED, StableDNN
from fsdash.learners.dnn_bag import HIDDEN
from fsdash.studies.importance.run import run_importance
from fsdash.studies.importance.settings import ImportanceSettings

EPOCHS, PEER_NETS, SHUFFLES = 30, 8, 100


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    started = time.process_time()
    answer = work(*arguments, **options)
    return time.process_time() - started, answer


def dnn_training(inputs: Floats, outcome: Indices) -> None:
    """Equal epochs, batches and layers. Only our side also scores out of bag and filters."""
    bag = StableDNN(**PUBLISHED).set_params(epochs=EPOCHS, patience=None)
    own = timed(bag.fit, inputs, outcome)[0] / bag.nets
    net = MLPClassifier(HIDDEN, batch_size=50, max_iter=EPOCHS, n_iter_no_change=EPOCHS)
    samples = np.random.default_rng(0).integers(len(inputs), size=(PEER_NETS, len(inputs)))
    with warnings.catch_warnings(action="ignore"):
        peer = np.mean([timed(net.fit, inputs[rows], outcome[rows])[0] for rows in samples])
    heading(f"One net, {EPOCHS} epochs: MLPClassifier", "In a bag of 100", "Ratio")
    row(f"{1000 * peer:.0f} ms", f"{1000 * own:.0f} ms", f"{peer / own:.1f}×")


def shuffling(name: str, model: Any, inputs: Floats, outcome: Indices) -> None:
    """One fold of the plain test. Noise is the spread of the importances between two seeds."""
    held = np.arange(len(outcome)) % 5 == 0
    predict = predictor(model.fit(inputs[~held], outcome[~held]))
    unseen, answers, columns = inputs[held], outcome[held], np.arange(inputs.shape[1])

    def own(seed: int, draws: int = MOST_DRAWS) -> Floats:
        shuffles = held_out_shuffles(inputs, np.flatnonzero(held), columns, conditional=False)
        changes = loss_changes(
            predict, unseen, answers, log_loss, shuffles, len(columns), draws, seed
        )
        return changes.mean.mean(axis=0)

    def peer(seed: int) -> Floats:
        def score(_: object, rows: Floats, target: Indices) -> float:
            return -float(log_loss(target, predict(rows)).mean())

        return permutation_importance(
            model, unseen, answers, scoring=score, n_repeats=SHUFFLES, random_state=seed
        ).importances_mean

    (slow, theirs), (quick, ours) = timed(peer, 0), timed(own, 0)
    noise = (np.std(first - again(1)) for first, again in ((theirs, peer), (ours, own)))
    row(
        name,
        f"{slow:.2f} s",
        f"{quick:.3f} s",
        f"{slow / quick:.0f}×",
        f"{slow / timed(own, 0, SHUFFLES)[0]:.0f}×",
        " / ".join(f"{each:.1e}" for each in noise),
    )


def studies() -> None:
    heading("Everything on the page", "Classifier", "Seconds, on all cores")
    demo = sample_cohort("suspected-pe")
    larger = (sample_cohort("admissions"), public_cohort("darwin"))
    for cohort, name in [(demo, "kelm"), (demo, "dnn"), *((c, "kelm") for c in larger if c)]:
        started = time.perf_counter()
        run_importance(cohort, ImportanceSettings(classifiers=(name,)))
        row("{:,} × {}".format(*cohort.values.shape), name, f"{time.perf_counter() - started:.0f}")


@threadpool_limits.wrap(1)
def ratios() -> None:
    cohort = sample_cohort("suspected-pe")
    inputs = Encoder.fit(cohort.variables, cohort.values, "normal").apply(cohort.values).matrix
    dnn_training(inputs[:600], cohort.outcome[:600])
    heading(
        "Model",
        "permutation_importance",
        "PermFIT",
        "Ratio",
        "At 100 draws",
        "Noise, theirs / ours",
    )
    for name, model in {
        "Logistic regression": LogisticRegression(),
        "KELM": make_learner("kelm").final_form(),
        "Forest, 30 trees": RandomForestClassifier(30, min_samples_leaf=5, random_state=0),
        "Stable DNN": StableDNN(),
    }.items():
        shuffling(name, model, inputs, cohort.outcome)


if __name__ == "__main__":
    studies() if sys.argv[1:] == ["studies"] else ratios()
