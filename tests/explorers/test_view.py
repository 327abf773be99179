import pytest

from efviz import EfvizError, explore
from tests.explorers.views import click, control, label_faults, opened, press, send


def play_for(view, seconds):
    for tick in range(round(20 * seconds) + 1):
        send(view, kind="tick", seconds=1 + tick / 20, still=False)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("3 -1 2 1 4 4", "cannot be negative"),
        ("", "needs 6 numbers, got 0"),
        ("1 2 3", "needs 6 numbers, got 3"),
        ("1.5 1 1 1 1 1", "whole numbers"),
        ("<b>a</b> 1 1 1 1 1", "“<b>a</b>” is not a number"),
    ],
)
def test_bad_counts_are_explained_and_nothing_is_lost(typed, cause):
    view = opened("dice", m0=30)
    before = view.state, view._figure.frame
    control(view, "counts").value = typed
    assert cause in view._figure.notes["counts"]
    assert (view.state, view._figure.frame) == before
    control(view, "m0").value = 10
    assert (view.state.m0, control(view, "counts").value) == (10, typed)
    control(view, "counts").value = "1 1 1 1 1 1"
    assert not view._figure.notes


def test_no_rolls_and_no_prior_is_refused_until_either_changes():
    view = opened("dice", counts=(0,) * 6)
    control(view, "m0").value = 0
    assert "m₀" in view._figure.notes["m0"]
    assert (view.state.m0, control(view, "m0").value) == (6, 0)
    control(view, "counts").value = "1 0 0 0 0 0"
    assert (view.state.m0, view._figure.notes) == (0, {})


def test_too_few_samples_are_explained():
    view = opened("precision-lasso", m=3, penalty=0.3)
    assert "S has no inverse" in view._figure.caption
    control(view, "penalty").value = 0
    assert "Raise the penalty" in view._figure.notes["penalty"]


def test_unknown_names_list_the_known_ones():
    with pytest.raises(EfvizError, match=r"no explorer 'dyce'.*'dice'"):
        explore("dyce")
    with pytest.raises(EfvizError, match=r"no setting 'm'.*'m0'"):
        explore("dice", m=3)
    with pytest.raises(EfvizError, match="takes no data"):
        explore("dice", 6)


def test_a_value_between_stops_is_kept_and_reset_returns_to_it():
    view = opened("dice", m0=6.125)
    press(view, "Stubborn prior")
    press(view, "Reset")
    assert view.state.m0 == control(view, "m0").value == 6.125


def test_a_slider_does_not_redraw_the_sample():
    view = opened("dice", rolls=50)
    counts = view.state.counts
    control(view, "m0").value = 100
    assert view.state.counts == counts
    press(view, "Roll once")
    assert sorted(a - b for a, b in zip(view.state.counts, counts, strict=True)) == [0] * 5 + [1]


def test_the_player_plays_pauses_steps_back_and_stops_at_the_end():
    view = opened("messages")
    press(view, "Play")
    play_for(view, 2.5)
    press(view, "Pause")
    assert (view.state.step, view._figure.ticking) == (2, False)
    press(view, "◂ Back")
    assert view.state.step == 1
    press(view, "Play")
    play_for(view, 9)
    assert (view.state.step, view._figure.ticking) == (6, False)


def test_quick_clicks_by_hand_lose_no_message():
    view = opened("messages", schedule="hand")
    for name in ("Message from 1 to 2", "Message from 2 to 3", "Message from 3 to 4"):
        click(view, name)
    play_for(view, 2)
    assert (view.state.sent, view.state.step) == (((0, 1), (1, 2), (2, 3)), 3)


def test_the_check_for_clean_pictures_sees_faults():
    view = opened("dice")
    view._explorer.idle.show([(0.1, 1.06), (1.2, 0.5)], ["on the title", "outside"])
    assert label_faults(view) == [
        "'outside' is cut off",
        "'Die to roll (drag)' overlaps 'on the title'",
    ]


def test_two_views_share_no_state():
    first, second = opened("precision"), opened("precision")
    click(first, "Edge 1–5")
    assert (0, 4) in first.state.edges
    assert (0, 4) not in second.state.edges
