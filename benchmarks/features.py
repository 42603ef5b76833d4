"""Times every feature through its page, its command and the Python API, with peak memory.

python -m benchmarks.features [FEATURE]... [--size SIZE]... [--via INTERFACE]... [--profile]
"""

import argparse
import cProfile
import pstats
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
from fsdash.studies.runner import Runner
from fsdash.studies.workspace import Workspace
from sample_data.generate import as_csv
from tests.browser.driver import Dashboard, chromium, serve

SIZES = {"small": 0.2, "usual": 1, "ten-times": 10}
INTERFACES = ("page", "command", "api")
# A user reads the page before clicking, while the server loads its worker.
READING_SECONDS = 5
API_CALL = """
import sys, time, fsdash
from benchmarks.feature_cases import FEATURES, Path
[getattr(fsdash, name) for name in fsdash.__all__]
started = time.perf_counter()
FEATURES[sys.argv[1]].call(Path(sys.argv[2]), fsdash.Runner())
print(time.perf_counter() - started)
"""
PROFILE_LINES = 25


@dataclass
class Cost:
    seconds: float = 0
    megabytes: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


@contextmanager
def measured(pid: int) -> Iterator[Cost]:
    """Memory is summed over the process and its children, counting shared pages once."""
    cost, done, parent = Cost(), threading.Event(), psutil.Process(pid)

    def sample() -> None:
        # A reading takes CPU time, so only a short run is read often.
        while not done.wait(min(0.02 + (time.perf_counter() - started) / 10, 0.4)):
            with suppress(psutil.NoSuchProcess):
                family = [parent, *parent.children(recursive=True)]
                used = sum(each.memory_full_info().pss for each in family) / 1e6
                cost.megabytes = max(cost.megabytes, used)

    started = time.perf_counter()
    threading.Thread(target=sample, daemon=True).start()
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
    arguments = (each.replace("{}", str(file)) for each in FEATURES[name].command)
    return run_process("-m", "fsdash", *arguments, "--json")[0]


def by_api(name: str, file: Path) -> Cost:
    cost, printed = run_process("-c", API_CALL, name, str(file))
    return Cost(float(printed), cost.megabytes)


def by_page(name: str, file: Path, browser: Any) -> Cost:
    """From the click, or the upload, to the page's answer."""
    feature = FEATURES[name]
    with tempfile.TemporaryDirectory() as home, serve(home) as server:
        if feature.choices:
            workspace = Workspace(Path(home) / "workspace")
            workspace.add_cohort(file.read_bytes(), file.name, feature.choices)
        dashboard = Dashboard(browser, server.url)
        dashboard.page.set_default_timeout(3_600_000)
        dashboard.settle()
        feature.before(dashboard, file)
        time.sleep(READING_SECONDS)
        with measured(server.pid) as cost:
            feature.timed(dashboard, file)
        dashboard.text()
        dashboard.context.close()
    return cost


def profile(name: str, file: Path) -> None:
    """On one core, with the libraries loaded."""
    FEATURES[name].call(file, Runner(1))
    with cProfile.Profile() as profiler:
        FEATURES[name].call(file, Runner(1))
    pstats.Stats(profiler).sort_stats("cumulative").print_stats("fsdash", PROFILE_LINES)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("features", nargs="*", default=list(FEATURES))
    parser.add_argument("--size", action="append", choices=SIZES)
    parser.add_argument("--via", action="append", choices=INTERFACES)
    parser.add_argument("--profile", action="store_true", help="also show where the time goes")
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
                if args.profile:
                    profile(name, file)


def _cost(interface: str, name: str, file: Path, browser: Any) -> Cost:
    if interface == "page":
        return by_page(name, file, browser)
    return by_command(name, file) if interface == "command" else by_api(name, file)


if __name__ == "__main__":
    main()
