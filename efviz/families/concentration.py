"""Moment matching for the gamma, Wishart and Dirichlet families, cut down to one unknown.

Newton's method in θ, `ExponentialFamily.matching_steps`, finds the same answers. These equations
are arranged so that nothing cancels, and they still hold when the data agree to ten digits.
"""

import numpy as np
import scipy

from efviz.families.base import NoSuchMember
from efviz.numerics.arrays import Array
from efviz.numerics.special import digamma_gap, trigamma_gap

_MAX_STEPS = 100
_SETTLED = 1e-9
"""Newton's method squares the error, so after a step this small only rounding is left."""
_SMALLEST_GAP = 1e-300


def gamma_shape(gap: float, d: int = 1) -> float:
    """Solve d·log a − Σ_{i<d} ψ(a − i/2) = gap for a. The gap is log det E X − E log det X."""
    _check(gap)
    halves = np.arange(d) / 2
    # The left side is convex and falls in a. So from this lower bound, no step overshoots.
    room = 1 / (2 * gap)
    for _ in range(_MAX_STEPS):
        arguments = room + halves[::-1]
        miss = (digamma_gap(arguments) + np.log1p(halves / arguments)).sum() - gap
        falls = (trigamma_gap(arguments) + halves / arguments[0]) * (room / arguments)
        step = miss / falls.sum()
        room *= 1 + step
        if abs(step) < _SETTLED:
            return float(room + halves[-1])
    raise NoSuchMember(f"The shape did not settle in {_MAX_STEPS} steps.")


def dirichlet_alpha(centre: Array, excess: Array) -> Array:
    """Solve ψ(α_i) − ψ(Σα) = log centre_i + excess_i, where `centre` sums to one.

    Each guess of the total Σα gives every α_i. Newton's steps in 1/Σα make them add up to it.
    """
    slack = -float(centre @ np.expm1(excess))
    _check(slack)
    total = np.array((len(centre) - 1) / (2 * slack))
    for _ in range(_MAX_STEPS):
        tilt = _tilt(total, centre, excess)
        shares = centre * np.exp(tilt)
        falls = trigamma_gap(total * shares)
        step = centre @ np.expm1(tilt) / (shares @ ((falls - trigamma_gap(total)) / (1 + falls)))
        total = total / max(1 - step, 0.1)
        if abs(step) < _SETTLED:
            return total * centre * np.exp(_tilt(total, centre, excess))
    raise NoSuchMember(f"The concentration did not settle in {_MAX_STEPS} steps.")


def _tilt(total: Array, centre: Array, excess: Array) -> Array:
    """log(α / (total · centre)), for the α that match each mean given this total."""
    wanted = scipy.special.digamma(total) + np.log(centre) + excess
    # Minka's first guess at the inverse of ψ, from "Estimating a Dirichlet distribution".
    low = -1 / (np.minimum(wanted, -2.22) + np.euler_gamma)
    tilt = np.log(np.where(wanted < -2.22, low, np.exp(wanted) + 0.5) / (total * centre))
    offset = excess - digamma_gap(total)
    for _ in range(_MAX_STEPS):
        alpha = total * centre * np.exp(tilt)
        falls, before = trigamma_gap(alpha), tilt
        tilt = (offset + digamma_gap(alpha) + falls * before) / (1 + falls)
        if np.abs(tilt - before).max() < _SETTLED:
            break
    return tilt


def _check(gap: float) -> None:
    if not gap > _SMALLEST_GAP:
        raise NoSuchMember("The observations differ too little to show in floating point.")
