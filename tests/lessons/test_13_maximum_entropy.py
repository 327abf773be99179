"""The claims in the lesson's prose."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import entropy

from efviz import exercise
from efviz.duality import maxent
from efviz.explorers.duality.maxent_die import RIVALS
from efviz.explorers.duality.maxent_moments import X, sample
from tests.explorers.views import result_of


def test_each_bar_is_the_same_multiple_of_the_one_before():
    dice = result_of("maxent-die")
    assert dice.best[1:] / dice.best[:-1] == pytest.approx(np.exp(dice.theta))


@pytest.mark.parametrize("rival", RIVALS)
def test_a_rival_has_the_same_mean_and_no_more_entropy(rival):
    for mean in (1.2, 3.5, 4.5, 6):
        dice = result_of("maxent-die", rival=rival, mean=mean)
        assert dice.rival @ np.arange(1, 7) == pytest.approx(mean)
        assert entropy(dice.rival) <= entropy(dice.best) + 1e-12


def test_theta_is_zero_for_a_fair_mean_and_infinite_at_six():
    assert result_of("maxent-die", "Mean 3.5").theta == pytest.approx(0)
    assert result_of("maxent-die", "Mean 6").theta == np.inf


def test_every_loss_is_a_ceiling_on_every_entropy():
    for place, theta in product(np.linspace(0, 1, 11), np.linspace(-3, 3, 13)):
        sides = result_of("maxent-triangle", place=place, theta=theta)
        assert sides.primal < sides.dual


def test_they_meet_at_the_die_with_the_most_entropy():
    sides = result_of("maxent-triangle", "They meet")
    assert sides.dual - sides.primal < 1e-4
    assert sides.p == pytest.approx(maxent([1, 2, 3], sides.mean).p, abs=0.005)


def test_other_counts_with_the_same_mean_change_nothing():
    before, after = result_of("maxent-triangle"), result_of("maxent-triangle", counts=(1, 5, 4))
    assert (before.primal, before.dual) == (after.primal, after.dual)


def test_with_only_threes_the_loss_falls_for_ever():
    losses = [result_of("maxent-triangle", "Only threes", theta=t).dual for t in (0, 1, 2, 3)]
    assert (np.diff(losses) < 0).all()
    assert losses[-1] > 0


@pytest.mark.parametrize("moments", [{}, {"second": True}, {"log": True}])
def test_the_named_familys_mle_lies_on_the_fit(moments):
    fit = result_of("maxent-moments", **moments)
    assert fit.density == pytest.approx(fit.named, abs=0.003)


def test_two_moments_peak_between_two_humps_and_four_find_them():
    two, four = (result_of("maxent-moments", "Two humps", higher=h).density for h in (False, True))
    assert np.mean(np.abs(sample("humps") - X[two.argmax()]) < 0.25) < 0.02
    assert four[two.argmax()] < four.max() / 4


def test_on_the_edge_only_its_two_ends_have_mass():
    outcome = result_of("maxent-feasible", "On the edge")
    assert list(np.flatnonzero(outcome.p)) == [2, 3]
    assert np.isinf(outcome.fit.theta).any()


def test_out_of_reach_the_slack_is_the_distance_to_the_nearest_edge():
    outcome = result_of("maxent-feasible", "Out of reach")
    assert outcome.fit is None
    assert outcome.smallest_epsilon == pytest.approx((1.5 * 0.9 - 0.3 - 0.5) / np.hypot(1.5, 1))


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda values, mean: np.exp(0.37 * values), "no distribution"),
        (lambda values, mean: np.ones_like(values) / len(values), "has the mean 3.5"),
        (lambda values, mean: maxent(values, mean, divergence="burg").p, "more entropy"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("maxent-solve-the-dual").check(attempt).feedback
