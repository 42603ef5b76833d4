import subprocess
import sys
import zipfile

from fsdash.paths import APP_ROOT
from tests.browser.driver import Dashboard, serve


def test_a_wheel_runs_a_study_outside_the_checkout(browser, tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, APP_ROOT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"fsdash"}

    launch = f"import fsdash.__main__ as c; assert c.__file__.startswith({str(site)!r}); c.launch()"
    launcher = [sys.executable, "-c", launch]
    with serve(tmp_path / "home", launcher=launcher, PYTHONPATH=str(site)) as server:
        dashboard = Dashboard(browser, server.url)
        dashboard.go("Patient")
        dashboard.sees("not for care")
        dashboard.go("Cohort")
        dashboard.run_demo_study()
        dashboard.context.close()
