"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import EfvizError, exercise, explore
from efviz.explorers.duality._classes import SLOPE
from efviz.explorers.duality._points import MAX_POINTS
from efviz.explorers.duality.conditional_regression import GRID, THREE, WAVE
from tests.explorers.views import click, opened, press, result_of, send


def test_boosting_goes_on_after_its_last_mistake():
    votes = result_of("conditional-boosting")
    assert votes[1].mistakes > 0 == votes[10].mistakes
    assert np.all(np.diff([vote.loss for vote in votes]) < 0)
    assert np.abs(votes[20].weights - votes[21].weights).max() > 0.01
    assert all(vote.loss >= vote.mistakes / len(SLOPE) for vote in votes)
    assert result_of("conditional-boosting", "Island")[-1].mistakes == 0
    assert result_of("conditional-boosting", "One wrong label")[5].weights.argmax() == len(SLOPE)


@pytest.mark.parametrize("preset", [None, "Far apart", "Narrow kernel"])
def test_the_kernel_is_the_correlation(preset):
    process = result_of("conditional-kernel", preset)
    alike = process.kernel[process.other]
    assert np.corrcoef(process.pairs.T)[0, 1] == pytest.approx(alike, abs=0.1)
    assert (alike < 0.05) == bool(preset)


def test_the_ball_lets_a_wrong_label_go():
    rivals = result_of("conditional-classifier", "One wrong label")
    assert np.flatnonzero(rivals.chances < 0.5).tolist() == [len(SLOPE)]
    assert rivals.vote.mistakes == 0
    timid = result_of("conditional-classifier", "One wrong label", sigma=0.1)
    by_heart = result_of("conditional-classifier", "Learn by heart")
    radii = [each.process.dual.epsilon for each in (by_heart, rivals, timid)]
    assert radii == sorted(radii)
    assert timid.chances == pytest.approx(0.5, abs=0.02)
    assert by_heart.chances.min() > 0.98


def test_the_vote_is_redrawn_whenever_the_points_change():
    view = opened("conditional-classifier")
    opening = view._figure.frame
    for button in ("Checkerboard", "Clear"):
        press(view, button)
        assert (
            view._figure.frame == opened("conditional-classifier", **vars(view.state))._figure.frame
        )
        press(view, "Reset")
        assert view._figure.frame == opening


def test_stumps_cannot_start_on_the_checkerboard():
    rivals = result_of("conditional-classifier", "Checkerboard")
    assert (rivals.vote.rounds, rivals.vote.converged) == ((), True)
    assert rivals.chances.min() > 0.7


def test_the_band_ignores_y():
    on, off = (result_of("conditional-regression", points=(*WAVE, (0.3, y))) for y in (0, -2))
    assert on.deviation == pytest.approx(off.deviation)
    pinched = result_of("conditional-regression", "Trust every point")
    x, y = np.transpose(WAVE)
    assert np.interp(x, GRID, pinched.mean) == pytest.approx(y, abs=0.01)
    cliff = result_of("conditional-regression", "Cliff")
    assert 1 - np.interp(0.1, GRID, cliff.mean) > 10 * np.interp(0.1, GRID, cliff.deviation)


def test_bumps_add_up_and_grow_between_near_points_that_disagree():
    three = result_of("conditional-regression", "Three bumps")
    assert np.abs(three.bumps).max() < 2
    assert abs(three.mean[-1]) < 0.05
    crowded = result_of("conditional-regression", points=(*THREE, (1.3, 0)))
    assert np.abs(crowded.bumps).max() > 3 * np.abs(three.bumps).max()


def test_the_crf_uses_its_neighbours_when_they_help():
    alone, linked = result_of("conditional-chain")
    assert linked.ones[2] < 0.5 < alone.ones[2]
    assert linked.accuracy > alone.accuracy + 0.05
    assert result_of("conditional-chain", flip=0.02)[1].ones[2] > 0.5
    alone, linked = result_of("conditional-chain", "No pattern")
    assert abs(linked.model.theta[1]) < 0.35
    assert np.array_equal(linked.ones > 0.5, alone.ones > 0.5)
    assert result_of("conditional-chain", "Alternating")[1].model.theta[1] < -1


def test_a_click_flips_a_reading_and_two_ones_are_just_believed():
    view = opened("conditional-chain")
    click(view, "Flip reading 2, CRF")
    assert view.state.readings == "011000111011"
    assert view._result[1].ones[1:3] == pytest.approx(0.62, abs=0.1)


def test_a_shaky_click_adds_one_point_and_the_keys_move_it():
    view, name = opened("conditional-regression"), "Add or erase points"
    for x in (0.55, 0.552, 0.548):
        send(view, kind="drag", name=name, x=x, y=0.3)
    *old, (x, y) = view.state.points
    assert tuple(old) == WAVE
    send(view, kind="nudge", name=name, x=1, y=0)
    assert view.state.points[len(WAVE) :] == (pytest.approx((x + 0.1, y)),)
    view._set_from_control("brush", "erase")
    send(view, kind="drag", name=name, x=0.56, y=0.3)
    assert view.state.points == WAVE
    press(view, "Clear")
    assert "prior" in view._figure.caption


@pytest.mark.parametrize("points", [[(0, 0, 1)] * (MAX_POINTS + 1), [(9, 0, 1)], [(0, 0, 2)], [1]])
def test_bad_points_are_refused(points):
    with pytest.raises(EfvizError):
        explore("conditional-classifier", points=points)


@pytest.mark.parametrize(("factor", "feedback"), [(-1, "Check the sign"), (2, "left out the ½")])
def test_the_task_names_each_mistake(factor, feedback):
    def attempt(weights, labels, guesses):
        right = labels * guesses
        moved = weights * np.exp(-factor * np.arctanh(weights @ right) * right)
        return moved / moved.sum()

    assert feedback in exercise("conditional-write-round").check(attempt).feedback
