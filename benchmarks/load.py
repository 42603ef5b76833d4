"""Ten visitors each start a study on a hosted server, while another keeps changing page.

python -m benchmarks.load [VISITORS]. All traffic stays on loopback, and it ends by itself.
"""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.table import heading, row
from tests.browser.driver import Dashboard, chromium, serve

MOST_SECONDS = 600
PAGES = {
    "Select": "Run the search",
    "Results": "There are no results yet",
    "Workspace": "Erase everything",
    "Cohort": "Columns to leave out",
}


def main(count: int = 10) -> None:
    with (
        tempfile.TemporaryDirectory() as home,
        chromium() as browser,
        serve(home, hosted=True) as server,
    ):
        visitors = [Dashboard(browser, server.url) for _ in range(count + 1)]
        for visitor in visitors:
            visitor.click("Suspected PE")
            visitor.click("Select variables")
            visitor.sees("Run the search")
        watcher = visitors.pop()
        watcher.go("Cohort")

        started = time.perf_counter()
        for visitor in visitors:
            visitor.click("Run the search")
        answers = []
        for page, text in cycle(PAGES.items()):
            finished = len(list(Path(home).glob("visitors/*/studies/*/result")))
            if finished == count or time.perf_counter() - started > MOST_SECONDS:
                break
            asked = time.perf_counter()
            watcher.open(page)
            watcher.sees(text)
            answers.append(time.perf_counter() - asked)
            time.sleep(1)
        seconds = time.perf_counter() - started
        for visitor in visitors[:finished]:
            visitor.sees("in unseen patients")

    heading("Studies finished", "All done after", "Page changes", "Median answer", "Slowest answer")
    times = (f"{np.median(answers):.2f} s", f"{max(answers):.2f} s")
    row(f"{finished} of {count}", f"{seconds:.0f} s", len(answers), *times)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
