"""The CEC2014 protocol of the PE severity paper, on pygmo's functions.

python -m benchmarks.cec2014 [--runs N] [--jobs N] [--keep FOLDER] [--optimizer NAME]...
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import joblib
import numpy as np
import pygmo

from benchmarks.table import heading, row
from fsdash.arrays import Floats
from fsdash.swarm import OPTIMIZERS, minimise
from fsdash.validation.folds import derived_seed
from fsdash.validation.rank_tests import Tally, friedman, tally, wilcoxon

FUNCTIONS = range(1, 31)
DIMENSIONS, REACH = 30, 100.0
POPULATION, EVALUATIONS, RUNS = 30, 30_000, 30
# The paper's field, less SMFO and ACWOA, for which no specification was found.
FIELD = ["ssacs", "ssa", "cs", "sca", "pso", "mfo", "cba", "scade", "igwo"]
SOLVED = 1e-8


def error_function(number: int, dimensions: int = DIMENSIONS) -> Callable[[Floats], Floats]:
    """How far each point, one a row, is above the function's minimum."""
    fitness = pygmo.problem(pygmo.cec2014(number, dimensions)).fitness
    return lambda points: np.concatenate([fitness(point) for point in points]) - 100 * number


def final_error(name: str, number: int, run: int, evaluations: int = EVALUATIONS) -> float:
    box, seed = np.full(DIMENSIONS, REACH), derived_seed(run, number)
    function = error_function(number)
    error = minimise(
        name, function, -box, box, population=POPULATION, budget=evaluations, seed=seed
    ).best_fitness
    return error if error >= SOLVED else 0.0


def one_run(name: str, run: int, keep: Path | None) -> Floats:
    """The error on each function. A run that is already in `keep` is not made again."""
    saved = keep / f"{name}-{run}.txt" if keep else None
    if saved and saved.exists():
        return np.loadtxt(saved)
    errors = np.array([final_error(name, number, run) for number in FUNCTIONS])
    if saved:
        np.savetxt(saved, errors)
    return errors


def verdicts(ours: Floats, theirs: Floats, *, paired: bool) -> Tally:
    """Functions won, tied and lost at the 5% level. Errors are runs x functions."""
    by_function = zip(ours.T, theirs.T, strict=True)
    return tally([wilcoxon(-mine, -other, paired=paired) for mine, other in by_function])


def report(errors: dict[str, Floats]) -> None:
    (first, ours), names = next(iter(errors.items())), list(errors)
    ranks = friedman({name: errors[name].mean(axis=0) for name in names}, higher_is_better=False)
    against = f"{first} wins / ties / loses: signed-rank"
    heading("Optimizer", "Friedman mean rank", against, "Rank-sum")
    for name, rank in ranks.mean_ranks.items():
        tallies = [verdicts(ours, errors[name], paired=paired) for paired in (True, False)]
        row(name, f"{rank:.2f}", *(["", ""] if name == first else tallies))
    print(
        f"\n{len(ours)} runs. Friedman p = {ranks.p:.1g}; "
        f"critical difference {ranks.critical_difference:.2f}."
    )
    heading("Mean error (SD)", *names)
    for index, number in enumerate(FUNCTIONS):
        runs = [each[:, index] for each in errors.values()]
        row(f"F{number}", *(f"{each.mean():.3g} ({each.std(ddof=1):.2g})" for each in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for finished runs, to resume from")
    parser.add_argument("--optimizer", action="append", choices=OPTIMIZERS)
    args = parser.parse_args()
    names = args.optimizer or FIELD
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    runs = joblib.Parallel(args.jobs)(
        joblib.delayed(one_run)(name, run, args.keep) for run in range(args.runs) for name in names
    )
    report({name: np.array(runs[place :: len(names)]) for place, name in enumerate(names)})


if __name__ == "__main__":
    main()
