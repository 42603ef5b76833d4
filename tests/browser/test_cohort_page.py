import re

import numpy as np
import pandas as pd

from benchmarks.honesty import planted_frame


def untidy_frame():
    frame = planted_frame(120, 3).round(2)
    rng = np.random.default_rng(0)
    return frame.assign(
        PatientID=np.arange(1000, 1120),
        pain=rng.choice([1, 2, 3, 4, 99], 120),
        **{"Follow-up (days)": rng.integers(1, 900, 120)},
    )


def test_an_untidy_upload_is_audited_corrected_and_described(dashboard, tmp_path):
    text = "Registry export\n\n" + untidy_frame().to_csv(index=False, sep=";", decimal=",")
    (tmp_path / "export.csv").write_text(text, encoding="utf-16")
    dashboard.upload(tmp_path / "export.csv")
    dashboard.sees("has 120 rows and 7 columns")
    dashboard.choose("Outcome", "y")
    dashboard.sees("120 patients and 5 variables")
    dashboard.sees("It looks like follow-up time")
    dashboard.sees("Riley's minimum sample size for 5")

    dashboard.tab("How it was read")
    dashboard.sees("with headings in row 3")
    dashboard.expand("Correct a column's kind")
    dashboard.choose("Column to correct", "pain")
    dashboard.choose("Kind", "binary")
    dashboard.click("Correct the column")
    dashboard.sees("cannot be binary")
    dashboard.choose("Kind", "category")
    dashboard.choose("Missing codes in this column", "99")
    dashboard.click("Correct the column")
    dashboard.sees("Riley's minimum sample size for 7")
    dashboard.click("Leave out this variable")
    dashboard.sees("120 patients and 4 variables")

    dashboard.page.reload()
    dashboard.sees("Riley's minimum sample size for 6")
    dashboard.tab("Table 1")
    dashboard.sees("Standardised difference")
    table = pd.read_csv(dashboard.download("CSV", tmp_path / "table.csv", which=1))
    assert list(table.loc[table["Variable"] == "pain", "Shown as"]) == ["1", "2", "3", "4"]
    for tab in ("Distributions", "Correlations", "Missing values"):
        dashboard.tab(tab)
        dashboard.text()
    dashboard.sees("Values are missing in 1 variable")
    dashboard.tab("Known in time?")
    dashboard.choose("Or leave out a column and all that follow it", "pain")
    dashboard.click("Apply")
    dashboard.sees("120 patients and 3 variables")


def test_a_refused_upload_can_be_corrected_and_meanwhile_changes_nothing(dashboard, tmp_path):
    text = "a,b,c\n" + "5,2,3\n" * 110 + untidy_frame().to_csv(index=False)
    (tmp_path / "two tables.csv").write_text(text)
    dashboard.click("Suspected PE")
    dashboard.expand("Open another cohort")
    dashboard.upload(tmp_path / "two tables.csv")
    dashboard.sees("Line 112 of two tables.csv has 7 cells")
    dashboard.sees("758 patients and 22 variables")
    dashboard.type("Header row", 112)
    dashboard.sees("has 120 rows and 7 columns")


def test_a_rerun_before_the_form_is_drawn_erases_no_choice(dashboard):
    dashboard.click("Suspected PE")
    dashboard.sees("Columns to leave out")
    late = []
    dashboard.page.route(re.compile(r"[Ss]elect[^/]*\.js"), lambda script: late.append(script))
    dashboard.page.reload()
    dashboard.sees("758 patients and 22 variables")
    dashboard.settle()
    dashboard.go("Cohort")
    assert late
    for script in late:
        script.continue_()
    dashboard.page.unroute_all()
    dashboard.sees("Columns to leave out")
    dashboard.tab("Table 1")
    assert "758 patients and 22 variables" in dashboard.text()
