import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from efviz import EfvizError
from efviz.families import Multinomial

FAMILY = Multinomial(4)
THETA = np.array([0.2, -1, 1.5, 0])


def test_g_and_its_derivatives_are_the_moments_by_enumeration():
    weights = np.exp(THETA)
    p = weights / weights.sum()
    assert FAMILY.log_partition(THETA) == pytest.approx(1.9559978494926042, rel=1e-14)
    assert_allclose(FAMILY.mean(THETA), p)
    assert_allclose(FAMILY.covariance(THETA), np.cov(np.eye(4), aweights=p, bias=True))
    assert_allclose(np.exp(FAMILY.log_density([0, 1, 2, 3], THETA)), p)


def test_g_broadcasts_over_leading_axes():
    shifted = THETA + np.arange(6).reshape(2, 3, 1)
    assert_allclose(
        FAMILY.log_partition(shifted), FAMILY.log_partition(THETA) + np.arange(6).reshape(2, 3)
    )
    assert FAMILY.covariance(shifted).shape == (2, 3, 4, 4)


def test_an_impossible_outcome_is_ordinary():
    theta = FAMILY.natural(p=[0.5, 0, 0.5, 0])
    assert_array_equal(np.exp(FAMILY.log_density([0, 1], theta)), [0.5, 0])
    assert set(FAMILY.sample(theta, 200, 0)) == {0, 2}


def test_samples_have_the_right_frequencies():
    draws = FAMILY.sample(THETA, 100_000, np.random.default_rng(0))
    assert_allclose(np.bincount(draws) / len(draws), FAMILY.mean(THETA), atol=0.005)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: FAMILY.statistics([1, 4]), "from 0 to 3, got 4"),
        (lambda: FAMILY.statistics(0.5), "got 0.5"),
        (lambda: FAMILY.mean([0, 0]), "4 entries"),
        (lambda: FAMILY.mean([np.nan, 0, 0, 0]), "nan"),
        (lambda: FAMILY.natural(p=[1, 1, 0, 0]), "sum to 1"),
        (lambda: FAMILY.natural(q=1), "parameter p"),
        (lambda: Multinomial(0), "at least 1"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(EfvizError, match=cause):
        call()
