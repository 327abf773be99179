"""The claims in the lesson's prose."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from efviz import exercise
from efviz.estimation import mle
from efviz.estimation.experiments import fit_histogram
from efviz.explorers.estimation.mle_counts import SEEN, SHARES, WINDOW
from efviz.explorers.estimation.mle_newton import PROBLEMS
from efviz.families import Gamma
from tests.explorers.views import opened, result_of


def test_the_slider_can_find_the_tangent_unless_there_is_none():
    assert "found the MLE" in opened("mle-tangent", theta=1.1)._figure.caption
    assert result_of("mle-tangent", "Loaded die").best == pytest.approx(0.371, abs=5e-4)
    assert result_of("mle-tangent", "Nothing but zeros").best is None


@pytest.mark.parametrize("m", [3, 10, 300])
def test_the_decay_rate_is_too_large_by_m_over_m_minus_one(m):
    decay = result_of("mle-decay", m=m)
    assert decay.rate == pytest.approx(1 / decay.lifetimes.mean())
    assert decay.repeats.mean() == pytest.approx(m / (m - 1), rel=0.01)


def test_one_number_fits_the_real_counts_but_only_in_the_right_family():
    wrong = result_of("mle-counts", "Wrong measure")
    right = result_of("mle-counts", "Wrong measure", family="poisson")
    assert np.abs(right.p - SHARES).max() < 0.011
    assert right.variance == pytest.approx(SHARES @ (WINDOW.x - SEEN.mu) ** 2, rel=0.05)
    assert_allclose(wrong.p, stats.geom.pmf(WINDOW.x + 1, 1 / 4.87))
    assert np.abs(wrong.p - SHARES).max() > 0.15


def test_newton_doubles_the_correct_digits_at_the_end():
    digits = [-np.log10(np.linalg.norm(step.gradient)) for step in result_of("mle-newton")]
    assert 1.6 < digits[-2] / digits[-3] < 2.4


def test_the_overshoot_would_leave_the_domain_and_halving_then_stops():
    start, first, *rest = result_of("mle-newton", "Overshoot")
    full = start.point + (first.point - start.point) / first.length
    assert Gamma().log_partition_or_infinity(full) == np.inf
    assert {step.length for step in rest} == {1}


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_path_ends_at_the_cross_within_the_axis(name):
    problem = PROBLEMS[name]
    for first, second in itertools.product(problem.starts.across, problem.starts.up):
        path = result_of("mle-newton", family=name, theta1=first, theta2=second)
        assert_allclose(path[-1].point, mle(problem.family, problem.data).theta, atol=1e-7)
        assert len(path) <= 21


@pytest.mark.parametrize("pattern", ["clumps", "outlier", "even"])
def test_twins_share_their_normal_fit_but_not_their_gamma_fit(pattern):
    yours, twin = result_of("mle-twins", pattern=pattern).fits
    assert_allclose(yours.theta, twin.theta)
    yours, twin = result_of("mle-twins", pattern=pattern, family="gamma").fits
    assert abs(yours.theta[0] - twin.theta[0]) > 0.01


def test_a_histogram_fit_is_numpys():
    x = np.random.default_rng(0).random(40)
    assert_allclose(fit_histogram(x, 7).heights, np.histogram(x, 7, (0, 1), density=True)[0])


def test_the_chance_of_being_ruled_out_is_that_of_fresh_draws():
    spikes, fresh = result_of("mle-spikes", bins=100), stats.beta(3, 5).rvs(40_000, random_state=0)
    simulated = np.mean(spikes.fit.heights[(100 * fresh).astype(int)] == 0)
    assert spikes.ruled_out == pytest.approx(simulated, abs=0.01)


def test_spikes_beat_the_truth_and_rule_out_most_new_data():
    spikes = result_of("mle-spikes", "Spikes")
    assert spikes.fit.score > spikes.experiment.true_score + 2
    assert spikes.ruled_out > 0.8
    assert 0.1 < result_of("mle-spikes", "More data", bins=1000).ruled_out < spikes.ruled_out


def test_the_questions_two_data_sets_have_the_same_fit():
    assert_allclose(mle(Gamma(), [1, 6, 6]).theta, mle(Gamma(), [2, 2, 9]).theta)


def full_step(family, mu, theta):
    return np.linalg.solve(family.covariance(theta), mu - family.mean(theta))


def kept_inside(family, mu, theta):
    step = full_step(family, mu, theta)
    while family.log_partition_or_infinity(theta + step) == np.inf:
        step /= 2
    return theta + step


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda family, mu, theta: theta - full_step(family, mu, theta), "uphill"),
        (lambda family, mu, theta: theta + mu - family.mean(theta), "Solve"),
        (lambda family, mu, theta: theta + full_step(family, mu, theta), "leave the domain"),
        (lambda family, mu, theta: theta + full_step(family, mu, theta) / 16, "more often"),
        (kept_inside, "raises the misfit"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("mle-newton-step").check(attempt).feedback
