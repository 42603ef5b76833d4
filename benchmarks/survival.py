"""Both survival stages on real cohorts beside a Cox model, and their risks beside a known truth.

python -m benchmarks.survival [real|truth|noise]
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.cohorts import PUBLIC, frame_cohort, public_folder, sample_cohort
from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.cohort.cohort import Cohort
from fsdash.cohort.encoding import Encoder
from fsdash.risk.fitting import search_and_fit
from fsdash.selection.settings import SearchSettings
from fsdash.studies.runner import Runner
from fsdash.studies.survival.checks import survival_folds
from fsdash.studies.survival.run import run_survival
from fsdash.studies.survival.scores import measure_scores
from fsdash.studies.survival.settings import SurvivalSettings
from fsdash.validation.censoring import Fates

CENSORING = {
    "none": lambda rng, frame: np.full(len(frame), np.inf),
    "heavy, at random": lambda rng, frame: rng.uniform(0, 1.5, len(frame)),
    "tied to a predictor": lambda rng, frame: rng.exponential(np.where(frame.x0 > 0, 0.9, 9)),
    "tied to year of entry": lambda rng, frame: 2 * (2020 - frame.year) / 20,
}


def planted_survival(
    rows: int, censoring: str, effects: tuple[float, ...] = (0.9, -0.7), seed: int = 0
) -> tuple[pd.DataFrame, Floats]:
    """Exponential times from x0, x1, ..., and each patient's true risk by time 1."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 6)).round(3)).add_prefix("x")
    hazard = 0.5 * np.exp(frame.to_numpy()[:, : len(effects)] @ np.array(effects, float))
    frame["year"] = rng.integers(2000, 2020, rows)
    life = rng.exponential(1 / hazard)
    watched = np.minimum(CENSORING[censoring](rng, frame), 3)
    frame = frame.assign(time=np.minimum(life, watched), y=(life <= watched).astype(int))
    return frame, 1 - np.exp(-hazard)


def lung_cancer_patients() -> Cohort | None:
    folder, support = public_folder(), PUBLIC["support2"]
    if folder is None:
        return None
    frame = pd.read_csv(folder / support.file, index_col=0).query("dzgroup == 'Lung Cancer'")
    later = tuple(name for name in (*support.exclude, "hospdead") if name != "death")
    return frame_cohort(frame, "death", exclude=later, follow_up="d.time")


def _studies() -> Iterator[tuple[str, Cohort, SurvivalSettings]]:
    from sksurv import datasets

    if lung := lung_cancer_patients():
        for days in (180, 365, 730, 1825):
            yield "SUPPORT lung cancer", lung, SurvivalSettings(days, unit="days")
        paper = SearchSettings("paper", "squirrel", "naive-bayes")
        yield "The same, the paper's method", lung, SurvivalSettings(365, paper, unit="days")
    yield "Synthetic lung", sample_cohort("lung-survival"), SurvivalSettings(60, unit="months")
    for name, days in (("whas500", 1095), ("gbsg2", 1825), ("veterans_lung_cancer", 180)):
        frame, outcome = getattr(datasets, f"load_{name}")()
        event, time = outcome.dtype.names
        frame = frame.assign(y=outcome[event], time=outcome[time])
        yield name, frame_cohort(frame, follow_up="time"), SurvivalSettings(days, unit="days")


def _cox(cohort: Cohort, settings: SurvivalSettings) -> tuple[float, float]:
    """AUC and MAE of a ridge Cox model of all variables, on the study's folds and weights."""
    from sksurv.linear_model import CoxPHSurvivalAnalysis
    from sksurv.util import Surv

    times = cohort.follow_up
    assert times is not None
    fates = Fates.of(cohort, times, settings.horizon)
    held_out, risks, medians = survival_folds(cohort, fates, settings), [], []
    for _, _, test in held_out.splits():
        train = np.delete(np.arange(len(times)), test)
        encoder = Encoder.fit(cohort.variables, cohort.values[train], "normal")
        inputs = encoder.apply(cohort.values).matrix
        model = CoxPHSurvivalAnalysis(alpha=10)
        model.fit(inputs[train], Surv.from_arrays(cohort.outcome[train] == 1, times[train]))
        dead = 1 - model.predict_survival_function(inputs[test], return_array=True)
        risks.append(dead[:, model.unique_times_ <= settings.horizon][:, -1])
        medians.append(model.unique_times_[(dead >= risks[-1][:, None] / 2).argmax(axis=1)])
    predicted = [held_out.gather(medians)] * 4
    scores = measure_scores(held_out, fates, times, held_out.gather(risks), predicted, 0)
    return scores.auc.value, scores.mae.value


