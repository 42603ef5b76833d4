import psutil

from benchmarks.honesty import planted_frame
from tests.browser.driver import Dashboard, all_gone, free_port, serve, wait_until


def test_markup_stays_text_and_another_browser_sees_nothing(
    browser, shared_server, dashboard, tmp_path
):
    # Another origin, on loopback, where nothing listens.
    away = f"http://127.0.0.1:{free_port()}"
    names = {
        "x0": f"![a]({away}/1)",
        "x1": f'<span style="background:url({away}/2)">b</span>',
        "x2": "a*b*c >= :smile: `d` $e$",
        "y": f"![y]({away}/3)",
    }
    planted_frame(200, 4, (2, 2, 2)).rename(columns=names).to_csv(
        tmp_path / "secret.csv", index=False
    )
    dashboard.upload(tmp_path / "secret.csv")
    dashboard.choose("Outcome", names["y"])
    dashboard.tab("Table 1")
    assert names["x1"] in dashboard.text()
    dashboard.run_study()
    for page in ("Results", "Models", "Patient"):
        dashboard.go(page)
        shown = dashboard.text().replace("\u2060", "")
        assert all(name in shown for name in names.values())
    with dashboard.page.expect_download() as download:
        dashboard.click("Save the model")
    dashboard.go("Workspace")
    assert "secret.csv" in dashboard.text()
    own = (shared_server.url, "blob:", "data:")
    assert [url for url in dashboard.requests if not url.startswith(own)] == []

    stranger = Dashboard(browser, f"{shared_server.url}results")
    stranger.sees("There are no results yet")
    assert stranger.context.request.get(download.value.url).status == 404
    for page in ("Workspace", "Models", "Patient", "Cohort"):
        stranger.go(page)
        assert "secret.csv" not in stranger.text()
    stranger.context.close()

    dashboard.click("Erase everything")
    dashboard.page.get_by_role("button", name="Yes, delete").click()
    dashboard.sees("No cohort has been opened yet")


def test_personal_work_needs_the_token_and_survives_a_kill(browser, tmp_path):
    with serve(tmp_path) as server:
        outsider = browser.new_context()
        for path in ("", "results", "?token=guess"):
            assert outsider.request.get(f"http://127.0.0.1:{server.port}/{path}").status == 403
        owner = Dashboard(browser, server.url)
        assert "token" not in owner.page.url
        owner.run_demo_study()
        owner.expand("other settings")
        owner.type("Panels to try in each search", 900_000)
        owner.click("Run the search")
        owner.sees("Best panel so far")
        owner.sees("D-dimer")
        workers = psutil.Process(server.pid).children(recursive=True)
        assert workers
        server.kill()
        wait_until(lambda: all_gone(workers))
        owner.context.close()

    with serve(tmp_path) as server:
        owner = Dashboard(browser, server.url)
        owner.go("Results")
        owner.sees("It was interrupted")
        owner.sees("in unseen patients")
        owner.context.close()

    with serve(tmp_path, hosted=True, FSDASH_DEMO="1") as server:
        visitor = Dashboard(browser, server.url)
        visitor.sees("Suspected PE")
        assert visitor.main.locator("input[type=file]").count() == 0
        visitor.go("Workspace")
        visitor.sees("No study has been run yet")
        visitor.context.close()
