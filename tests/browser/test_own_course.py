"""A lecturer's path: their own copy, a link that outlives its server, homework and handouts."""

import csv
import json
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from efviz.cli import main
from tests.browser.driving import (
    kernels_of,
    new_page,
    open_dashboard,
    picture_changes,
    pixels,
    serving,
)

KEPT = ("04-dice", "09-message-passing", "index")
DICE = "/voila/render/04-dice.ipynb"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "my course"
    assert main(["new", str(folder)]) == 0
    for notebook in folder.glob("lessons/*.ipynb"):
        if notebook.stem not in KEPT:
            notebook.unlink()
    dice = folder / "lessons/04-dice.ipynb"
    dice.write_text(dice.read_text().replace("How loaded is this die?", "Is this die fair?"))
    return folder


@pytest.fixture(scope="module")
def server(browser, course):
    with serving("--lessons", course) as running:
        yield running


def shared_link(explorer):
    explorer.get_by_role("button", name="Share").click()
    return explorer.get_by_role("textbox", name="Link to this view").input_value()


def test_edits_show_in_the_dashboards(page, server):
    page.goto(server.url)
    expect(page.locator(".efviz-lesson strong")).to_have_count(2)
    page.get_by_role("link", name="Is this die fair?").click()
    expect(page.get_by_role("link", name="Lesson 9")).to_have_attribute("href", f"{KEPT[1]}.ipynb")


def test_edits_show_in_handouts_that_open_offline(page, course, tmp_path):
    assert main(["export", str(tmp_path), "--lessons", str(course)]) == 0
    assert sorted(path.stem for path in tmp_path.glob("*.html")) == list(KEPT)
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="Is this die fair?").click()
    expect(page.locator("figure img")).to_have_count(5)
    page.wait_for_function("[...document.images].every(image => image.naturalWidth)")
    assert page.locator("svg[role=img]").count() > 50
    assert "$" not in page.inner_text("main")
    assert page.locator("script, .tex").count() == 0
    assert page.pdf().startswith(b"%PDF")
    page.get_by_role("link", name="How does news cross a network?").click()
    assert page.locator("a[href$='.ipynb']").count() == 0


def test_a_link_outlives_its_server(browser, course, server):
    with new_page(browser, permissions=["clipboard-read", "clipboard-write"]) as page:
        with serving("--lessons", course) as first:
            open_dashboard(page, first.url + DICE)
            dice = page.locator(".efviz-explorer").nth(1)
            for button in ("Loaded die", "Roll afresh"):
                with picture_changes(dice):
                    dice.get_by_role("button", name=button).click()
            link, picture = shared_link(dice), pixels(dice)
            dice.get_by_role("button", name="Copy link").click()
            expect(dice.get_by_text("Copied. It works only on this machine.")).to_be_visible()
            assert page.evaluate("navigator.clipboard.readText()") == link
            with page.expect_download() as saving:
                dice.get_by_role("button", name="Save SVG").click()
            assert "<svg" in saving.value.path().read_text()
        expect(dice.get_by_role("link", name="Reopen this view")).to_have_attribute("href", link)

        open_dashboard(page, link.replace(first.url, server.url))
        expect(dice).to_be_in_viewport()
        expect(dice.locator("figcaption")).to_contain_text("30 imaginary")
        assert pixels(dice) == picture


def test_a_killed_kernel_is_noticed_at_the_next_touch(page, server):
    open_dashboard(page, server.url + DICE)
    kernels_of(server)[-1].kill()
    dice = page.locator(".efviz-explorer").first
    dice.get_by_role("button", name="Roll once").click()
    expect(dice.get_by_role("link", name="Reopen this view")).to_be_visible()


def test_a_damaged_link_opens_the_usual_view_and_stays_text(page, server):
    # The state is {"<img src=x>": 1}.
    open_dashboard(page, f"{server.url}{DICE}?view=1.dice.eyI8aW1nIHNyYz14PiI6IDF9")
    dice = page.locator(".efviz-explorer").first
    expect(dice.locator(".efviz-note")).to_contain_text("There is no setting '<img src=x>'")
    expect(dice.locator("figcaption")).to_contain_text("20 real rolls and 6 imaginary")


def test_on_binder_a_link_holds_the_launch_address(page, course, monkeypatch):
    monkeypatch.setenv("BINDER_LAUNCH_HOST", "https://mybinder.org/")
    monkeypatch.setenv("BINDER_PERSISTENT_REQUEST", "v2/gh/ada/course/abc123")
    with serving("--lessons", course, "--token=secret") as binder:
        open_dashboard(page, f"{binder.url}{DICE}?token=secret")
        link = shared_link(page.locator(".efviz-explorer").first)
        expect(page.get_by_text("Binder forgets").first).to_be_visible()
        page.goto("about:blank")
    assert link.startswith("https://mybinder.org/v2/gh/ada/course/abc123?urlpath=")
    assert parse_qs(urlsplit(link).query)["urlpath"][0].startswith(f"{DICE[1:]}?view=1.dice.")
    assert "secret" not in link


def test_homework_survives_a_reload_travels_as_a_file_and_is_marked(
    browser, page, server, course, tmp_path, capsys
):
    open_dashboard(page, server.url + DICE)
    challenge, predict, by_hand = page.locator("div.efviz-question:has(form)").all()
    errors = page.locator(".efviz-explorer").nth(3)
    with picture_changes(errors):
        errors.get_by_role("button", name="Wrong prior").click()
    predict.get_by_label("It stays where it is.").check()
    by_hand.get_by_label("Your answer").fill("0.3")
    for question in (challenge, predict, by_hand):
        question.get_by_role("button", name="Check").click()
        expect(question.locator(".efviz-feedback")).not_to_be_empty()

    open_dashboard(page, server.url + DICE)
    expect(challenge.locator(".efviz-feedback")).to_contain_text("has probability 0.50")
    expect(predict.get_by_label("It stays where it is.")).to_be_checked()
    by_hand.get_by_text("Save or load").click()
    by_hand.get_by_label("Your name").fill("=Zoë")
    with page.expect_download() as saving:
        by_hand.get_by_role("button", name="Save file").click()
    saving.value.save_as(mine := tmp_path / saving.value.suggested_filename)

    (broken := tmp_path / "broken.json").write_bytes(mine.read_bytes()[:40])
    with new_page(browser) as elsewhere:
        open_dashboard(elsewhere, server.url + DICE)
        panel = elsewhere.locator(".efviz-answers").first
        panel.locator("input[type=file]").set_input_files(broken)
        expect(panel.locator("[role=status]")).to_contain_text("broken.json was not loaded")
        panel.locator("input[type=file]").set_input_files(mine)
        expect(elsewhere.locator(".efviz-feedback[data-correct=true]")).to_have_count(2)

    sheet = json.loads(mine.read_text())
    for number in range(79):
        answers = {"dice-by-hand": {"answer": str(number / 100), "correct": True}}
        other = sheet | {"name": f"Student {number}", "answers": answers}
        (tmp_path / f"{number}.json").write_text(json.dumps(other))
    assert main(["collect", str(tmp_path), "--lessons", str(course)]) == 0
    assert "left out broken.json" in capsys.readouterr().err
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as table:
        rows = {row["name"]: row for row in csv.DictReader(table)}
    assert len(rows) == 80
    assert [*rows["'=Zoë"].values()][2:7] == ["2", "0", "1", "1", ""]
    assert [name for name in rows if rows[name]["dice-by-hand"] == "1"] == ["'=Zoë", "Student 30"]
