import base64
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from efviz import EfvizError
from efviz.explorers import links, open_views
from tests.explorers.views import control, opened, send


@pytest.fixture(autouse=True)
def new_page(monkeypatch):
    monkeypatch.setattr(open_views, "_in_order", type(open_views._in_order)(list))


def code_for(fields, name="dice", version=1):
    return f"{version}.{name}.{base64.urlsafe_b64encode(json.dumps(fields).encode()).decode()}"


def test_a_link_goes_to_the_view_that_it_names():
    other, first, second = opened("precision"), opened("dice"), opened("dice", m0=0)
    send(other, kind="open", code=code_for({"m0": 50, "rolls": 9, "seed": 3}), place=1)
    assert (first.state.m0, second.state.m0, second.state.seed) == (6, 50, 3)
    assert [view._figure.linked for view in (other, first, second)] == [False, False, True]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "damaged"),
        (code_for({"m0": 50})[:-5], "damaged"),
        (code_for([1]), "damaged"),
        ("1.dice." + "W1tb" * 4000, "damaged"),
        (code_for({"m0": 50}, version=2), "newer version"),
        (code_for({"m0": 1e9}), "runs from 0 to 1000"),
        (code_for({"m0": 0, "counts": [0] * 6}), "m₀"),
        (code_for({"<script>": 1}), "no setting '<script>'"),
        (code_for({}, name="messages"), "not on this page"),
    ],
)
def test_a_bad_link_leaves_the_usual_view_with_a_note(code, cause):
    view = opened("dice")
    before = view.state
    send(view, kind="open", code=code, place=0)
    assert view.state == before
    assert cause in view._figure.notes[""]
    control(view, "m0").value = 10
    assert not view._figure.notes


@given(st.text() | st.binary().map(lambda raw: f"1.dice.{base64.urlsafe_b64encode(raw).decode()}"))
def test_any_text_is_read_or_refused(code):
    try:
        assert isinstance(links.decode(code)[1], dict)
    except EfvizError as refusal:
        assert str(refusal).startswith("This link")  # noqa: PT017


def test_saving_a_picture_leaves_the_live_one_working(monkeypatch):
    view, files = opened("dice"), {}
    monkeypatch.setattr(view._figure, "download", lambda name, data, _: files.update({name: data}))
    send(view, kind="save", format="svg")
    send(view, kind="save", format="png")
    assert ElementTree.fromstring(files["dice.svg"]).tag.endswith("svg")
    assert files["dice.png"].startswith(b"\x89PNG")
    before = view._figure.frame
    control(view, "m0").value = 100
    assert view._figure.frame != before
