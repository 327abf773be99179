"""The claims in the lesson's prose."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from efviz import exercise
from efviz.explorers.estimation._lines import LINES
from efviz.families import Exponential
from efviz.families.cumulants import cumulants_from, derivatives, sample_moments
from tests.explorers.views import result_of


@pytest.mark.parametrize("family", LINES)
def test_many_samples_close_in_on_the_slope_and_the_curvature(family):
    reading = result_of("cumulants-tangent", family=family, m=10_000)
    assert reading.sample_mean == pytest.approx(reading.slope, rel=0.03)
    assert reading.sample_variance == pytest.approx(reading.curvature, rel=0.06)


def test_the_coin_bends_most_when_fair_and_the_loaded_die_is_nearly_straight():
    slopes, curvatures = derivatives(LINES["coin"].family, np.linspace(-2, 2, 9))[:2]
    assert np.all((slopes > 0) & (slopes < 1))
    assert curvatures.argmax() == 4
    assert round(result_of("cumulants-tangent", "Loaded die").slope) == 6


@pytest.mark.parametrize("family", ["coin", "die", "poisson"])
def test_the_gap_is_the_divergence_and_never_negative(family):
    for theta, eta in itertools.product([-2, 0.3, 2], repeat=2):
        gap = result_of("cumulants-gap", family=family, theta=theta, eta=eta)
        assert gap.height == pytest.approx(gap.divergence, abs=1e-12)
        assert gap.height >= 0


def test_the_gap_is_lopsided_and_nearby_it_is_a_parabola():
    assert result_of("cumulants-gap").height < result_of("cumulants-gap", theta=1.7, eta=0.2).height
    far, near = (result_of("cumulants-gap", "Close together", eta=eta).height for eta in (1.2, 1.1))
    assert near / far == pytest.approx(1 / 4, rel=0.05)
    assert near == pytest.approx(np.e * 0.1**2 / 2, rel=0.05)


def test_the_planes_show_what_the_prose_says():
    normal = result_of("cumulants-plane")
    assert normal.gradient[1] - normal.gradient[0] ** 2 == pytest.approx(normal.hessian[0, 0])
    assert result_of("cumulants-plane", "Centred").hessian[0, 1] == 0
    assert np.linalg.cond(result_of("cumulants-plane", "Gamma").hessian) > 30
    flat, moved = (
        result_of("cumulants-plane", "Flat direction", theta1=c, theta2=c) for c in (0, 2)
    )
    assert_allclose(np.linalg.eigvalsh(flat.hessian), [0, 0.5], atol=1e-15)
    assert_allclose(moved.gradient, flat.gradient)


def test_derivatives_are_the_cumulants_in_closed_form():
    assert_allclose(derivatives(LINES["poisson"].family, np.log(3)), 3, rtol=1e-8)
    assert_allclose(derivatives(Exponential(), 0.5), [-2, 4, -16, 96], rtol=1e-8)


def test_sample_cumulants_are_scipys():
    x = np.random.default_rng(0).gamma(2, size=50)
    _, variance, third, fourth = cumulants_from(sample_moments(x))
    assert_allclose(
        [third / variance**1.5, fourth / variance**2], [stats.skew(x), stats.kurtosis(x)]
    )


def test_the_third_derivative_follows_the_tail_and_the_fourth_is_no_moment():
    low, high = (result_of("cumulants-higher", theta=theta) for theta in (-0.5, 0.5))
    assert low.derivatives[2] > 0 > high.derivatives[2]
    assert low.moments[2] == pytest.approx(low.derivatives[2], rel=0.05)
    fair = result_of("cumulants-higher", "Fourth derivative")
    assert fair.derivatives[3] < 0 < fair.moments[3]
    assert cumulants_from(fair.moments)[3] == pytest.approx(fair.derivatives[3], rel=0.05)


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda g, t: ((g(t + 1e-4) - g(t - 1e-4)) / 1e-4, 1), "whole distance"),
        (lambda g, t: ((g(t + 1e-4) - g(t - 1e-4)) / 2e-4, 0), "second difference"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("cumulants-differences").check(attempt).feedback
