import re

import pandas as pd
import pytest

from fsdash import load_model, read_table, score_patient, score_table
from fsdash.studies.demos import DEMOS, demo_file
from fsdash.validation.wording import percent
from tests.browser.driver import Dashboard, serve
from tests.support import DEMO_FILE

D_DIMER, PULSE = "D-dimer (ng/mL)", "Heart rate (/min)"


def shown(dashboard, metric):
    return re.search(rf"{metric}\s+([\d.]+%)", dashboard.text())[1]


def test_from_launch_to_a_what_if(dashboard, tmp_path):
    model = load_model(demo_file("suspected-pe"))

    def risk(values):
        return percent(score_patient(model, dict.fromkeys(model.names) | values).risks[0])

    dashboard.go("Patient")
    dashboard.sees("Enter the patient's values")
    assert "not for care" in dashboard.text()
    dashboard.type(PULSE, "110,5")
    dashboard.type(D_DIMER, "2.4")
    dashboard.sees("check its unit")
    assert "Of 100 such patients" not in dashboard.text()
    dashboard.click("Mark as unknown")
    dashboard.sees("the risk could be")
    assert shown(dashboard, "Risk of PE = yes") == risk({PULSE: 110.5})
    dashboard.type(D_DIMER, 2400)
    dashboard.sees("raises it most")
    before = risk({PULSE: 110.5, D_DIMER: 2400})
    assert shown(dashboard, "Risk of PE = yes") == before
    svg = dashboard.download("What makes up this risk as SVG", tmp_path / "why").read_text()
    assert "This patient" in svg
    png = dashboard.download("Of 100 such patients as PNG", tmp_path / "people")
    assert png.read_bytes().startswith(b"\x89PNG")

    dashboard.tab("What if")
    dashboard.sees("not the effect of treatment")
    dashboard.type(f"New {PULSE}", 70)
    dashboard.sees("After the change")
    assert shown(dashboard, "Before") == before
    assert shown(dashboard, "After") == risk({PULSE: 70, D_DIMER: 2400}) != before
    dashboard.tab("PE scores")
    dashboard.sees("High risk")

    dashboard.choose("Model", DEMOS["pe-severity"])
    dashboard.sees("Enter the patient's values")
    dashboard.choose("Model", DEMOS["suspected-pe"])
    assert dashboard.main.get_by_label(PULSE, exact=True).first.input_value() == ""


def test_a_study_is_reported_exported_and_gives_the_same_risks_elsewhere(
    dashboard, browser, tmp_path
):
    dashboard.run_demo_study()
    dashboard.go("Patient")
    dashboard.click("Fill from the cohort")
    dashboard.page.get_by_role("button", name="Fill the form").click()
    dashboard.sees("trained on this patient")
    dashboard.go("Batch")
    dashboard.upload(DEMO_FILE)
    here = pd.read_csv(dashboard.download("Download the risks", tmp_path / "here"))
    dashboard.tab("External validation")
    dashboard.sees("so it is no validation")
    dashboard.go("Models")
    exported = dashboard.download("Export", tmp_path / "ward.fsmodel")
    dashboard.go("Report")
    report = dashboard.download("Download the report", tmp_path / "report.html")

    with serve(tmp_path / "elsewhere") as server:
        other = Dashboard(browser, server.url)
        other.go("Models")
        other.expand("Import a model")
        other.upload(DEMO_FILE)
        other.sees("is not an fsdash model file")
        other.upload(exported)
        other.sees("Rename")
        other.go("Batch")
        other.upload(DEMO_FILE)
        there = pd.read_csv(other.download("Download the risks", tmp_path / "there"))
        other.context.close()
    assert here["risk"].tolist() == there["risk"].tolist()
    expected = score_table(load_model(exported), read_table(DEMO_FILE)).risks
    assert here["risk"].to_numpy() == pytest.approx(expected)

    page, asked = dashboard.page, len(dashboard.requests)
    dashboard.context.set_offline(True)
    page.goto(report.as_uri())
    assert page.locator(".js-plotly-plot").count() == page.locator(".picture").count() >= 9
    with page.expect_download() as started:
        page.get_by_role("button", name="SVG").last.click()
    assert started.value.path().read_text().startswith("<svg")
    assert not [url for url in dashboard.requests[asked:] if url.startswith("http")]
