"""Starts the dashboard on loopback, and drives it in Chromium as a user would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from fsdash.paths import APP_ROOT

CHROMIUM = os.environ.get("FSDASH_CHROMIUM") or shutil.which("chromium")
PATIENCE_MS = int(os.environ.get("FSDASH_PATIENCE", 120)) * 1000


@contextmanager
def serve(home, *, hosted=False, port=None, launcher=None, **settings):
    """Yields the server's process, with the address to open as its `url`."""
    port = port or free_port()
    if hosted:
        command = ["streamlit", "run", str(APP_ROOT / "app.py"), f"--server.port={port}"]
        command = [sys.executable, "-m", *command, "--server.headless=true"]
    else:
        command = [
            *(launcher or [sys.executable, "-m", "fsdash"]),
            f"--port={port}",
            "--no-browser",
        ]
    Path(home).mkdir(parents=True, exist_ok=True)
    environment = os.environ | {"FSDASH_HOME": str(home)} | settings
    output = subprocess.DEVNULL if hosted else subprocess.PIPE
    server = subprocess.Popen(command, env=environment, cwd=home, stdout=output, text=True)
    try:
        printed = f"http://127.0.0.1:{port}/" if hosted else server.stdout.readline()
        server.url, server.port = re.search(r"http\S+", printed)[0], port
        wait_until(lambda: listening(port))
        yield server
    finally:
        server.terminate()
        server.communicate(timeout=30)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def all_gone(processes):
    """A zombie has ended; it only waits for someone to collect it."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@contextmanager
def chromium():
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    flags += ["--disable-gpu"]
    with sync_playwright() as playwright:
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Dashboard:
    """One browser, with its own cookies."""

    def __init__(self, browser, url, width=1366, height=900, scheme="light", **options):
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            color_scheme=scheme,
            reduced_motion="reduce",
            **options,
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)
        self.main = self.page.get_by_test_id("stMain")
        self.page.wait_for_function("document.querySelector('h1')", polling=20)

    def settle(self):
        """Waits for the page's script to end."""
        self.page.wait_for_timeout(300)
        self.page.locator("[data-test-script-state='notRunning']").wait_for()

    def open(self, title):
        link = self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True)
        link.evaluate("label => label.closest('a').click()")

    def go(self, title):
        self.open(title)
        self.settle()

    def click(self, label, which=0):
        self.main.get_by_role("button", name=label).nth(which).click()

    def tab(self, label):
        self.main.get_by_role("tab", name=label).click()
        self.settle()

    def expand(self, label):
        self.main.locator("summary").filter(has_text=label).click()
        self.settle()

    def choose(self, label, option):
        box = self.main.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        box.blur()
        self.settle()

    def type(self, label, value):
        field = self.main.get_by_label(label, exact=True).first
        field.fill(str(value))
        field.press("Enter")
        self.settle()

    def upload(self, path, which=0):
        self.main.locator("input[type=file]").nth(which).set_input_files(path)
        self.settle()

    def download(self, label, to, which=0):
        with self.page.expect_download() as started:
            self.click(label, which)
        started.value.save_as(to)
        return to

    def sees(self, text):
        self.main.get_by_text(text).locator("visible=true").first.wait_for()

    def text(self):
        self.settle()
        text = self.main.inner_text()
        assert "An internal error occurred" not in text, text
        return text

    def run_demo_study(self, folds=3):
        self.click("Suspected PE")
        self.run_study(folds)

    def run_study(self, folds=3):
        """With `folds` of None, no setting is touched."""
        self.click("Select variables")
        if folds:
            self.expand("other settings")
            self.type("Folds", folds)
        self.click("Run the search")
        self.sees("in unseen patients")

    def screenshot(self, path):
        """The whole page, which scrolls inside the window."""
        self.settle()
        size = self.page.viewport_size
        self.page.set_viewport_size(size | {"height": self.main.evaluate("e => e.scrollHeight")})
        self.page.wait_for_timeout(700)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
