import re

from benchmarks.honesty import planted_frame
from fsdash import load_model


def test_from_sample_to_results_and_a_refit(dashboard, tmp_path):
    dashboard.run_demo_study(folds=None)
    dashboard.click("See the results")
    dashboard.sees("How often was each variable chosen?")
    assert "Synthetic data" in dashboard.text()
    dashboard.tab("Curves")
    dashboard.sees("Decision curve")
    dashboard.tab("Baselines and optimism")
    dashboard.sees("Only the figure for unseen patients is performance")
    dashboard.tab("At a threshold")
    before = re.search(r"Sensitivity\s+([\d.]+)%", dashboard.text())[1]
    dashboard.main.get_by_role("slider").press("End")
    dashboard.sees("not defined")
    assert float(re.search(r"Sensitivity\s+([\d.]+)%", dashboard.text())[1]) < float(before)
    dashboard.tab("Variables")
    dashboard.type("Panel size", 3)
    dashboard.click("Refit at this size")
    dashboard.sees("This panel of 3 variables")
    dashboard.go("Patient")
    assert len(load_model(dashboard.download("Save the model", tmp_path / "m")).names) == 3


def test_a_run_survives_a_page_change_and_a_refresh_until_cancelled(dashboard):
    dashboard.click("Suspected PE")
    dashboard.click("Select variables")
    dashboard.expand("other settings")
    dashboard.type("Panels to try in each search", 900_000)
    dashboard.click("Run the search")
    dashboard.sees("D-dimer")
    dashboard.go("Cohort")
    dashboard.go("Select")
    dashboard.page.reload()
    dashboard.sees("Best panel so far")
    dashboard.click("Cancel")
    dashboard.sees("It was cancelled")


def test_bad_input_is_named_and_the_work_stays(dashboard, tmp_path):
    (tmp_path / "empty.csv").write_text("\n")
    frame = planted_frame(60, 3).assign(y=["ill"] * 6 + ["well"] * 54)
    frame.to_csv(tmp_path / "small.csv", index=False)
    dashboard.upload(tmp_path / "small.csv")
    dashboard.choose("Outcome", "y")
    dashboard.sees("Choose the positive value")
    dashboard.choose("Positive value", "ill")
    dashboard.sees("y = ill")
    dashboard.expand("Open another cohort")
    dashboard.upload(tmp_path / "empty.csv")
    dashboard.sees("empty.csv is empty")
    dashboard.click("Select variables")
    dashboard.click("Run the search")
    dashboard.sees("Too few events for 10 folds")


def test_studies_are_compared_reopened_and_deleted(dashboard):
    dashboard.click("PE severity")
    dashboard.click("Select variables")
    for cap in (1, 4):
        dashboard.expand("other settings")
        dashboard.type("Folds", 2)
        dashboard.type("Largest panel", cap)
        dashboard.click("Run the search")
        dashboard.sees("Cancel")
        dashboard.sees("in unseen patients")

    def tick(row):
        dashboard.settle()
        grid = dashboard.main.get_by_test_id("stDataFrame").first
        grid.click(position={"x": 17, "y": 53 + 35 * row}, delay=50)
        dashboard.settle()

    dashboard.go("Workspace")
    tick(1)
    dashboard.click("Open the study")
    dashboard.sees("This panel of 1 variable ")
    dashboard.go("Workspace")
    tick(0)
    tick(1)
    dashboard.sees("A paired difference is given")
    dashboard.click("Delete")
    dashboard.page.get_by_role("button", name="Yes, delete").click()
    dashboard.sees("No study has been run yet")
