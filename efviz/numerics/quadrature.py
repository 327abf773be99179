"""Fixed rules for integrals over an interval, whose ends may be infinite or hold a pole."""

import math
from dataclasses import dataclass

import numpy as np

from efviz.numerics.arrays import Array, Mask

NODES_PER_PANEL = 8
_REACH = 4.5


@dataclass(frozen=True, eq=False)
class Rule:
    """∫ f ≈ Σ weights · f(nodes)."""

    nodes: Array
    weights: Array
    central: Mask
    """The nodes that are not far out towards an end."""


def interval_rule(low: float, high: float, panels: int) -> Rule:
    """Gauss–Legendre panels, after Takahasi and Mori's double exponential change of variable.

    The nodes rise, and reach 10⁻³⁰ from a finite end and 10³⁰ towards an infinite one.
    """
    offsets, weights = np.polynomial.legendre.leggauss(NODES_PER_PANEL)
    half = _REACH / panels
    middles = np.linspace(half - _REACH, _REACH - half, panels)
    t = (middles[:, np.newaxis] + half * offsets).ravel()
    nodes, stretch = _stretched(np.pi / 2 * np.sinh(t), low, high)
    return Rule(
        nodes, stretch * np.pi / 2 * np.cosh(t) * np.tile(half * weights, panels), np.abs(t) < 1
    )


def _stretched(s: Array, low: float, high: float) -> tuple[Array, Array]:
    """A rising map from the line onto the interval, and its derivative."""
    if math.isinf(low) and math.isinf(high):
        return np.sinh(s), np.cosh(s)
    if math.isinf(high):
        return low + np.exp(s), np.exp(s)
    if math.isinf(low):
        return high - np.exp(-s), np.exp(-s)
    from_end = (high - low) / (1 + np.exp(2 * np.abs(s)))
    return np.where(s < 0, low + from_end, high - from_end), (high - low) / (2 * np.cosh(s) ** 2)
