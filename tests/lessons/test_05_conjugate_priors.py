"""The claims in the lesson's prose."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from efviz import exercise
from efviz.estimation import ConjugatePrior, map_estimate
from efviz.estimation.urn import expected_values, urn_draws
from efviz.explorers.estimation._lines import LINES
from efviz.explorers.estimation.priors_objectives import THETAS
from efviz.explorers.estimation.priors_predict import RATES
from efviz.explorers.estimation.priors_stream import SOURCES
from efviz.families import Normal, Poisson
from tests.explorers.views import result_of


def test_the_beam_balances_at_five_and_two_narrow_bells_pool_to_a_wide_one():
    assert result_of("priors-pool").mean == pytest.approx([5])
    fit = map_estimate(Poisson(), [7] * 6, ConjugatePrior(m0=4, a=[2]))
    assert_allclose(result_of("priors-pool").thetas[2], fit.theta)
    thetas = result_of("priors-pool", "Two bells").thetas
    guess, seen, pooled = (Normal().parameters(theta)["variance"] for theta in thetas)
    assert pooled > 4 * max(guess, seen)


def test_each_marker_sits_at_the_lowest_point_of_a_convex_curve():
    for problem in result_of("priors-objectives"):
        assert THETAS[problem.objective.argmin(), 0] == pytest.approx(problem.best, abs=0.013)
        assert np.all(np.diff(problem.objective, 2) > 0)


def test_priors_rescue_no_flashes_and_fade_when_weak_or_outnumbered():
    plain, *others = result_of("priors-objectives", "No flashes")
    assert plain.best is None
    assert all(np.isfinite(problem.best) for problem in others)
    for problems in (
        result_of("priors-objectives", "Plenty of data"),
        result_of("priors-objectives", sigma=10, m0=0.1),
    ):
        assert np.ptp([problem.best for problem in problems]) < 0.05


@pytest.mark.parametrize("name", SOURCES)
def test_the_stream_follows_the_update_rule_and_ends_alike_in_either_order(name):
    stream, reverse = (
        result_of("priors-stream", "All forty", family=name, backwards=way) for way in (False, True)
    )
    moves = (stream.phi - stream.pooled[:-1]) / (3 + np.arange(1, 41))
    assert_allclose(np.diff(stream.pooled), moves, atol=1e-13)
    assert_allclose(stream.posterior.a, reverse.posterior.a)
    assert not np.allclose(stream.pooled, reverse.pooled)


@pytest.mark.parametrize("name", SOURCES)
def test_the_posterior_mean_of_the_slope_is_the_pooled_mean(name):
    source = SOURCES[name]
    theta = np.linspace(max(source.domain[0] + 1e-9, -15), min(source.domain[1] - 1, 25), 8001)
    density = source.beliefs.density(ConjugatePrior(m0=4, a=[source.a]), theta)
    slope = LINES[name].family.mean(theta[:, np.newaxis])[:, 0]
    assert_allclose(integrate.simpson([density, density * slope], x=theta), [1, source.a], 1e-7)


def test_a_stubborn_posterior_is_narrow_and_wrong():
    belief = result_of("priors-stream", "Stubborn").posterior
    rate = stats.gamma(belief.m0 * belief.a[0], scale=1 / belief.m0)
    assert rate.sf(4) < 1e-6


def test_the_two_peaks_are_different_coins():
    coin = result_of("priors-mode")
    assert (coin.mean, *coin.peaks_in_p) == pytest.approx((2 / 3, 3 / 4))
    theta = np.linspace(-30, 30, 60_001)
    assert theta[coin.density_of_theta(theta).argmax()] == pytest.approx(np.log(2), abs=1e-3)
    assert np.trapezoid(coin.density_of_theta(theta), theta) == pytest.approx(1)
    lucky, many = result_of("priors-mode", "Only heads"), result_of("priors-mode", "Many tosses")
    assert lucky.mean < lucky.peaks_in_p[0] == 1
    assert abs(many.mean - many.peaks_in_p[0]) < 0.02


@pytest.mark.parametrize(
    ("settings", "peaks"),
    [
        ({"heads": 0, "tails": 0}, ()),
        ({"heads": 0, "tails": 0, "m0": 1}, (0, 1)),
        ({"heads": 0, "tails": 2}, (0,)),
    ],
)
def test_a_density_of_p_may_be_flat_or_peak_at_its_ends(settings, peaks):
    assert result_of("priors-mode", **settings).peaks_in_p == peaks


def test_the_prediction_is_the_integral_and_the_peak_underrates_the_tail():
    forecast = result_of("priors-predict")
    average = stats.gamma(3, scale=1 / 2).expect(lambda rate: np.exp(-5 * rate))
    assert (forecast.at_peak, forecast.on_average) == pytest.approx((np.exp(-5), average))
    far, sure = result_of("priors-predict", "Far tail"), result_of("priors-predict", "Many atoms")
    assert far.on_average / far.at_peak == pytest.approx(100, rel=0.05)
    assert sure.on_average / sure.at_peak < 1.03


def test_long_lives_come_from_small_rates():
    far = result_of("priors-predict", "Far tail")
    assert_allclose(far.given_survival, far.density * np.exp(-10 * RATES.x) / far.on_average)
    assert RATES.x[far.given_survival.argmax()] < 0.2


@pytest.mark.parametrize(("m0", "faces"), [(1, None), (10, None), (6, 6), (10, 30)])
def test_simulated_urns_hold_the_expected_number_of_values(m0, faces):
    counts = [len({d.value for d in islice(urn_draws(m0, faces, s), 40)}) for s in range(400)]
    assert abs(np.mean(counts) - expected_values(m0, faces, 40)[-1]) < 3.5 * stats.sem(counts)


def test_a_few_values_take_nearly_everything():
    urn = result_of("priors-urn", "The rich get richer")
    assert np.sort(urn.counts)[-3:].sum() > 90
    assert urn.expected[-1] == pytest.approx(5.187, abs=1e-3)


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda count, mean, phi: (mean + phi) / 2, "only one"),
        (lambda count, mean, phi: mean + (phi - mean) / count, r"count + 1"),
        (lambda count, mean, phi: mean + phi / (count + 1), "we expect"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("priors-update").check(attempt).feedback
