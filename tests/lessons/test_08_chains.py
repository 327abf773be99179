"""The claims in the lesson's prose."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp

from efviz import EfvizError, exercise
from efviz.explorers.graphical.chains_learning import PAIRS, WEATHER
from efviz.inference import chain_learning
from tests.explorers.views import click, opened, outcome, result_of


def test_the_trellis_adds_up_all_32_paths_in_every_column():
    state, sums = outcome("chains-trellis")
    paths = np.array(list(itertools.product((0, 1), repeat=5)))
    stays, matches = (np.diff(paths) == 0).sum(axis=1), (paths == state.readings).sum(axis=1)
    weights = state.stay**stays * state.match**matches
    assert_allclose((sums.alpha * sums.beta).sum(axis=1), weights.sum())
    assert_allclose(sums.alpha[:, 1] * sums.beta[:, 1], weights @ paths)
    assert_allclose(result_of("chains-trellis", "Count the paths").alpha[:, 0], [1, 2, 4, 8, 16])


@pytest.mark.parametrize("step", [1, 2, 3, 4, 6, 7, 8, 9])
def test_each_sum_under_the_trellis_is_true(step):
    for _, working, result in opened("chains-trellis", step=step)._figure.table[1:]:
        a, b, c, d = map(int, working.split()[::2])
        assert result == f"= {a * b + c * d}"


def test_a_reading_changes_alpha_from_its_time_and_beta_before_it():
    view = opened("chains-trellis")
    before = view._result
    click(view, "Reading 3")
    changed = [~np.isclose(getattr(view._result, s), getattr(before, s)) for s in ("alpha", "beta")]
    assert [each.any(axis=1).tolist() for each in changed] == [
        [False, False, True, True, True],
        [True, True, False, False, False],
    ]


def test_the_costs():
    assert "31 seconds" in opened("chains-cost")._figure.caption
    costs = result_of("chains-cost")
    assert costs.passes[60 - 2] / costs.passes[30 - 2] == pytest.approx(2, abs=0.05)
    assert costs.listing[100 - 2] / costs.listing[90 - 2] == pytest.approx(1000, rel=0.15)
    assert 2 ** (5 * 60) > 10**82


def test_the_detective_tells_apart_what_the_guard_cannot():
    door = result_of("chains-smoothing")
    assert door.log_partition == pytest.approx(-6.594, abs=5e-4)
    assert (door.so_far[6], door.in_hindsight[6]) == pytest.approx((0.42, 0.82), abs=5e-3)
    assert door.in_hindsight[3] < door.so_far[3] < 0.5
    assert door.so_far[-1] == pytest.approx(door.in_hindsight[-1])
    assert result_of("chains-smoothing", "A second witness").in_hindsight[3:5].min() > 0.5
    assert_allclose(np.abs(result_of("chains-smoothing", "No memory").in_hindsight - 0.5), 0.3)
    assert np.ptp(result_of("chains-smoothing", "Stuck door").in_hindsight) < 1e-12
    with pytest.raises(EfvizError, match="never moves"):
        result_of("chains-smoothing", stay=1, right=1)


def test_rescaling_loses_a_state_unless_the_door_can_move():
    stuck = result_of("chains-underflow")
    assert 10 ** stuck.rescaled.true[-1, 1] == pytest.approx(0.9)
    assert (stuck.plain.chance_of_open(-1), stuck.rescaled.chance_of_open(-1)) == ("0 / 0", "0.00")
    assert np.argmin(stuck.rescaled.floats[:, 1] > 0) + 1 == 340
    free = result_of("chains-underflow", "A door that can move").rescaled
    assert_allclose(free.floats, 10**free.true)


def test_forward_backward_supplies_the_slope_of_g():
    step = result_of("chains-learning").steps[5]
    weeks = np.array(list(itertools.product(range(3), repeat=7)))
    counts = np.eye(9)[3 * weeks[:, :-1] + weeks[:, 1:]].sum(axis=1)
    scores = counts @ step.theta.ravel()
    assert_allclose(step.expected.ravel(), np.exp(scores - logsumexp(scores)) @ counts)
    assert chain_learning.log_partition_and_slope(step.theta, 7)[0] == pytest.approx(
        logsumexp(scores)
    )


def test_without_a_prior_the_unseen_pair_runs_away():
    fit, unseen = result_of("chains-learning"), PAIRS.index("SR")
    assert (np.flatnonzero(fit.mu == 0).tolist(), WEATHER[0, 2]) == ([unseen], 0.03)
    assert np.abs(fit.steps[-1].expected - fit.mu).max() / 6 < 1e-3
    assert (np.diff([step.theta.flat[unseen] for step in fit.steps]) < 0).all()
    *_, end = chain_learning.learning_steps(fit.mu, 7)
    assert end.theta.flat[unseen] < -12


def test_a_prior_leaves_a_gap_that_data_closes():
    gaps = []
    for changes in ({"sigma": 0.3}, {}, {"m": 500}):
        state, fit = outcome("chains-learning", "With a prior", **changes)
        end = fit.steps[-1]
        assert_allclose(fit.mu - end.expected, end.theta / (state.m * state.sigma**2), atol=1e-4)
        gaps.append(np.abs(fit.mu - end.expected).max())
    assert gaps[0] > gaps[1] > 20 * gaps[2]


def test_the_weather_follows_its_table():
    counts = chain_learning.mean_pair_counts(chain_learning.draw_sequences(WEATHER, 9000, 7, 0), 3)
    assert_allclose(counts / counts.sum(axis=1, keepdims=True), WEATHER, atol=0.015)


def test_the_sum_by_hand():
    assert exercise("chains-by-hand").check("75/138")


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda a, M: logsumexp(a + M, axis=1), "the columns"),
        (lambda a, M: np.exp(a) @ np.exp(M), "its logarithm"),
        (lambda a, M: np.log(np.exp(a) @ np.exp(M)), "near −2000"),
        (lambda a, M: a.max() + np.log(np.exp(a - a.max()) @ np.exp(M)), "each column"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("chains-write-step").check(attempt).feedback
