import argparse

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.cohorts import frame_cohort
from fsdash import CohortChoices, make_cohort, table_from_frame
from fsdash.charts.cohort import distribution_chart
from fsdash.cohort.describe import table_one
from fsdash.cohort.reading.options import Correction, ReadOptions
from fsdash.commands.reading import add_reading_arguments, read_options, reading_flags
from fsdash.report.cohort import sections
from tests.support import DEMO_FILE, command_error, command_json


def test_table_one_agrees_with_scipy():
    frame = pd.read_csv(DEMO_FILE)
    frame["rare"] = (frame.index < 8).astype(int)
    rows = table_one(frame_cohort(frame, "PE")).groupby("Variable").first()
    pulse = [frame.loc[v == frame.PE, "Heart rate (/min)"].dropna() for v in ("yes", "no")]
    row = rows.loc["Heart rate (/min)"]
    assert row["P"] == pytest.approx(stats.ttest_ind(*pulse, equal_var=False).pvalue, abs=0)
    pooled = np.sqrt((pulse[0].var() + pulse[1].var()) / 2)
    gap = pulse[0].mean() - pulse[1].mean()
    assert row["Standardised difference"] == pytest.approx(gap / pooled)
    assert row["Event (n=145)"] == f"{pulse[0].mean():.1f} ({pulse[0].std():.1f})"
    for name, test in (("Smoking", stats.chi2_contingency), ("rare", stats.fisher_exact)):
        assert rows.loc[name, "P"] == pytest.approx(test(pd.crosstab(frame[name], frame.PE))[1])
    no, yes = frame.groupby("PE")["rare"].mean()
    expected = (yes - no) / np.sqrt((yes * (1 - yes) + no * (1 - no)) / 2)
    assert rows.loc["rare", "Standardised difference"] == pytest.approx(expected)
    assert rows.loc["D-dimer (ng/mL)", "Shown as"] == "median [IQR]"


def test_the_report_quotes_no_cell():
    frame = pd.read_csv(DEMO_FILE, dtype=str)
    frame.loc[0, ["Age (years)", "Heart rate (/min)"]] = ["ask the secretary", "4321"]
    table = table_from_frame(frame.assign(MRN=[f"secret{n}" for n in frame.index]))
    written = sections(table, make_cohort(table, CohortChoices("PE")))
    text = "".join(t.to_csv() for section in written for t in section.tables.values())
    assert "held no number" in text and "implausible" in text
    assert "secret" not in text and "4321" not in text


def test_inspect_follows_the_contract(capsys, tmp_path):
    frame = pd.read_csv(DEMO_FILE)
    frame.loc[:2, "PE"] = None
    frame.assign(id=frame.index).to_csv(file := tmp_path / "cohort.csv", index=False)
    assert command_json(capsys, "inspect", file)["events"] is None
    data = command_json(capsys, "inspect", file, "--outcome", "PE", "--kind", "Sex=text")
    assert (data["rows"], data["events"]) == (755, (frame.PE == "yes").sum())
    dimer = next(each for each in data["columns"] if each["name"] == "D-dimer (ng/mL)")
    assert dimer["mean"] == pytest.approx(frame[dimer["name"]].mean())
    assert dimer["missing"] == frame[dimer["name"]].isna().sum()
    assert {finding["column"] for finding in data["findings"]} == {"id", "Sex"}
    assert "no column 'cp'" in command_error(capsys, "inspect", file, "--missing", "cp=9")


def test_reading_flags_give_back_their_options():
    correction = Correction("a=b", "number", ("99", "-1"), "comma")
    options = ReadOptions("gbk", "tab", "-Sheet 2", 0, ("-999",), (correction,))
    add_reading_arguments(parser := argparse.ArgumentParser())
    assert read_options(parser.parse_args(["file", *reading_flags(options)])) == options


def test_a_long_tail_is_drawn_on_a_log_scale(demo_cohort):
    index = next(at for at, name in enumerate(demo_cohort.names) if name.startswith("D-dimer"))
    chart = distribution_chart(demo_cohort, index)
    values = demo_cohort.values[demo_cohort.outcome == 1, index]
    known = demo_cohort.values[:, index][~np.isnan(demo_cohort.values[:, index])]
    edges = np.histogram_bin_edges(np.log10(known), 20)
    assert "log scale" in chart.layout.xaxis.title.text
    assert list(chart.data[0].customdata) == list(np.histogram(np.log10(values), edges)[0])
