import re


def seconds_expected(dashboard):
    number, unit = re.search(r"take about ([\d.]+) (s|min)", dashboard.text()).groups()
    return float(number) * (60 if unit == "min" else 1)


def test_a_papers_pair_in_one_click_and_the_time_it_will_take(dashboard):
    dashboard.click("PE severity")
    dashboard.click("Select variables")
    dashboard.sees("Each tries 600 panels.")
    quick = seconds_expected(dashboard)
    dashboard.choose("Classifier", "Random forest")
    dashboard.sees("Each tries 120 panels.")
    assert seconds_expected(dashboard) > quick
    dashboard.click("STSSA-KELM")
    dashboard.sees("Each tries 1,000 panels, and tunes C and gamma.")
    dashboard.expand("other settings")
    dashboard.type("Folds", 2)
    dashboard.click("Run the search")
    dashboard.sees("Tuned along with the panel: C =")
    assert "STSSA with KELM, tuning C and gamma, paper preset" in dashboard.text()
    dashboard.click("Recommended")
    dashboard.sees("Each tries 600 panels.")


def test_a_run_waits_if_another_tab_has_changed_the_cohort(dashboard):
    dashboard.click("PE severity")
    dashboard.click("Select variables")
    dashboard.sees("Run the search")
    other = dashboard.context.new_page()
    other.goto(dashboard.page.url.removesuffix("select"))
    other.get_by_text("Open another cohort").click()
    other.get_by_role("button", name="Coronary disease").click()
    other.get_by_text("443 patients and").wait_for()
    dashboard.click("Run the search")
    dashboard.sees("The cohort was changed in another tab")
    assert "Cancel" not in dashboard.text()


def test_an_edit_outlasts_a_page_change_and_stays_with_its_cohort(dashboard):
    dashboard.click("PE severity")
    dashboard.sees("Select variables")
    dashboard.go("Compare")
    dashboard.expand("other settings")
    dashboard.type("Folds", 4)
    dashboard.go("Cohort")
    dashboard.go("Compare")
    dashboard.sees("on the same 4 folds")
    dashboard.go("Cohort")
    dashboard.expand("Open another cohort")
    dashboard.click("Coronary disease")
    dashboard.sees("443 patients and")
    dashboard.go("Compare")
    dashboard.sees("on the same 10 folds")
