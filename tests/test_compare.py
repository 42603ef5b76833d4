import os
import socket
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.cohorts import frame_cohort
from benchmarks.honesty import planted_frame
from fsdash import InputError, Runner, SearchSettings, run_select
from fsdash.commands.compare import flags
from fsdash.report.compare import sections
from fsdash.studies import dask_runner
from fsdash.studies.compare.checkpoints import kept_cells
from fsdash.studies.compare.result import Cell, CompareResult, FoldScore
from fsdash.studies.compare.run import run_compare
from fsdash.studies.compare.settings import CompareSettings, Pair
from fsdash.studies.compare.verdict import verdict
from fsdash.studies.runner import Progress, Task
from fsdash.studies.study import STUDY_FORMAT
from tests.support import command_error, command_json

FRAME = planted_frame(150, 6, (1.5, -1.2))
COHORT = frame_cohort(FRAME)
GRID = CompareSettings(
    ("pso", "random"), ("kelm", "naive-bayes"), SearchSettings(evaluations=40), folds=3, seed=7
)


class Heard(Progress):
    def __init__(self, stop_at=None):
        self.finished, self.stop_at = [], stop_at

    def report(self, task, done, detail=None):
        if task == self.stop_at:
            raise KeyboardInterrupt
        if done == 1:
            self.finished.append(task)


def scores(result):
    return {cell.pair: [replace(fold, seconds=0) for fold in cell.folds] for cell in result.cells}


def same(first, second):
    return repr(scores(first)) == repr(scores(second))


@pytest.fixture(scope="module")
def grid():
    return run_compare(COHORT, GRID, Runner(1))


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("FSDASH_HOME", str(tmp_path / "home"))
    FRAME.to_csv(tmp_path / "cohort.csv", index=False)
    return tmp_path / "cohort.csv"


def test_a_cell_is_the_selection_study_of_its_pair(grid):
    cells = {cell.pair: cell for cell in grid.cells}
    cell = cells[Pair("random", "kelm")]
    study = run_select(COHORT, GRID.select(cell.pair), Runner(1))
    assert cell.auc == pytest.approx(study.performance.auc.value, abs=1e-12)
    assert cell.stability == study.stability
    assert cell.curve[-1] == pytest.approx(
        np.mean([f.search.trace.fitness[-1] for f in study.folds])
    )
    assert len(cells) == 6 and cells[Pair("none", "kelm")].size == 6


def test_a_slow_classifier_sets_the_budget_of_all():
    settings = CompareSettings(("pso",), ("kelm", "forest"))
    budgets = {settings.select(pair).search.budget for pair in settings.pairs}
    assert budgets == {SearchSettings(classifier="forest").budget} != {SearchSettings().budget}


def test_a_stopped_grid_keeps_its_cells_and_resumes(grid, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_compare(COHORT, GRID, Runner(1, Heard(Pair("none", "kelm").task(2)), tmp_path))
    partial = CompareResult.of(GRID, COHORT.card, kept_cells(tmp_path))
    assert {cell.pair.optimizer for cell in partial.cells} == {"pso", "random"}
    heard = Heard()
    assert same(run_compare(COHORT, GRID, Runner(1, heard, tmp_path)), grid)
    assert len(heard.finished) == 18 - 7

    small = replace(GRID, optimizers=("pso",), classifiers=("naive-bayes",))
    changed = replace(COHORT, outcome=1 - COHORT.outcome)
    for cohort, settings, tasks in (
        (COHORT, small, 0),
        (COHORT, replace(small, seed=8), 6),
        (changed, small, 6),
    ):
        run_compare(cohort, settings, Runner(1, heard := Heard(), tmp_path))
        assert len(heard.finished) == tasks


def result_from(aucs):
    settings = CompareSettings(("pso", "cs", "ssa"), ("kelm", "knn"), folds=aucs.shape[1])
    cells = [
        Cell(pair, 3, [FoldScore({"auc": auc}, 1, [0], [], 0) for auc in row])
        for pair, row in zip(settings.pairs, aucs, strict=True)
    ]
    return CompareResult.of(settings, COHORT.card, cells)


def test_equal_methods_are_within_noise_and_the_winner_is_marked_down():
    rng = np.random.default_rng(0)
    results = [result_from(rng.normal(0.8, 0.05, (8, 10))) for _ in range(60)]
    assert np.mean([result.leader.auc for result in results]) > 0.815
    assert np.mean([r.winner_expected_auc for r in results]) == pytest.approx(0.8, abs=0.006)
    said = str(verdict(results[0]))
    assert "are within noise" in said and "optimistic" in said


def test_a_real_lead_is_found_and_chance_is_called_chance():
    aucs = np.random.default_rng(0).normal(0.7, 0.02, (8, 10))
    assert not verdict(result_from(aucs - 0.2)).useful
    aucs[1] += 0.15
    result = result_from(aucs)
    assert "Cuckoo search (CS) + KELM is clearly ahead of every other" in verdict(result).headline
    assert result.ranks.p < 0.2 and result.tallies[str(result.leader.pair)].wins == 7


def test_result_is_stored_and_reported(grid):
    loaded = STUDY_FORMAT.unpack(STUDY_FORMAT.pack(grid), CompareResult, "result")
    assert same(loaded, grid)
    (section,) = sections(loaded)
    assert "tried 40 panels" in section.paragraphs[0] and len(section.tables["Each method"]) == 6


def test_command_reproduces_the_settings_and_leaves_no_cells(grid, capsys, file, tmp_path):
    data = command_json(capsys, "compare", file, "--outcome", "y", "--jobs", 1, *flags(GRID))
    listed = [(each["optimizer"], each["classifier"], each["auc"]) for each in data["results"]]
    assert listed == [(c.pair.optimizer, c.pair.classifier, c.auc) for c in grid.cells]
    assert sum(each["mean_rank"] for each in data["results"]) == pytest.approx(21)
    assert data["friedman_p_uncorrected"] < data["friedman_p"] <= 1
    assert not list(tmp_path.rglob("*.cell"))
    asked = ("compare", file, "--outcome", "y")
    assert "Cannot keep cells" in command_error(capsys, *asked, "--cells", file)
    assert "folds" in command_error(capsys, *asked, "--folds", 1)


def test_an_empty_grid_is_refused():
    with pytest.raises(InputError, match="at least one optimizer"):
        CompareSettings(optimizers=())


def test_two_dask_workers_give_identical_results(grid):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        runner = dask_runner.DaskRunner(scheduler=cluster.scheduler_address)
        assert same(run_compare(COHORT, GRID, runner), grid)
        assert runner.run([Task("", lambda report: os.getpid(), ())]) != [os.getpid()]
        with pytest.raises(ZeroDivisionError):
            runner.run([Task("", lambda report: 1 / 0, ())])


def test_a_scheduler_that_does_not_answer_is_named(capsys, file, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(dask_runner, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        error = command_error(capsys, "compare", file, "--outcome", "y", "--scheduler", address)
    assert f"No Dask scheduler answers at {address}" in error
