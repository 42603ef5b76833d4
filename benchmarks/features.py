"""Times every feature through its page, its command and the Python API, with peak memory.

python -m benchmarks.features [FEATURE]... [--size SIZE]... [--via INTERFACE]...
"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from benchmarks.feature_cases import FEATURES
from benchmarks.table import heading, row
from fsdash.studies.workspace import Workspace
from sample_data.generate import as_csv
from tests.browser.driver import Dashboard, chromium, serve

SIZES = {"small": 0.2, "usual": 1, "ten-times": 10}
INTERFACES = ("page", "command", "api")
# A user reads the page before clicking, while the server loads its worker.
READING_SECONDS = 4
API_CALL = """
import sys, time, fsdash
from benchmarks.feature_cases import FEATURES, Path
[getattr(fsdash, name) for name in fsdash.__all__]
started = time.perf_counter()
FEATURES[sys.argv[1]].call(Path(sys.argv[2]))
print(time.perf_counter() - started)
"""


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


@contextmanager
def measured(pid: int) -> Iterator[Cost]:
    """Resident memory is summed over the process and its children, ten times a second."""
    cost, done, parent = Cost(), threading.Event(), psutil.Process(pid)

    def sample() -> None:
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                family = [parent, *parent.children(recursive=True)]
                used = sum(each.memory_info().rss for each in family) / 1e6
                cost.megabytes = max(cost.megabytes, used)

    threading.Thread(target=sample, daemon=True).start()
    started = time.perf_counter()
    yield cost
    cost.seconds = time.perf_counter() - started
    done.set()


def run_process(*arguments: str) -> tuple[Cost, str]:
    pipe = subprocess.PIPE
    process = subprocess.Popen([sys.executable, *arguments], stdout=pipe, stderr=pipe, text=True)
    with measured(process.pid) as cost:
        printed, errors = process.communicate()
    if process.returncode:
        raise RuntimeError(errors)
    return cost, printed


def by_command(name: str, file: Path) -> Cost:
    feature = FEATURES[name]
    arguments = [
        name.removesuffix("-large"),
        *feature.before_file,
        str(file),
        *feature.options,
        "--json",
    ]
    return run_process("-m", "fsdash", *arguments)[0]


def by_api(name: str, file: Path) -> Cost:
    cost, printed = run_process("-c", API_CALL, name, str(file))
    return Cost(float(printed), cost.megabytes)


def by_page(name: str, file: Path, browser: Any) -> Cost:
    """From the click, or the upload, to the page's answer."""
    feature = FEATURES[name]
    with tempfile.TemporaryDirectory() as home, serve(home) as server:
        if feature.button:
            workspace = Workspace(Path(home) / "workspace")
            workspace.add_cohort(file.read_bytes(), file.name, feature.choices)
        dashboard = Dashboard(browser, server.url)
        dashboard.page.set_default_timeout(3_600_000)
        dashboard.go(feature.page)
        time.sleep(READING_SECONDS)
        with measured(server.pid) as cost:
            if feature.button:
                dashboard.click(feature.button)
                while not any(s.finished or s.why_stopped for s in workspace.studies()):
                    time.sleep(0.1)
            else:
                dashboard.upload(file)
                if name == "inspect":
                    dashboard.choose("Outcome", feature.choices.outcome)
            dashboard.main.locator(".js-plotly-plot").first.wait_for()
        dashboard.text()
        dashboard.context.close()
    return cost


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("features", nargs="*", default=list(FEATURES))
    parser.add_argument("--size", action="append", choices=SIZES)
    parser.add_argument("--via", action="append", choices=INTERFACES)
    args = parser.parse_args()
    interfaces = args.via or INTERFACES
    heading("Feature", "Cohort", *interfaces)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder) / "cohort.csv"
        for name in args.features:
            for size in args.size or SIZES:
                frame = FEATURES[name].make(round(FEATURES[name].rows * SIZES[size]))
                file.write_bytes(as_csv(frame))
                costs = (_cost(via, name, file, browser) for via in interfaces)
                row(name, f"{len(frame):,} rows", *costs)


def _cost(interface: str, name: str, file: Path, browser: Any) -> Cost:
    if interface == "page":
        return by_page(name, file, browser)
    return by_command(name, file) if interface == "command" else by_api(name, file)


if __name__ == "__main__":
    main()
