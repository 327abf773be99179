import os

import pytest

from tests.browser.driving import CHROMIUM, chromium, new_page, serving


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No `chromium` on PATH. Install it to run the browser tests.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def dashboards(browser):
    with serving() as server:
        yield server


@pytest.fixture
def page(browser):
    with new_page(browser) as opened:
        yield opened
        assert opened.problems == []
