"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import exercise
from efviz.explorers.estimation.dice_error import SIZES
from tests.explorers.views import opened, result_of


def test_the_map_is_halfway_when_the_prior_is_as_strong_as_the_data():
    estimates = result_of("dice", m0=20)
    assert estimates.map == pytest.approx((estimates.mle + 1 / 6) / 2)


def test_the_weakest_prior_removes_the_zeros():
    assert result_of("dice", "Five rolls").map.min() == 0
    assert result_of("dice", "Five rolls", m0=0.1).map.min() > 0


def test_no_normal_prior_gives_laplaces_rule():
    conjugate, normal = result_of("dice-priors")
    assert np.abs(normal.along - conjugate.here).max(axis=1).min() > 0.003


def test_a_slightly_wrong_prior_lowers_the_error():
    errors = result_of("dice-error")
    assert (errors.map.mean < errors.mle.mean)[SIZES <= 100].all()


def test_a_strong_wrong_prior_wins_on_a_handful_and_trails_for_hundreds():
    errors = result_of("dice-error", "Wrong prior")
    assert 3 < errors.break_even < 10
    assert (errors.map.mean > errors.mle.mean)[SIZES > 10].all()


def test_a_humble_wrong_prior_never_hurts():
    assert result_of("dice-error", "Wrong but humble").break_even == np.inf


def test_the_slip_in_the_table_is_found():
    caption = opened("dice-table", reveal=True)._figure.caption
    assert "face 1 the chance 0.25" in caption
    assert "= 0.154" in caption


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda counts: counts / counts.sum(), "you rule out face"),
        (lambda counts: (counts + 1) / counts.sum(), "sums to"),
        (lambda counts: (counts + 0.01) / (counts.sum() + 0.06), "Try another strength"),
        (lambda counts: counts / counts.sum() / 2 + 1 / 12, "outvote the prior"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("dice-beat-mle").check(attempt).feedback
