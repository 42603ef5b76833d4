"""The timings behind the time estimate, in the form that fsdash/learners/cost.py holds them.

python -m benchmarks.classifier_costs [CLASSIFIER]...
"""

import sys
import time
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.honesty import planted_frame
from benchmarks.table import heading, row
from fsdash.learners import make_learner
from fsdash.learners.cost import COSTS, TIMED_WIDTH
from fsdash.validation.folds import InnerFolds

EFFECTS = (1.0, -0.8, 0.6, 0.4)
ENOUGH_SECONDS = 0.05


def milliseconds(work: Callable[[], object]) -> float:
    started, calls = time.process_time(), 0
    while (spent := time.process_time() - started) < ENOUGH_SECONDS:
        work()
        calls += 1
    return float(f"{1000 * spent / calls:.2g}")


def timings(classifier: str, preset: str, rows: int) -> tuple[float, float]:
    """To score one subset; and to fit the final form, then score an eighth as many rows."""
    frame = planted_frame(rows, TIMED_WIDTH, EFFECTS, intercept=-1.5).to_numpy()
    inputs, outcome = frame[:, :-1], frame[:, -1].astype(int)
    learner = make_learner(classifier, preset)
    kept = slice(learner.search_rows)
    folds = InnerFolds.of(outcome[kept], np.arange(rows)[kept], 0)
    scorer, final = learner.subset_scorer(inputs[kept], outcome[kept], folds), learner.final_form()
    return (
        milliseconds(lambda: scorer(np.ones((1, TIMED_WIDTH), bool))),
        milliseconds(lambda: final.scores(final.train(inputs, outcome), inputs[: rows // 8])),
    )


def main(only: list[str]) -> None:
    heading("Classifier", "Rows", "A subset, ms", "A fit, ms")
    for key, cost in COSTS.items():
        classifier, _, preset = key.partition(" ")
        if not only or classifier in only:
            with threadpool_limits(1):
                measured = [timings(classifier, preset or "recommended", n) for n in cost.rows]
            row(key, cost.rows, *zip(*measured, strict=True))


if __name__ == "__main__":
    main(sys.argv[1:])
