"""The MLE and the MAP estimate, written once for every family."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.estimation.priors import ConjugatePrior, NormalPrior
from efviz.estimation.summary import Summary, summarise
from efviz.families import ExponentialFamily
from efviz.numerics.arrays import Array
from efviz.numerics.newton import NewtonStep, last, newton_steps


@dataclass(frozen=True, eq=False)
class Estimate:
    theta: Array
    parameters: dict[str, Any]
    """The family's usual parameters, by name."""
    method: str
    """"mle", "conjugate_map" or "normal_map"."""
    converged: bool


def mle(family: ExponentialFamily, data: Summary | ArrayLike) -> Estimate:
    """Maximise the likelihood: solve ∇g(θ) = μ."""
    summary = summarise(family, data)
    if summary.m == 0:
        raise EfvizError("There are no observations, so there is no MLE. A prior would help.")
    return _matching(family, summary.mu, "mle")


def map_estimate(
    family: ExponentialFamily, data: Summary | ArrayLike, prior: ConjugatePrior | NormalPrior
) -> Estimate:
    """The mode of the posterior density of θ."""
    summary = summarise(family, data)
    if isinstance(prior, NormalPrior):
        step = last(normal_map_steps(summary, prior))
        converged = bool(np.abs(step.gradient).max() <= 1e-9 * (1 + np.abs(summary.total).max()))
        return Estimate(step.point, family.parameters(step.point), "normal_map", converged)
    if not isinstance(prior, ConjugatePrior):
        raise EfvizError(f"The prior must be a ConjugatePrior or a NormalPrior, got {prior!r}.")
    if summary.m + prior.m0 == 0:
        raise EfvizError(
            "With no observations and m₀ = 0 there is nothing to estimate from. "
            "Add an observation, or raise m₀."
        )
    return _matching(family, prior.pooled_mean(family, summary.total, summary.m), "conjugate_map")


def normal_map_steps(summary: Summary, prior: NormalPrior) -> Iterator[NewtonStep]:
    """Newton's steps on m·g(θ) − ⟨Σφ, θ⟩ + ‖θ‖²/(2σ²), from the prior's mode."""
    family, m, stiffness = summary.family, summary.m, prior.sigma**-2

    def objective(theta: Array) -> float:
        misfit = m * family.log_partition(theta) - summary.total @ theta
        return float(misfit + stiffness * theta @ theta / 2)

    def gradient(theta: Array) -> Array:
        return m * family.mean(theta) - summary.total + stiffness * theta

    def direction(theta: Array, slope: Array) -> Array:
        hessian = m * family.covariance(theta) + stiffness * np.eye(family.dimension)
        # Least squares, because a redundant φ and a wide prior leave the Hessian singular.
        return -np.linalg.lstsq(hessian, slope)[0]

    return newton_steps(objective, gradient, direction, np.zeros(family.dimension))


def _matching(family: ExponentialFamily, mu: Array, method: str) -> Estimate:
    return Estimate(family.natural_from_mean(mu), family.parameters_from_mean(mu), method, True)
