"""Ten visitors each start a study on a hosted server, while another keeps changing page.

python -m benchmarks.load [VISITORS] [--equal-priority]. It stays on loopback, and ends by itself.
"""

import argparse
import os
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.table import heading, row
from tests.browser.driver import Dashboard, chromium, serve

MOST_SECONDS = 600
PAGES = {
    "Select": "Run the search",
    "Results": "There are no results yet",
    "Workspace": "Erase everything",
    "Cohort": "Columns to leave out",
}
# That of a study's workers.
LOW_PRIORITY = 10


def arrive(browser: Any, url: str) -> Dashboard:
    visitor = Dashboard(browser, url)
    visitor.click("Suspected PE")
    visitor.click("Select variables")
    visitor.sees("Run the search")
    return visitor


def renderers() -> set[psutil.Process]:
    family = psutil.Process().children(recursive=True)
    drawing = psutil.process_iter(["cmdline"], ad_value=[])
    return {each for each in drawing if each in family and "=renderer" in str(each.info["cmdline"])}


def give_way(processes: set[psutil.Process]) -> None:
    """Real visitors draw on their own computers, and do not slow each other's browsers."""
    for process in processes:
        for thread in process.threads():
            os.setpriority(os.PRIO_PROCESS, thread.id, LOW_PRIORITY)


def cpu_seconds(groups: list[set[psutil.Process]]) -> np.ndarray:
    return np.array([sum(sum(each.cpu_times()[:2]) for each in group) for group in groups])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("visitors", nargs="?", type=int, default=10)
    parser.add_argument("--equal-priority", action="store_true", help="for all the browsers")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        serve(home, hosted=True) as server,
    ):
        watcher = arrive(browser, server.url)
        watchers = renderers()
        visitors = [arrive(browser, server.url) for _ in range(args.visitors)]
        watcher.go("Cohort")
        everyones = renderers()
        if not args.equal_priority:
            give_way(everyones - watchers)
        groups = [{psutil.Process(server.pid)}, everyones]

        started, cpu_before = time.perf_counter(), cpu_seconds(groups)
        for visitor in visitors:
            visitor.click("Run the search")
        answers = []
        for page, text in cycle(PAGES.items()):
            finished = len(list(Path(home).glob("visitors/*/studies/*/result")))
            if finished == len(visitors) or time.perf_counter() - started > MOST_SECONDS:
                break
            asked = time.perf_counter()
            watcher.open(page)
            watcher.sees(text)
            answers.append(time.perf_counter() - asked)
            time.sleep(1)
        seconds, cpu = time.perf_counter() - started, cpu_seconds(groups) - cpu_before
        for visitor in visitors[:finished]:
            visitor.sees("in unseen patients")

    answer = ("Page changes", "Median answer", "Slowest answer")
    heading("Studies finished", "All done after", *answer, "Server CPU", "Browser CPU")
    times = (f"{np.median(answers):.2f} s", f"{max(answers):.2f} s")
    used = (f"{each:.0f} s" for each in cpu)
    row(f"{finished} of {len(visitors)}", f"{seconds:.0f} s", len(answers), *times, *used)


if __name__ == "__main__":
    main()