def real() -> None:
    stage_one = ("Died / survived / censored", "Panel", "AUC (95% CI)", "Cox AUC")
    stage_two = ("MAE", "Median's MAE", "Beats it", "Cox MAE", "In 80% range")
    heading("Cohort", "Horizon", *stage_one, "Risk: predicted / observed", *stage_two)
    for name, cohort, settings in _studies():
        result = run_survival(cohort, settings, Runner(1))
        flow, scores, (cox_auc, cox_mae) = result.flow, result.scores, _cox(cohort, settings)
        row(
            name,
            settings.horizon_text,
            f"{flow.died} / {flow.survived} / {flow.censored}",
            f"{len(result.panel)} of {len(cohort.names)}",
            scores.auc.compact(),
            f"{cox_auc:.3f}",
            f"{scores.mean_risk.value:.1%} / {scores.observed_risk.value:.1%}",
            f"{scores.mae.value:.1f}",
            f"{scores.baseline_mae.value:.1f}",
            "yes" if result.beats_median else "no",
            f"{cox_mae:.1f}",
            f"{scores.coverage.value:.0%}",
        )


def truth(rows: int = 3000, cohorts: int = 5) -> None:
    """Each cell is the mean of predicted minus true risk, then of its size, in points."""
    heading("Censoring", "Censored", "fsdash", "Censored left out", "Censored as survivors")
    settings = SurvivalSettings(1, SearchSettings(evaluations=100), folds=2)
    for censoring in CENSORING:
        errors, censored = [], []
        for seed in range(cohorts):
            frame, true_risks = planted_survival(rows, censoring, seed=seed)
            cohort = frame_cohort(frame, follow_up="time")
            model = run_survival(cohort, settings, Runner(1)).model
            risks = [model.risk(frame[model.names].to_numpy(float))]
            died = (frame.y == 1) & (frame.time <= 1)
            known = died | (frame.time >= 1)
            for kept in (frame.assign(y=died)[known], frame.assign(y=died)):
                naive = frame_cohort(kept, follow_up="time")
                _, fitted = search_and_fit(naive, settings.search, seed)
                risks.append(fitted.function.risk(cohort.values[:, fitted.panel]))
            errors.append(100 * (np.array(risks) - true_risks))
            censored.append(1 - known.mean())
        cells = (f"{each.mean():+.1f}, {np.abs(each).mean():.1f}" for each in np.hstack(errors))
        row(censoring, f"{np.mean(censored):.0%}", *cells)


def noise(rows: int = 300, cohorts: int = 20) -> None:
    heading("Noise, with censoring", "AUC ± SE", "Called useful", "Said to beat the median")
    settings = SurvivalSettings(1, SearchSettings(evaluations=100), folds=5)
    for censoring in ("heavy, at random", "tied to year of entry"):
        frames = (planted_survival(rows, censoring, (), seed)[0] for seed in range(cohorts))
        results = [
            run_survival(frame_cohort(f, follow_up="time"), settings, Runner(1)) for f in frames
        ]
        aucs = [result.scores.auc.value for result in results]
        row(
            censoring,
            f"{np.mean(aucs):.3f} ± {np.std(aucs, ddof=1) / cohorts**0.5:.3f}",
            f"{sum(result.beats_chance for result in results)} of {cohorts}",
            f"{sum(result.beats_median for result in results)} of {cohorts}",
        )


if __name__ == "__main__":
    for part in (real, truth, noise):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
