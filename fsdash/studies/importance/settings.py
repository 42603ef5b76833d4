"""The settings of an importance study."""

from dataclasses import dataclass, field

from fsdash.errors import InputError
from fsdash.learners import CLASSIFIERS
from fsdash.registry import Entry, look_up
from fsdash.selection.settings import SearchSettings
from fsdash.settings import LARGEST_SEED, check_ranges

TESTS = {
    "conditional": Entry(
        "",
        "Conditional PermFIT",
        "Asks whether a variable adds anything to what the others already say.",
    ),
    "plain": Entry(
        "",
        "Plain PermFIT",
        "As published. It also flags useless variables that only go along with useful ones.",
    ),
}
VIEWS = {
    "shap": Entry("", "SHAP"),
    "forest": Entry("", "Forest ranks"),
    "ablation": Entry("", "Ablation"),
    "frequency": Entry("", "Selection frequency"),
}
METHODS = TESTS | VIEWS
RANGES: dict[str, tuple[float, float]] = {
    "folds": (2, 20),
    "draws": (2, 1000),
    "false_discovery_rate": (0.001, 0.5),
    "group_above": (0.5, 1),
    "seed": (0, LARGEST_SEED),
}


@dataclass(frozen=True)
class ImportanceSettings:
    """The first method and the first classifier give the headline.

    `search` gives the preset, and the search behind `on_panel` and selection frequency. With a
    selection study's search and seed, the panel is that study's.
    Variables that correlate beyond `group_above` are tested as one.
    `refit` also makes a model of the significant variables, and validates it.
    """

    methods: tuple[str, ...] = ("conditional", *VIEWS)
    classifiers: tuple[str, ...] = ("kelm",)
    on_panel: bool = False
    search: SearchSettings = field(default_factory=SearchSettings)
    folds: int = 5
    draws: int | None = None
    false_discovery_rate: float = 0.05
    group_above: float = 0.9
    refit: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        for kind, registry in (("method", METHODS), ("classifier", CLASSIFIERS)):
            names = getattr(self, f"{kind}s")
            if not names or len(set(names)) < len(names):
                raise InputError(f"Choose at least one {kind}, and none of them twice.")
            for name in names:
                look_up(registry, name, kind)
        if set(TESTS) <= set(self.methods):
            raise InputError("Choose the conditional test or the plain one, not both.")
        if self.refit and not self.test:
            raise InputError("A model of the significant variables needs a PermFIT test.")
        check_ranges(self, RANGES)

    @property
    def test(self) -> str | None:
        return next((name for name in self.methods if name in TESTS), None)

    def fitting(self, classifier: str) -> SearchSettings:
        return SearchSettings(self.search.preset, classifier=classifier)

    def __str__(self) -> str:
        classifiers = ", ".join(CLASSIFIERS[name].label for name in self.classifiers)
        scope = f"the panel of {self.search}" if self.on_panel else "all variables"
        method = METHODS[self.methods[0]].label
        scope += ", with a model" * self.refit
        return f"{method} with {classifiers}, on {scope}, {self.folds} folds, seed {self.seed}"
