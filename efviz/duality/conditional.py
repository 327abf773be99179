"""Maximum entropy for p(y | x): the one dual that Gaussian processes and CRFs share.

The primal minimises the mean negative entropy of p(· | x_i), while the model's mean of φ stays
within ε of the data's mean μ̂ in the ℓ2 norm. The dual minimises

    (1/m) Σ_i g(θ | x_i) − ⟨μ̂, θ⟩ + ε‖θ‖.

The MAP estimate under a N(0, σ²I) prior solves it at ε = ‖θ‖/(mσ²), and its loss is smooth.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, frozen, number
from efviz.numerics.newton import last, newton_steps

_WIDEST_PRIOR = 1e4


@dataclass(frozen=True, eq=False)
class ConditionalModel:
    """All that the dual needs to know. Each part is a sum over the m training pairs."""

    m: int
    observed: Array
    """Σ φ(x_i, y_i)."""
    log_partition: Callable[[Array], float]
    """Σ g(θ | x_i)."""
    expected: Callable[[Array], Array]
    """Σ E φ(x_i, y): the gradient of that sum."""
    covariance: Callable[[Array], Array]
    """Σ Cov φ(x_i, y): its Hessian."""


@dataclass(frozen=True, eq=False)
class DualSolution:
    theta: Array
    epsilon: float
    """The radius of the ball for which θ solves the dual."""
    duality_gap: float
    """The primal value of p_θ minus the dual value of θ."""
    converged: bool
    """Whether the mismatch μ̂ − E φ equals θ/(mσ²), which puts it on the edge of the ball."""


def prior_width(sigma: float) -> float:
    """σ, within the range in which Newton's method keeps its digits."""
    sigma = number(sigma, "The prior width σ", at_least=1 / _WIDEST_PRIOR)
    if sigma > _WIDEST_PRIOR:
        raise EfvizError(f"The prior width σ must be at most {_WIDEST_PRIOR:g}, got {sigma:g}.")
    return sigma


def solve_dual(model: ConditionalModel, sigma: float) -> DualSolution:
    """Newton's method on Σ g(θ | x_i) − ⟨Σφ, θ⟩ + ‖θ‖²/(2σ²)."""
    stiffness = sigma**-2

    def objective(theta: Array) -> float:
        return model.log_partition(theta) - float((model.observed - stiffness * theta / 2) @ theta)

    def gradient(theta: Array) -> Array:
        return model.expected(theta) - model.observed + stiffness * theta

    def direction(theta: Array, slope: Array) -> Array:
        return -np.linalg.solve(model.covariance(theta) + stiffness * np.eye(len(theta)), slope)

    start = np.zeros_like(model.observed)
    return judge(model, sigma, last(newton_steps(objective, gradient, direction, start)).point)


def judge(model: ConditionalModel, sigma: float, theta: Array) -> DualSolution:
    """Check the optimality conditions at θ, however it was found."""
    mismatch = (model.observed - model.expected(theta)) / model.m
    wanted = theta / (model.m * sigma**2)
    epsilon = float(np.linalg.norm(wanted))
    # The negative entropy of p_θ is ⟨θ, E φ⟩ − g, so g cancels in the gap.
    gap = epsilon * np.linalg.norm(theta) - mismatch @ theta
    tolerance = 1e-9 * (1 + np.linalg.norm(model.observed) / model.m)
    converged = bool(np.linalg.norm(mismatch - wanted) <= tolerance)
    return DualSolution(frozen(theta), epsilon, float(gap), converged)
