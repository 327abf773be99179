"""A family of your own, on an interval of the real line."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.families.base import ExponentialFamily, NoSuchMember, written
from efviz.families.formulas import Formula, at_all
from efviz.numerics.arrays import Array, as_array, require
from efviz.numerics.quadrature import NODES_PER_PANEL, interval_rule

_PANELS = (256, 2048, 16384)
"""Ever finer rules, each tried when the one before cannot resolve the density."""
_MOST_AT_ONE_NODE = 0.08
_MOST_AT_AN_END = 1e-7


@dataclass(frozen=True, eq=False)
class _Grid:
    nodes: Array
    phi: Array
    log_weights: Array


@dataclass(frozen=True, eq=False)
class _Member:
    """One density, as masses on the nodes that have any."""

    nodes: Array
    phi: Array
    masses: Array
    log_partition: float

    @property
    def mean(self) -> Array:
        return self.masses @ self.phi

    @property
    def covariance(self) -> Array:
        offsets = self.phi - self.mean
        return offsets.T * self.masses @ offsets


class IntervalFamily(ExponentialFamily):
    """The family that φ defines between two ends: `IntervalFamily(lambda x: (x, x**2), 0, 1)`.

    The ends may be infinite. `measure(x)` is the base density, and is 1 by default.
    g and its derivatives come from quadrature, so φ and the measure should be smooth.
    A θ is refused if its integral diverges, or if its density is too narrow to integrate.
    """

    def __init__(
        self, phi: Formula, low: float, high: float, *, measure: Formula | None = None
    ) -> None:
        ends = as_array([low, high], "The ends")
        if ends.shape != (2,) or not ends[0] < ends[1]:
            raise EfvizError(f"The ends must be numbers with low < high, got {low!r} and {high!r}.")
        self.low, self.high = float(ends[0]), float(ends[1])
        self._phi, self._measure = phi, measure or (lambda x: 1)
        self._grids: dict[int, _Grid] = {}
        self._dimension = self._grid(_PANELS[0]).phi.shape[1]

    def __repr__(self) -> str:
        return f"IntervalFamily({self.low:g}, {self.high:g})"

    @property
    def dimension(self) -> int:
        return self._dimension

    def statistics(self, x: ArrayLike) -> Array:
        x = self._observations(x)
        inside = (self.low <= x) & (x <= self.high)
        require(inside, x, f"Observations must lie between {self.low:g} and {self.high:g}")
        phi = at_all(self._phi, x.ravel(), "φ").reshape(*x.shape, self.dimension)
        require(np.isfinite(phi).all(axis=-1), x, "φ must be finite at every observation")
        return phi

    def log_base_measure(self, x: ArrayLike) -> Array:
        x = self._observations(x)
        measure = at_all(self._measure, x.ravel(), "The measure")
        if measure.shape[1] != 1:
            raise EfvizError("The measure must be one number for each x.")
        with np.errstate(all="ignore"):
            return np.log(measure).reshape(x.shape)

    def log_partition(self, theta: ArrayLike) -> Array:
        return self._for_each(theta, lambda member: member.log_partition, axes=0)

    def mean(self, theta: ArrayLike) -> Array:
        return self._for_each(theta, lambda member: member.mean, axes=1)

    def covariance(self, theta: ArrayLike) -> Array:
        return self._for_each(theta, lambda member: member.covariance, axes=2)

    def natural_from_mean(self, mu: ArrayLike) -> Array:
        try:
            return super().natural_from_mean(mu)
        except NoSuchMember:
            # The search also stops where the quadrature does, so this proves nothing.
            raise EfvizError(
                f"Newton's method found no θ at which φ has the mean {written(np.asarray(mu))}. "
                "Either there is none, and so no MLE, or its density is too narrow or its tail "
                "too long to integrate. An interval that fits the data closely may help."
            ) from None

    def quantiles(self, theta: ArrayLike, levels: ArrayLike) -> Array:
        """The x below which each given share of the mass lies, interpolated between nodes."""
        member = self._member(self._checked(theta))
        below = member.masses.cumsum() - member.masses / 2
        return np.interp(np.asarray(levels, dtype=float), below, member.nodes)

    def _sample(self, theta: Array, size: int, rng: np.random.Generator) -> np.ndarray:
        return self.quantiles(theta, rng.random(size))

    def _for_each(
        self, theta: ArrayLike, quantity: Callable[[_Member], Array | float], *, axes: int
    ) -> Array:
        theta = self._checked(theta)
        values = [quantity(self._member(row)) for row in theta.reshape(-1, self.dimension)]
        return np.array(values).reshape(theta.shape[:-1] + (self.dimension,) * axes)[()]

    def _member(self, theta: Array) -> _Member:
        for panels in _PANELS:
            grid = self._grid(panels)
            with np.errstate(over="ignore", invalid="ignore"):
                log_masses = grid.phi @ theta + grid.log_weights
                peak = log_masses.max()
                masses = np.exp(log_masses - peak)
            total = masses.sum()
            at_ends = masses[:NODES_PER_PANEL].sum() + masses[-NODES_PER_PANEL:].sum()
            if _rises_to_an_end(log_masses, panels) or not at_ends <= _MOST_AT_AN_END * total:
                raise EfvizError(
                    f"At θ = {written(theta)} the mass piles up at an end of the interval, "
                    "so g is infinite or too close to it."
                )
            if _MOST_AT_ONE_NODE * total >= 1:
                held = masses > 0
                log_partition = peak + math.log(total)
                return _Member(
                    grid.nodes[held], grid.phi[held], masses[held] / total, log_partition
                )
        raise EfvizError(
            f"At θ = {written(theta)} the density is too narrow to integrate. "
            "Give an interval that fits it more closely."
        )

    def _grid(self, panels: int) -> _Grid:
        if panels not in self._grids:
            rule = interval_rule(self.low, self.high, panels)
            phi = at_all(self._phi, rule.nodes, "φ")
            log_weights = self.log_base_measure(rule.nodes) + np.log(rule.weights)
            # Far out, formulas overflow or meet their poles. No mass may lie there: see `_member`.
            usable = np.isfinite(phi).all(axis=1) & np.isfinite(log_weights)
            usable &= (self.low < rule.nodes) & (rule.nodes < self.high)
            rule_broken = "Inside the interval, φ must be finite and the measure above 0"
            for x in rule.nodes[rule.central & ~usable]:
                raise EfvizError(f"{rule_broken}, but at x = {x:.3g} that fails.")
            self._grids[panels] = _Grid(rule.nodes[usable], phi[usable], log_weights[usable])
        return self._grids[panels]


def _rises_to_an_end(log_masses: Array, panels: int) -> bool:
    """The sign of a divergent integral, even where a large hump elsewhere outweighs the nodes."""
    inward = NODES_PER_PANEL * panels // 64
    return bool(log_masses[0] > log_masses[inward] or log_masses[-1] > log_masses[-1 - inward])
