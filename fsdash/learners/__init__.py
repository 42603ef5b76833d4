"""Classifiers, each with its fast subset scorer."""

from typing import TYPE_CHECKING

from fsdash.registry import Entry, look_up

if TYPE_CHECKING:
    from fsdash.learners.base import Learner

CLASSIFIERS = {
    "kelm": Entry(
        "fsdash.learners.reduced_kelm:ReducedKELM",
        "KELM",
        "Kernel extreme learning machine: smooth curves and interactions, and very fast.",
    ),
    "knn": Entry(
        "fsdash.learners.knn:NearestNeighbours",
        "k-NN",
        "Goes by the outcomes of the most similar patients.",
    ),
    "naive-bayes": Entry(
        "fsdash.learners.naive_bayes:NaiveBayes",
        "Naive Bayes",
        "Adds up each variable's evidence as if the variables were independent.",
    ),
    "logistic": Entry(
        "fsdash.learners.logistic:Logistic",
        "Logistic regression",
        "A weighted sum of the variables, as in most clinical scores.",
    ),
}


def make_learner(name: str, preset: str = "recommended", seed: int = 0) -> "Learner":
    learner = look_up(CLASSIFIERS, name, "classifier").load().for_preset(preset)
    if "random_state" in learner.get_params():
        learner.set_params(random_state=seed)
    return learner
