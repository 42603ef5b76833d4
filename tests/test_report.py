import base64
import html
import io
import json
import re
import shlex
from dataclasses import replace
from pkgutil import resolve_name
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

from benchmarks.honesty import planted_frame
from fsdash import InputError, Runner, SearchSettings, SelectSettings, run_select
from fsdash.cli import main
from fsdash.cohort.cohort import CohortChoices, make_cohort
from fsdash.cohort.families import Family
from fsdash.cohort.reading.files import parse_table, read_table
from fsdash.cohort.reading.options import ReadOptions
from fsdash.learners import CLASSIFIERS
from fsdash.report.checklist import FOR_THE_AUTHOR
from fsdash.report.command import command_line
from fsdash.report.document import select_report, study_report
from fsdash.report.select import sections
from fsdash.report.subgroups import subgroup_section, subgroups_of
from fsdash.studies import ANALYSES

ROWS = 137
NAME = "ward's $(cohort) 1.csv"
MARKUP = "</script><img src=x onerror=alert(1)>"
OPTIONS = ReadOptions(missing=("-99",))
CHOICES = CohortChoices(
    "y",
    ("ill",),
    exclude=("-left out", "site"),
    existing_score="old score",
    families=(Family("lung disease", ("copd", "asthma")),),
)


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    frame = planted_frame(ROWS, 4).rename(columns={"x0": MARKUP, "x1": "=1+1"}).round(7)
    frame.loc[:5, "x2"] = -99
    return frame.assign(
        y=np.where(frame["y"], "ill", "well"),
        ID=[f"MRN{number}" for number in range(70_000, 70_000 + ROWS)],
        site=["north"] * 70 + ["south"] * 66 + ["lonely clinic"],
        copd=rng.integers(2, size=ROWS),
        asthma=rng.integers(2, size=ROWS),
        **{"-left out": rng.random(ROWS).round(7), "old score": rng.integers(9, size=ROWS)},
    )


@pytest.fixture(scope="module")
def study(frame):
    table = parse_table(frame.to_csv(index=False).encode(), NAME, OPTIONS)
    cohort = make_cohort(table, CHOICES)
    search = SearchSettings(optimizer="pso", population=7, evaluations=40, locked=("=1+1",))
    result = run_select(cohort, SelectSettings(search, folds=3, repeats=2, seed=5), Runner(1))
    return table, cohort, result


@pytest.fixture(scope="module")
def report(study):
    table, cohort, result = study
    return body(select_report(table, OPTIONS, cohort, result, "site"))


def body(report):
    """Without the scripts, which are the same in every report."""
    return report.decode().partition("<script>")[0]


def plotted(report):
    """Every array in every figure."""
    arrays = []

    def note(node):
        if "bdata" in node:
            arrays.append(np.frombuffer(base64.b64decode(node["bdata"]), node["dtype"]))
        arrays.extend(each for each in node.values() if isinstance(each, list))
        return node

    for figure in re.findall(r'data-figure="(.*?)"', report):
        json.loads(html.unescape(figure), object_hook=note)
    return arrays


def test_its_command_reproduces_it(report, frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv(NAME, index=False)
    program, *words = shlex.split(html.unescape(re.search("<code>(.*)</code>", report)[1]))
    assert (program, main([*words, "--jobs=1"])) == ("fsdash", 0)
    assert body((tmp_path / "report.html").read_bytes()) == report


@pytest.mark.parametrize("analysis", ANALYSES)
def test_each_command_asks_for_the_same_cohort_and_settings(analysis, frame, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame.to_csv(NAME, index=False)
    choices = replace(CHOICES, follow_up="old score", existing_score="x3")
    cohort = make_cohort(read_table(NAME, OPTIONS), choices)
    horizon = {"horizon": 3.0} if analysis == "survival" else {}
    settings = resolve_name(ANALYSES[analysis].settings)(seed=9, **horizon)
    _, command, *words = shlex.split(command_line(analysis, cohort.card, OPTIONS, settings))
    run = MagicMock(side_effect=InputError("stop here"))
    # The imbalance study runs after the clusters, in their command.
    for step in ("run_clusters", "_data", "_text"):
        monkeypatch.setattr(f"fsdash.commands.clusters.{step}", MagicMock())
    monkeypatch.setattr(f"fsdash.commands.{command}.run_{analysis}", run)
    main([command, *words])
    asked, asked_settings, _ = run.call_args.args
    assert (asked.names, asked_settings) == (cohort.names, settings)
    np.testing.assert_array_equal(asked.values, cohort.values)


def test_it_states_the_actual_settings_and_leaves_the_authors_items_blank(report, study):
    for words in (
        "population of 7 and 40 evaluations",
        "3-fold cross-validation, repeated 2 times (seed 5)",
        "had to hold =1+1",
        study[2].performance.auc.text(),
        "Table 1",
        study[1].card.digest,
    ):
        assert words in report
    assert re.search(rf"Ethical approval</td>\s*<td>{FOR_THE_AUTHOR}", report)


def test_it_holds_no_patient(report, frame):
    assert "MRN7" not in report
    assert not [
        value for value in frame[MARKUP] if f"{value:.5f}"[:-1] in re.sub("<.*?>", "", report)
    ]
    arrays = plotted(report)
    assert len(arrays) > 20
    assert not {len(array) for array in arrays} & {ROWS, 2 * ROWS, (frame["y"] == "ill").sum()}


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_nothing_of_a_classifiers_weights_reaches_it(study, classifier):
    """The fitted function is all that a result holds of its classifier's training rows."""
    result = study[2]
    function = replace(result.model.function, classifier=classifier, weights=None)
    result = replace(result, model=replace(result.model, function=function))
    assert CLASSIFIERS[classifier].label in str(sections(result)[-1].tables["Model card"].values)


def test_users_text_stays_text(report):
    assert "<img" not in report
    assert html.escape(MARKUP) in report
    files = re.findall(r'href="data:text/csv;base64,(.*?)"', report)
    assert len(files) == report.count("<table")
    tables = [pd.read_csv(io.BytesIO(base64.b64decode(html.unescape(each)))) for each in files]
    cells = {str(cell) for table in tables for cell in table.to_numpy().ravel()}
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_subgroups_agree_with_scikit_learn_and_hide_a_lone_patient(study):
    table, cohort, result = study
    (rows,) = subgroup_section(result, subgroups_of(table, cohort, "SITE")).tables.values()
    north, _, others = rows.to_dict("records")
    flagged = result.flagged()[:, :70].ravel()
    sensitivity = recall_score(np.tile(cohort.outcome[:70], 2), flagged)
    assert north["Sensitivity"].startswith(f"{sensitivity:.1%}")
    assert (others["Group"], others["Patients"], others["Events"]) == ("(all others)", "1", "")
    thirds = subgroups_of(table, cohort, "x3").rows.values()
    assert [len(third) for third in thirds] == pytest.approx([ROWS / 3] * 3, abs=2)
    for column in ("y", "ID"):
        with pytest.raises(InputError, match=f"'{column}'"):
            subgroups_of(table, cohort, column)


def test_a_study_of_other_choices_is_refused(study):
    table, _, result = study
    other = make_cohort(table, replace(CHOICES, exclude=("x3",)))
    with pytest.raises(InputError, match="other choices"):
        study_report(table, OPTIONS, other, {"select": result})


def test_the_answer_comes_before_the_contents(report):
    top = report.partition("<nav>")[0]
    assert "in unseen patients: AUC" in top and "The panel is: " in top
