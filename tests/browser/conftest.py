import os

import pytest

from tests.browser.driver import CHROMIUM, Dashboard, chromium, serve


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        reason = "Chromium is not installed: put it on PATH, or set FSDASH_CHROMIUM"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def shared_server(browser, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("hosted"), hosted=True, FSDASH_CORES="1") as server:
        yield server


@pytest.fixture
def dashboard(browser, shared_server):
    """A new visitor, with an empty workspace."""
    visitor = Dashboard(browser, shared_server.url)
    yield visitor
    visitor.context.close()
