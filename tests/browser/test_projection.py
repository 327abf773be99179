import pytest
from playwright.sync_api import expect

from tests.browser.driving import new_page, open_dashboard
from tests.lessons.test_lectures import every_lecture

SMALLEST_TYPE = """slide => Math.min(...[...slide.querySelectorAll('*:not(mjx-container *)')]
    .filter(each => each.offsetWidth > 1 && (each.matches('input[type=text], select') ||
        [...each.childNodes].some(node => node.nodeType === 3 && node.data.trim())))
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""


@pytest.fixture
def projector(browser):
    with new_page(browser, width=1280, height=720) as page:
        yield page
        assert page.problems == []


@every_lecture
def test_each_slide_fits_in_large_type_and_hides_its_answer(projector, dashboards, path):
    open_dashboard(projector, f"{dashboards.url}/voila/render/{path.name}")
    slide, count = projector.locator("section:not([inert])"), projector.locator("section").count()
    for number in range(1, count + 1):
        expect(projector.locator("nav [role=status]")).to_have_text(f"{number} / {count}")
        answer = slide.locator("details p").first
        expect(answer).to_be_hidden()
        projector.keyboard.press(".")
        expect(answer).to_be_visible()
        box = slide.bounding_box()
        assert box["y"] + box["height"] <= 720
        assert slide.evaluate(SMALLEST_TYPE) >= 20
        projector.keyboard.press("PageDown")
