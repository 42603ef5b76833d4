"""KELM on a few averaged centres: linear in the number of patients, and holding none of them."""

from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from fsdash.arrays import Floats, Indices, Mask
from fsdash.learners.base import Learner, MarginLearner, SubsetScorer, Weights, one_by_one
from fsdash.learners.distances import in_blocks, rbf_kernel, squared_distances
from fsdash.learners.exact_kelm import ExactKELM
from fsdash.learners.ridge import fit_logistic_ridge, fit_ridge, held_out_ridge
from fsdash.validation.folds import InnerFolds

FEWEST_PATIENTS_A_CENTRE = 5
CENTRE_SAMPLE = 2000
FINAL_CENTRES = 48
# How much each part may count, beside the straight-line term of each column.
BEND_WEIGHT = 0.5
KERNEL_WEIGHT = 6.0
# C and `interaction`, from an almost additive model to one led by its RBF units.
FINAL_FITS = ((0.02, 0.15), (0.02, 2.5))


class ReducedKELM(MarginLearner):
    """Ridge regression on the inputs, a bend in each at its mean, and RBF units at the centres.

    The additive terms carry most of a clinical signal cheaply; the RBF units add interactions.
    Inputs should be standardised.

    The search uses least squares, whose leave-one-out error has a closed form. The final model
    has a `logistic` output, because least squares bends to follow the risk's S-curve, and after
    calibration that overstates low risks. `interaction` scales the RBF units. They fade away from
    the centres, so where they carry a plain additive effect the sickest patients' risks are too
    low; tuning gives them weight only where that predicts better.
    """

    tunable: ClassVar = {"C": (-9, -4), "gamma": (-3, 1)}

    def __init__(
        self,
        C: float = 0.01,
        gamma: float = 0.4,
        centres: int = 16,
        logistic: bool = False,
        interaction: float = 1.0,
        random_state: int = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.centres = centres
        self.logistic = logistic
        self.interaction = interaction
        self.random_state = random_state

    @classmethod
    def for_preset(cls, preset: str) -> Learner:
        return ExactKELM() if preset == "paper" else cls()

    def tuning_grid(self) -> list[dict[str, Any]]:
        final = {"centres": FINAL_CENTRES, "logistic": True}
        return [final | {"C": C, "interaction": weight} for C, weight in FINAL_FITS]

    def final_form(self) -> Learner:
        return clone(self).set_params(logistic=True, centres=FINAL_CENTRES)

    def estimate(self, scores: Floats) -> Floats:
        return expit(scores) if self.logistic else super().estimate(scores)

    def cut(self, prevalence: float) -> float:
        return (Learner.cut if self.logistic else MarginLearner.cut)(self, prevalence)

    def train(self, inputs: Floats, outcome: Indices) -> Weights:
        centres = self.place_centres(inputs)
        features = kelm_features(inputs, centres, self.gamma)
        emphasis = np.repeat([1, self.interaction], [2 * inputs.shape[1], len(centres)])
        features *= emphasis[:, None]
        if self.logistic:
            # The outcome's variance puts the penalty on the same footing as in least squares.
            coefficients, intercept = fit_logistic_ridge(features, outcome, outcome.var() / self.C)
        else:
            coefficients, intercept = fit_ridge(features, 2.0 * outcome - 1, 1 / self.C)
        return {
            "centres": centres,
            "gamma": np.array(self.gamma),
            "coefficients": coefficients * emphasis,
            "intercept": intercept,
        }

    @staticmethod
    def scores(weights: Weights, inputs: Floats) -> Floats:
        def score(block: Floats) -> Floats:
            features = kelm_features(block, weights["centres"], float(weights["gamma"]))
            return weights["coefficients"] @ features + weights["intercept"]

        return in_blocks(score, inputs, len(weights["coefficients"]))

    def subset_scorer(self, inputs: Floats, outcome: Indices, folds: InnerFolds) -> SubsetScorer:
        """The centres ignore the outcome, so they are placed once for all subsets."""
        if self.logistic or self.interaction != 1:
            return super().subset_scorer(inputs, outcome, folds)
        centres = self.place_centres(inputs).astype(np.float32)
        columns_first = np.ascontiguousarray(inputs.T, np.float32)
        target = (2 * outcome - 1).astype(np.float32)

        def score(columns: Mask) -> Floats:
            features = kelm_features(columns_first[columns].T, centres[:, columns], self.gamma)
            return held_out_ridge(features, target, 1 / self.C, folds)

        return one_by_one(score)

    def place_centres(self, inputs: Floats) -> Floats:
        """Random patients, each replaced three times over by the mean of its neighbourhood."""
        rng = np.random.default_rng(self.random_state)
        sample = inputs[rng.permutation(len(inputs))[:CENTRE_SAMPLE]]
        count = max(1, min(self.centres, len(sample) // FEWEST_PATIENTS_A_CENTRE))
        size = min(len(sample), max(FEWEST_PATIENTS_A_CENTRE, len(sample) // count // 2))
        centres = sample[:count]
        for _ in range(3):
            nearest = np.argpartition(squared_distances(centres, sample), size - 1)[:, :size]
            centres = sample[nearest].mean(axis=1)
        return centres


def kelm_features(inputs: Floats, centres: Floats, gamma: float) -> Floats:
    """One feature a row."""
    width = inputs.shape[1]
    features = np.empty((2 * width + len(centres), len(inputs)), inputs.dtype)
    features[:width] = inputs.T
    np.multiply(np.abs(inputs.T), BEND_WEIGHT, out=features[width : 2 * width])
    np.multiply(rbf_kernel(centres, inputs, gamma), KERNEL_WEIGHT, out=features[2 * width :])
    return features
