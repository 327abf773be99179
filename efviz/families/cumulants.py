"""What the derivatives of g say about φ, and the same figures from a sample."""

import numpy as np
from numpy.typing import ArrayLike

from efviz.families.base import ExponentialFamily
from efviz.numerics.arrays import Array

_STEP = 1e-3
_OFFSETS = _STEP * np.arange(-2, 3)
_FIRST_DIFFERENCE = np.array([1, -8, 0, 8, -1]) / (12 * _STEP)
_SECOND_DIFFERENCE = np.array([-1, 16, -30, 16, -1]) / (12 * _STEP**2)


def derivatives(family: ExponentialFamily, theta: ArrayLike) -> Array:
    """g′, g″, g‴ and g⁗ of a one-parameter family, along a new first axis.

    `theta` holds plain numbers. The last two are differences of g″, good to about eight digits.
    """
    theta = np.asarray(theta, dtype=float)[..., np.newaxis]
    around = family.covariance((theta + _OFFSETS)[..., np.newaxis])[..., 0, 0]
    higher = [around @ _FIRST_DIFFERENCE, around @ _SECOND_DIFFERENCE]
    return np.array([family.mean(theta)[..., 0], around[..., 2], *higher])


def sample_moments(values: Array) -> Array:
    """The mean, then the second, third and fourth central moments."""
    offsets = values - values.mean()
    squares = offsets * offsets
    higher = [squares.sum(), squares @ offsets, squares @ squares]
    return np.array([values.mean(), *np.divide(higher, len(values))])


def cumulants_from(moments: Array) -> Array:
    """Only the fourth differs from its moment."""
    return np.array([*moments[:3], moments[3] - 3 * moments[1] ** 2])


def tangent_gap(family: ExponentialFamily, theta: Array, eta: Array) -> float:
    """g(η) − g(θ) − ⟨∇g(θ), η − θ⟩, the height of g at η above its tangent at θ."""
    rise = family.log_partition(eta) - family.log_partition(theta)
    return float(rise - family.mean(theta) @ (eta - theta))


def kl_divergence(family: ExponentialFamily, theta: Array, eta: Array, outcomes: Array) -> float:
    """Σ p_θ log(p_θ / p_η), summed over the outcomes."""
    log_p, log_q = (family.log_density(outcomes, each) for each in (theta, eta))
    return float(np.exp(log_p) @ (log_p - log_q))
