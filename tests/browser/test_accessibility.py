import pytest
from playwright.sync_api import expect

from tests.browser.driving import NODE_MODULES, new_page, open_dashboard

SERIOUS = """async () => (await axe.run(document)).violations
    .filter(({impact}) => ['serious', 'critical'].includes(impact))
    .map(({id, nodes}) => `${id} ×${nodes.length}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""


def tab_to(page, target):
    for _ in range(250):
        page.keyboard.press("Tab")
        if target.evaluate("target => target === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {target}")


@pytest.mark.parametrize("name", ["index", "04-dice", "09-message-passing"])
def test_axe_finds_no_serious_fault(page, dashboards, require, name):
    require((axe := NODE_MODULES / "axe-core/axe.min.js").exists(), "axe-core")
    page.goto(f"{dashboards.url}/voila/render/{name}.ipynb")
    page.wait_for_selector(".efviz-lesson, canvas[data-frames]")
    page.wait_for_selector("mjx-container")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for share in page.get_by_role("button", name="Share").all()[:1]:
        share.click()
    page.add_script_tag(path=axe)
    assert page.evaluate(SERIOUS) == []


def test_a_lesson_is_done_by_keyboard_alone(page, dashboards):
    open_dashboard(page, f"{dashboards.url}/voila/render/04-dice.ipynb")
    errors, keys = page.locator(".efviz-explorer").nth(3), page.keyboard
    tab_to(page, page.locator("summary").first)
    keys.press("Enter")
    expect(page.get_by_text("This die is the multinomial family")).to_be_visible()
    tab_to(page, errors.get_by_role("button", name="Wrong but humble"))
    keys.press("Enter")
    tab_to(page, strength := errors.get_by_role("slider", name="prior strength"))
    for _ in range(7):
        keys.press("ArrowLeft")
    expect(strength).to_have_attribute("aria-valuetext", "3")
    tab_to(page, face := errors.get_by_role("slider", name="True die, face 6"))
    for _ in range(10):
        keys.press("ArrowUp")
    expect(face).to_have_attribute("aria-valuenow", "0.6")
    tab_to(page, page.get_by_role("button", name="Check").first)
    keys.press("Enter")
    tab_to(page, page.get_by_role("radio").first)
    for key in ("ArrowDown", "ArrowDown", "Tab", "Enter"):
        keys.press(key)
    tab_to(page, page.get_by_label("Your answer"))
    keys.type("0.3\n")
    expect(page.locator(".efviz-feedback[data-correct=true]")).to_have_count(3)


def test_a_drag_is_announced_once_it_rests(page, dashboards):
    open_dashboard(page, f"{dashboards.url}/voila/render/04-dice.ipynb")
    dice = page.locator(".efviz-explorer").first
    spoken, slider = dice.locator(".efviz-spoken"), dice.get_by_role("slider", name="strength")
    spoken.evaluate(
        """spoken => {
          window.said = 0;
          new MutationObserver(() => said++).observe(spoken, {childList: true});
        }"""
    )
    for _ in range(20):
        slider.press("ArrowRight")
    expect(spoken).to_contain_text("24 imaginary")
    assert page.evaluate("said") <= 5


def test_with_reduced_motion_a_step_is_one_change_of_picture(browser, dashboards):
    with new_page(browser, reduced_motion="reduce") as page:
        open_dashboard(page, f"{dashboards.url}/voila/render/09-message-passing.ipynb")
        tree = page.locator(".efviz-explorer").nth(1)
        before = int(tree.locator("canvas").get_attribute("data-frames"))
        tree.get_by_role("button", name="Step ▸").click()
        expect(tree.locator("figcaption")).to_contain_text("After 1 round")
        assert int(tree.locator("canvas").get_attribute("data-frames")) == before + 1
