import re


def test_a_cancelled_grid_shows_its_cells_resumes_and_carries_a_pair(dashboard):
    dashboard.click("PE severity")
    dashboard.sees("142 patients")
    dashboard.go("Compare")
    # The forest comes last, and is slow enough to be cancelled on any machine.
    dashboard.choose("Classifiers", "Random forest")
    dashboard.page.keyboard.press("Escape")
    dashboard.click("Run the comparison")
    dashboard.sees("So far.")
    dashboard.click("Cancel")
    dashboard.sees("of 16 methods are finished")
    dashboard.sees("winner's score is optimistic")
    dashboard.click("Resume")
    dashboard.sees("So far.")
    dashboard.click("Cancel")
    dashboard.choose("Go on with", "Squirrel search + KELM")
    dashboard.click("Use in Select")
    dashboard.sees("come from Compare")
    assert (
        dashboard.main.get_by_role("combobox", name="Optimizer").input_value() == "Squirrel search"
    )


def test_survival_gives_both_answers_for_a_patient(dashboard):
    dashboard.click("Lung cancer survival")
    dashboard.sees("900 patients")
    dashboard.go("Survival")
    dashboard.expand("other settings")
    dashboard.type("Folds", 3)
    dashboard.click("Run the survival study")
    dashboard.sees("predicts Died = yes within 60 months")
    dashboard.sees("never counted as survivors")
    dashboard.tab("One patient")
    answers = []
    for stage in ("I", "IV"):
        dashboard.choose("Stage", stage)
        found = re.search(r"months\s+(\d+)%.*?at about\s+([\d.]+) months", dashboard.text(), re.S)
        answers.append((int(found[1]), float(found[2])))
    assert answers[0][0] < answers[1][0] and answers[0][1] > answers[1][1]
