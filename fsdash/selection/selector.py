"""The search as a scikit-learn transformer."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from fsdash.arrays import Mask
from fsdash.cohort.encoding import Encoder
from fsdash.cohort.variable import Variable
from fsdash.learners import make_learner
from fsdash.selection.search import locked_mask, search_panel
from fsdash.selection.settings import SearchSettings


class SwarmSelector(SelectorMixin, BaseEstimator):
    """Selects columns for a two-class outcome by swarm search.

    Columns are numeric, in any units, and may hold NaN. `locked` takes column names or positions.
    After `fit`, `support_` is the panel and `search_` holds the convergence trace and any tuned
    settings. The search's own score is optimistic: cross-validate the whole Pipeline to learn its
    performance.
    """

    def __init__(
        self,
        optimizer: str = "ssacs",
        classifier: str = "kelm",
        *,
        preset: str = "recommended",
        population: int = 20,
        evaluations: int | None = None,
        locked: Sequence[str | int] = (),
        max_variables: int | None = None,
        tune: bool | None = None,
        random_state: int = 0,
    ) -> None:
        self.optimizer = optimizer
        self.classifier = classifier
        self.preset = preset
        self.population = population
        self.evaluations = evaluations
        self.locked = locked
        self.max_variables = max_variables
        self.tune = tune
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows with the same value in `groups` are one patient, and share a fold."""
        values, labels = validate_data(self, X, y, dtype=np.float64, ensure_all_finite="allow-nan")
        check_classification_targets(labels)
        classes, outcome = np.unique(labels, return_inverse=True)
        if len(classes) != 2 or np.bincount(outcome).min() < 2:
            raise ValueError(
                "Only binary classification is supported, with two or more rows in each class; "
                f"y has {len(classes)} class(es)."
            )
        names = list(getattr(self, "feature_names_in_", map("x{}".format, range(values.shape[1]))))
        options = self.get_params()
        seed = options.pop("random_state")
        options["locked"] = tuple(n if isinstance(n, str) else names[n] for n in self.locked)
        settings = SearchSettings(**options)
        learner = make_learner(settings.classifier, settings.preset, seed)
        learner.check_size(len(outcome))
        variables = tuple(Variable(name, "number") for name in names)
        design = Encoder.fit(variables, values, settings.method.scaling).apply(values)
        patients = np.arange(len(outcome)) if groups is None else np.asarray(groups)
        with threadpool_limits(1):
            self.search_ = search_panel(
                learner, design, outcome, patients, locked_mask(names, settings), settings, seed
            )
        self.support_ = self.search_.panel
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags
