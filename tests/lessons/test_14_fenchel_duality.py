"""The claims in the lesson's prose."""

import numpy as np
import pytest
from scipy.stats import entropy

from efviz import exercise
from efviz.explorers.duality.fenchel_gap import THETAS, dual_curve, problem
from efviz.explorers.duality.fenchel_line import AXIS, FUNCTIONS
from efviz.explorers.duality.fenchel_twice import SLOPES
from tests.explorers.views import opened, result_of


def test_the_parabola_is_its_own_conjugate():
    support = result_of("fenchel-line")
    assert support.conjugate == pytest.approx(support.f)


def test_no_falling_line_fits_under_the_exponential():
    assert result_of("fenchel-line", "Exponential", slope=-0.05).value == np.inf


@pytest.mark.parametrize("slope", [-1, -0.3, 0.5, 1])
def test_a_corner_is_a_straight_piece_of_the_conjugate(slope):
    support = result_of("fenchel-line", "A corner", slope=slope)
    assert (support.touch, support.value) == (0, 0)


def test_the_coins_conjugate_is_minus_its_entropy():
    assert result_of("fenchel-line", "A coin").value == pytest.approx(-entropy([0.8, 0.2]))


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_line_of_a_tilted_function_supports_it_at_the_marked_point(function):
    support = result_of("fenchel-line", function=function, tilt=0.5, slope=1.1)
    room = support.f - (1.1 * AXIS - support.value)
    assert room.min() == pytest.approx(0, abs=1e-4)
    assert AXIS[room.argmin()] == pytest.approx(support.touch, abs=0.01)


def test_walls_turn_into_a_norm():
    assert result_of("fenchel-line", "Linear on a ball").conjugate == pytest.approx(abs(AXIS - 0.5))


def test_conjugating_twice_loses_the_dent_and_nothing_else():
    dented, convex = result_of("fenchel-twice"), result_of("fenchel-twice", "Convex")
    assert convex.twice == pytest.approx(convex.f)
    assert (dented.f - dented.twice).min() > -1e-12
    assert np.diff(dented.twice, 2).min() > -1e-12
    # The flat bridge lies at the least value of x²/2 + 2 exp(−x²).
    assert dented.twice.min() == pytest.approx(np.log(4) / 2 + 0.5, abs=1e-3)
    assert SLOPES[1:-1][np.diff(dented.once, 2).argmax()] == pytest.approx(0)


def test_the_best_theta_suggests_the_best_x():
    bounds = result_of("fenchel-gap", "No gap")
    assert bounds.feasible
    assert bounds.primal == bounds.dual == (2 - 0.5) ** 2 / 4
    assert list(bounds.suggested) == [0.75, 0.75]


def test_a_wider_ball_pulls_the_peak_into_the_fold():
    peaks = [THETAS[dual_curve(epsilon).argmax()] for epsilon in (0, 1, 2.3)]
    assert peaks == pytest.approx([1, 0.5, 0])
    assert dual_curve(1) == pytest.approx([problem(1).dual(theta) for theta in THETAS])


@pytest.mark.parametrize("function", ["steep", "jump"])
@pytest.mark.parametrize("epsilon", [0.52, 0.8, 1.7])
def test_the_values_meet_when_the_ball_reaches_inside(function, epsilon):
    values = result_of("fenchel-condition", function=function, epsilon=epsilon)
    assert values.curve.max() == pytest.approx(values.primal, abs=1e-4)


def test_a_touching_ball_leaves_the_dual_unattained_or_short():
    steep, jump = (result_of("fenchel-condition", p) for p in ("Just touching", "A real gap"))
    assert steep.primal - 0.01 < steep.curve[0] == steep.curve.max() < steep.primal
    assert (jump.primal, jump.curve.max()) == (1, 0)


def test_a_missing_ball_lets_the_dual_rise_without_end():
    values = result_of("fenchel-condition", "Missing")
    assert values.primal == np.inf
    assert np.diff(values.curve).max() < -0.005


def test_the_caption_says_when_the_bump_ends_convexity():
    assert "is convex" in opened("fenchel-twice", bump=0.5)._figure.caption
    assert "not convex" in opened("fenchel-twice", bump=0.55)._figure.caption


@pytest.mark.parametrize(
    ("norm", "feedback"),
    [
        (lambda theta: 0, "for ε = 0"),
        (np.linalg.norm, "round ball"),
        (lambda theta: abs(theta).max(), "box's own norm"),
        (lambda theta: -abs(theta).sum(), "three signs"),
    ],
)
def test_the_task_names_each_mistake(norm, feedback):
    def attempt(theta, A, b, epsilon):
        return b @ theta - np.sum((theta @ A) ** 2) / 2 - epsilon * norm(theta)

    assert feedback in exercise("fenchel-floor").check(attempt).feedback
