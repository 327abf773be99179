"""The MAP estimate under a normal prior, which has no closed form."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from efviz.errors import EfvizError
from efviz.estimation.priors import NormalPrior
from efviz.estimation.summary import Summary
from efviz.numerics.arrays import Array
from efviz.numerics.newton import NewtonStep, last, newton_direction, newton_steps


@dataclass(frozen=True)
class NormalPosterior:
    """Minus the log posterior, up to a constant: m·g(θ) − ⟨Σφ, θ⟩ + ‖θ‖²/(2σ²)."""

    summary: Summary
    prior: NormalPrior

    def value(self, theta: Array) -> float:
        g = self.summary.family.log_partition_or_infinity(theta)
        if g == math.inf:
            return g
        penalty = theta @ theta / (2 * self.prior.sigma**2)
        return self.summary.m * g + float(penalty - self.summary.total @ theta)

    def gradient(self, theta: Array) -> Array:
        misfit = self.summary.m * self.summary.family.mean(theta) - self.summary.total
        return misfit + theta / self.prior.sigma**2

    def direction(self, theta: Array, slope: Array) -> Array:
        hessian = self.summary.m * self.summary.family.covariance(theta)
        hessian.flat[:: len(theta) + 1] += self.prior.sigma**-2
        return newton_direction(hessian, slope)

    def steps(self, start: Array) -> Iterator[NewtonStep]:
        sizes = np.abs(self.summary.total)
        return newton_steps(
            self.value,
            self.gradient,
            self.direction,
            start,
            cancelled=lambda theta: float(sizes @ np.abs(theta)),
        )

    def is_mode(self, step: NewtonStep) -> bool:
        """The gradient must vanish next to the sums in it, and next to the posterior's width."""
        sums = 1 + self.summary.m + np.abs(self.summary.total)
        if np.any(np.abs(step.gradient) > 1e-9 * sums):
            return False
        still_to_gain = -step.gradient @ self.direction(step.point, step.gradient)
        return bool(still_to_gain <= 1e-12 * (1 + self.summary.m))


def normal_map(summary: Summary, prior: NormalPrior) -> tuple[Array, bool]:
    """The best θ that Newton's method finds, and whether it meets the optimality conditions."""
    family, posterior = summary.family, NormalPosterior(summary, prior)
    if summary.m == 0:
        origin = np.zeros(family.dimension)
        if family.log_partition_or_infinity(origin) == math.inf:
            raise EfvizError(
                f"With no observations the normal prior's mode is θ = 0, which {family} excludes. "
                "Add an observation, or use a conjugate prior."
            )
        return origin, True
    ends = []
    for start in _starts(summary):
        with np.errstate(over="ignore"):
            ends.append(last(posterior.steps(start)))
            if posterior.is_mode(ends[-1]):
                return ends[-1].point, True
    return min(ends, key=lambda end: end.value).point, False


def _starts(summary: Summary) -> Iterator[Array]:
    """A typical θ. For data on a very different scale, next a θ that roughly fits them."""
    family = summary.family
    typical = family.typical_theta()
    yield typical
    with suppress(EfvizError):
        yield summary.merged(Summary.from_mean(family, 1, family.mean(typical))).matching()[0]
