"""What a person waits for in Chromium, from the launch to one patient's risk.

python -m benchmarks.waits [LAUNCHES]
"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.features import READING_SECONDS
from benchmarks.table import heading, row
from tests.browser.driver import Dashboard, chromium, serve

# Playwright's own waiting polls ever more slowly, so these watch the page from inside it.
SHOWS = "text => document.querySelector('[data-testid=stMain]')?.innerText.includes(text)"
HOLDS = "selector => document.querySelector(selector)"
RISK = "() => document.querySelector('[data-testid=stMetricValue]')?.innerText"
FIRST_POINT = "[data-testid=stVegaLiteChart] .mark-line path"


def one_visit(browser: Any, home: str) -> Iterator[tuple[str, float]]:
    def until(check: str, argument: object) -> float:
        dashboard.page.wait_for_function(check, arg=argument, polling=20)
        return time.perf_counter() - started

    started = time.perf_counter()
    with serve(home) as server:
        dashboard = Dashboard(browser, server.url)
        yield "Launch to the first page", until(SHOWS, "Wisconsin breast cancer")
        for button, shown in (
            ("Suspected PE", "Columns to leave out"),
            ("Select variables", "Run the"),
        ):
            time.sleep(READING_SECONDS)
            started = time.perf_counter()
            dashboard.click(button)
            yield f"“{button}” to its page", until(SHOWS, shown)
        time.sleep(READING_SECONDS)
        started = time.perf_counter()
        dashboard.click("Run the search")
        yield "Run to the first convergence point", until(HOLDS, FIRST_POINT)
        yield "Run to the answer", until(SHOWS, "in unseen patients")
        yield "Run to the answer's figures", until(HOLDS, ".js-plotly-plot .barlayer")

        dashboard.go("Patient")
        field = dashboard.main.get_by_role("textbox", name="D-dimer")
        for count, value in enumerate((300, 4000, 500, 2500, 200, 6000)):
            time.sleep(READING_SECONDS / 2)
            before = dashboard.page.evaluate(RISK)
            field.fill(str(value))
            started = time.perf_counter()
            field.press("Enter")
            seconds = until(f"before => ({RISK})() != before", before)
            if count:
                yield "A changed value to the new risk", seconds
            else:
                yield "A first value to its explanation", until(HOLDS, ".waterfalllayer")
        dashboard.context.close()


def main(launches: int = 5) -> None:
    waits = defaultdict(list)
    with chromium() as browser:
        for _ in range(launches):
            with tempfile.TemporaryDirectory() as home:
                for name, seconds in one_visit(browser, home):
                    waits[name].append(seconds)
    heading("Wait", "Median", "Longest")
    for name, times in waits.items():
        row(name, f"{np.median(times):.2f} s", f"{max(times):.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
