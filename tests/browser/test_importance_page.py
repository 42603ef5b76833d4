def test_from_the_test_to_a_model_that_scores_patients(dashboard):
    dashboard.go("Importance")
    dashboard.sees("Open a cohort")
    dashboard.go("Cohort")
    dashboard.click("Suspected PE")
    dashboard.sees("Select variables")
    dashboard.go("Importance")
    dashboard.click("Test the variables")
    dashboard.sees("of the 22 variables matter beyond chance")
    assert "Synthetic data" in dashboard.text()
    for tab, words in {
        "p-values": "how often a useless variable",
        "SHAP": "How the risk depends on",
        "Forest ranks": "favours continuous variables",
        "Ablation": "refitted without each",
    }.items():
        dashboard.tab(tab)
        dashboard.sees(words)
        dashboard.text()
    dashboard.click("Use the significant variables")
    dashboard.sees("The test was repeated inside each fold")
    dashboard.click("Save it and score a patient")
    dashboard.sees("variables significant by Conditional PermFIT")
    assert "D-dimer" in dashboard.text()
