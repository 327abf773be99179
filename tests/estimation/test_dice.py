import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from efviz import EfvizError
from efviz.estimation import ConjugatePrior, NormalPrior, Summary, map_estimate, mle, risk
from efviz.families import Multinomial
from tests.references import assert_matches, cases

DIE = Multinomial(6)
NO_ROLLS = Summary.from_counts([0] * 6)


@pytest.mark.parametrize("case", cases("dice"))
def test_map_matches_the_references(case):
    given = case["input"]
    prior = ConjugatePrior(m0=given["m0"]) if "m0" in given else NormalPrior(sigma=given["sigma"])
    fit = map_estimate(DIE, Summary.from_counts(given["counts"]), prior)
    assert fit.converged
    assert_matches(fit.parameters["p"], case["expected"]["p"], case["tolerance"])


def test_the_mle_rules_out_an_unseen_face():
    fit = mle(DIE, Summary.from_counts([1, 2, 0, 0, 1, 1]))
    assert_array_equal(fit.parameters["p"], [0.2, 0.4, 0, 0, 0.2, 0.2])
    assert fit.theta[2] == -np.inf


def test_a_bare_array_is_observations():
    assert_allclose(mle(DIE, [3, 5, 2, 1, 4, 4]).parameters["p"] * 6, [0, 1, 1, 1, 2, 1])


@given(st.lists(st.integers(0, 10**6), min_size=6, max_size=6), st.floats(-2, 2))
def test_the_normal_prior_meets_its_optimality_condition(counts, log_sigma):
    sigma = 10**log_sigma
    fit = map_estimate(DIE, Summary.from_counts(counts), NormalPrior(sigma=sigma))
    assert fit.converged
    pull = np.array(counts) - sum(counts) * fit.parameters["p"]
    assert_allclose(fit.theta / sigma**2, pull, atol=1e-11 * (1 + sum(counts)))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=30))
def test_online_equals_batch(rolls):
    online = NO_ROLLS
    for roll in rolls:
        online = online.update(roll)
    assert online.m == len(rolls)
    assert_allclose(online.mu, np.bincount(rolls, minlength=6) / len(rolls))


def test_with_no_rolls_the_map_is_the_prior_mean():
    a = [0.5, 0.1, 0.1, 0.1, 0.1, 0.1]
    assert_allclose(map_estimate(DIE, NO_ROLLS, ConjugatePrior(m0=2, a=a)).parameters["p"], a)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Summary.from_counts([1, -2]), "negative, got -2"),
        (lambda: Summary.from_counts([]), "one count for each"),
        (lambda: mle(DIE, NO_ROLLS), "no observations"),
        (lambda: mle(DIE, Summary.from_counts([1, 2])), "cannot fit"),
        (lambda: map_estimate(DIE, NO_ROLLS, ConjugatePrior(m0=0)), "m₀ = 0"),
        (lambda: map_estimate(DIE, [1], ConjugatePrior(m0=1, a=[1] * 6)), "sum to 1"),
        (lambda: map_estimate(DIE, [1], 6), "ConjugatePrior"),
        (lambda: ConjugatePrior(m0=-1), "at least 0"),
        (lambda: NormalPrior(sigma=0), "above 0"),
        (lambda: Summary.from_data(DIE, [1, 2], weights=[1]), "2 observations but 1 weights"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(EfvizError, match=cause):
        call()


def test_exact_risk_matches_enumeration():
    p, a, m = np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.1, 0.8]), 5
    error = 0
    for rolls in itertools.product(range(3), repeat=m):
        chance, counts = p[list(rolls)].prod(), np.bincount(rolls, minlength=3)
        error += chance * (((counts + 4 * a) / (m + 4) - p) ** 2).sum()
    assert risk.mean_squared_error(p, m, ConjugatePrior(m0=4, a=a)) == pytest.approx(error)


def test_the_two_errors_are_equal_at_break_even():
    p, prior = np.array([0.1, 0.1, 0.1, 0.1, 0.1, 0.5]), ConjugatePrior(m0=50)
    m = risk.break_even(p, prior)
    unaided = risk.mean_squared_error(p, m, ConjugatePrior(m0=0))
    assert risk.mean_squared_error(p, m, prior) == pytest.approx(unaided)
    assert risk.break_even(p, ConjugatePrior(m0=1)) == math.inf


def test_simulated_errors_agree_with_the_exact_ones():
    p, prior, sizes = np.array([0.5, 0.3, 0.2]), ConjugatePrior(m0=6), np.array([5.0, 50, 500])
    errors = risk.simulated_errors(p, risk.repeated_counts(p, sizes, 20_000, 0), prior)
    assert_allclose(errors.mean, [risk.mean_squared_error(p, m, prior) for m in sizes], rtol=0.03)
    assert np.all((errors.low < errors.mean) & (errors.mean < errors.high))
