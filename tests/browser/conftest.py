import os

import pytest

from tests.browser.driving import CHROMIUM, chromium, new_page, serving


@pytest.fixture(scope="session")
def require():
    def require(found, program):
        if not found:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"This test needs {program}. `.ci/run` shows how to install it.")

    return require


@pytest.fixture(scope="module")
def browser(require):
    require(CHROMIUM, "chromium")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def dashboards(require):
    require(CHROMIUM, "chromium")
    with serving() as server:
        yield server


@pytest.fixture
def page(browser):
    with new_page(browser) as opened:
        yield opened
        assert opened.problems == []
