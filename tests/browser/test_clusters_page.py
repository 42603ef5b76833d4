import pandas as pd
from playwright.sync_api import expect

from benchmarks.planted_groups import planted_group


def test_from_a_search_to_a_new_patient_and_a_family(dashboard, tmp_path):
    frame, inside = planted_group("two flags", 3000)
    frame[["flag0", "flag1", "flag2", "flag3", "y"]].to_csv(tmp_path / "flags.csv", index=False)
    dashboard.upload(tmp_path / "flags.csv")
    dashboard.choose("Outcome", "y")
    dashboard.go("Clusters")
    dashboard.click("Find clusters")
    dashboard.sees(f"A cluster of {inside.sum()} patients is enriched for y = 1")
    assigned = pd.read_csv(dashboard.download("Each patient's cluster", tmp_path / "out.csv"))
    assert (assigned.Cluster.eq("Cluster 1") == inside).all()

    dashboard.settle()
    bar = dashboard.main.locator(".bars .point").nth(1)
    bar.scroll_into_view_if_needed()
    box = bar.bounding_box()
    dashboard.page.mouse.click(box["x"] + 4, box["y"] + 4, delay=100)
    dashboard.sees(f"{assigned.Cluster.eq('Cluster 2').sum():,} patients:")
    dashboard.sees("These patients' data")

    dashboard.click("Save this scheme")
    dashboard.settle()
    dashboard.tab("Place a patient")
    dashboard.sees("to see the patient's cluster")
    for flag in (0, 1):
        dashboard.main.get_by_label(f"flag{flag}").get_by_text("1", exact=True).click()
    dashboard.sees("This patient is in cluster 1")

    dashboard.tab("Diagnosis combinations")
    dashboard.sees("The clearest is flag0 + flag1")
    dashboard.main.get_by_label("Family name").fill("flag0")
    for member in ("flag2", "flag3"):
        dashboard.choose("Members", member)
    dashboard.click("Make the family")
    dashboard.sees("has the name of a column")
    dashboard.main.get_by_label("Family name").fill("Others")
    dashboard.click("Make the family")
    dashboard.sees("flag2 or flag3")

    dashboard.tab("By hand")
    for variable in ("Others", "flag0"):
        dashboard.choose("Variables to cluster on", variable)
    dashboard.sees("The p-values allow for the 2 tried")
    dashboard.tab("Diagnosis combinations")
    dashboard.click("Remove")
    expect(dashboard.main.get_by_text("flag2 or flag3")).to_have_count(0)

    dashboard.go("Patient")
    dashboard.tab("Cluster")
    dashboard.sees("Clustering scheme: flag0, flag1")
