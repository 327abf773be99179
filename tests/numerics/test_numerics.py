import math

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_allclose

from efviz import EfvizError
from efviz.numerics.arrays import finite, number
from efviz.numerics.logspace import logsumexp
from efviz.numerics.newton import newton_steps


def decay_steps(start):
    return list(
        newton_steps(
            lambda t: t[0] - math.log(t[0]) if t[0] > 0 else math.inf,
            lambda t: 1 - 1 / t,
            lambda t, slope: -slope * t**2,
            np.array([start]),
        )
    )


def test_newton_takes_full_steps_when_it_can():
    points = [step.point[0] for step in decay_steps(0.2)]
    assert_allclose(points[:3], [0.2, 0.36, 0.5904])
    assert points[-1] == pytest.approx(1, abs=1e-15)


def test_newton_halves_a_step_that_leaves_the_domain():
    steps = decay_steps(2.5)
    assert (steps[1].length, steps[1].point[0]) == (0.5, 0.625)


@pytest.mark.parametrize("shape", [(2, 3), (20, 30)])
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 1)])
def test_logsumexp_matches_scipy_with_zero_weights(shape, axis):
    values = np.random.default_rng(0).normal(size=shape) * 500
    values[0] = -np.inf
    assert_allclose(logsumexp(values, axis), scipy.special.logsumexp(values, axis), rtol=1e-14)


@pytest.mark.parametrize(
    "values", [["a"], [[1], [1, 2]], [1j], [math.nan], None, np.ma.masked_less([1, 2], 2)]
)
def test_bad_arrays_are_refused_by_name(values):
    with pytest.raises(EfvizError, match="Heights must be"):
        finite(values, "Heights")


@pytest.mark.parametrize("value", ["1", True, math.inf, None, [1], -1, 10**400])
def test_bad_numbers_are_refused_by_name(value):
    with pytest.raises(EfvizError, match="The width must be"):
        number(value, "The width", at_least=0)
