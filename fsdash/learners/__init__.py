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
    "elm": Entry(
        "fsdash.learners.elm:ELM",
        "ELM",
        "Extreme learning machine: a layer of random units, of which only the sum is fitted.",
    ),
    "knn": Entry(
        "fsdash.learners.knn:NearestNeighbours",
        "k-NN",
        "Goes by the outcomes of the most similar patients.",
    ),
    "fknn": Entry(
        "fsdash.learners.knn:FuzzyNeighbours",
        "Fuzzy k-NN",
        "As k-NN, but the closer a patient is, the more that patient counts.",
    ),
    "svm": Entry(
        "fsdash.learners.svm:SupportVectors",
        "SVM",
        "Support vector machine: the widest curved boundary between the two outcomes.",
    ),
    "mlp": Entry(
        "fsdash.learners.mlp:Perceptron",
        "MLP",
        "Multilayer perceptron: a small neural network with one hidden layer.",
    ),
    "dnn": Entry(
        "fsdash.learners.dnn:StableDNN",
        "Stable DNN",
        "The average of the best of many small neural nets. Finds interactions, but slow.",
    ),
    "forest": Entry(
        "fsdash.learners.forest:Forest",
        "Random forest",
        "The average of many decision trees. Good with thresholds and interactions, but slow.",
    ),
    "balanced-forest": Entry(
        "fsdash.learners.forest:BalancedForest",
        "Balanced forest",
        "For a rare outcome: forests that each see all the cases and as many controls.",
    ),
    "cart": Entry(
        "fsdash.learners.cart:DecisionTree",
        "CART",
        "One decision tree: a short run of yes/no questions.",
    ),
    "reptree": Entry(
        "fsdash.learners.cart:PrunedTree",
        "REPTree",
        "One decision tree, cut back to the questions that help in patients set aside.",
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

# What a swarm can tune along with the panel. Each learner's `tunable` has the ranges.
TUNABLE = {"kelm": "C and gamma", "svm": "C and gamma", "elm": "C", "logistic": "C"}


def make_learner(name: str, preset: str = "recommended", seed: int = 0) -> "Learner":
    learner = look_up(CLASSIFIERS, name, "classifier").load().for_preset(preset)
    if "random_state" in learner.get_params():
        learner.set_params(random_state=seed)
    return learner
