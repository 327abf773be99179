"""What it costs to minimise the loss at the sample mean μ̂ in place of the true mean μ*.

θ̂ and θ* are the two minimisers, and Δ = ‖μ̂ − μ*‖. The bounds hold for every sample.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.duality.loss import Loss, feature_table, named_norm
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, frozen, number

COIN = frozen(np.array([[-1.0], [1.0]]))
_HALVINGS = 56


@dataclass(frozen=True, eq=False)
class RiskBounds:
    """A bound whose conditions do not hold is +∞."""

    deviation: Array
    """Δ."""
    difference: Array
    """L(θ̂, μ̂) − L(θ*, μ*): how far the training loss is from the best true loss."""
    lower: Array
    """−‖θ̂‖_* Δ, a lower bound on the difference."""
    upper: Array
    """‖θ*‖_* Δ, an upper bound on the difference."""
    excess: Array
    """L(θ̂, μ*) − L(θ*, μ*): how much worse θ̂ truly is."""
    excess_bound: Array
    """2(2R/(kε))^(1/(k−1)) Δ. It needs k > 1."""
    hilbert_bound: Array
    """Δ²/(4ε), a tighter bound on the excess. It needs k = 2 and the ℓ2 norm."""


def risk_bounds(
    features: ArrayLike,
    sample_mean: ArrayLike,
    true_mean: ArrayLike,
    *,
    epsilon: float,
    power: float = 2.0,
    norm: str = "l2",
) -> RiskBounds:
    """Both risk bounds, beside what they bound, for L(θ, μ) = g(θ) − ⟨μ, θ⟩ + ε‖θ‖_*^k.

    `features` has a row φ(x) for each point, and the reference is uniform. k is `power`.
    """
    epsilon = number(epsilon, "The penalty's weight ε", above=0)
    loss = Loss(feature_table(features), epsilon, power, named_norm(norm))
    mu_hat = loss.checked_mean(sample_mean, "The sample mean")
    mu_star = loss.checked_mean(true_mean, "The true mean")
    if (longest := max(map(loss.norm, (mu_hat, mu_star)))) > loss.reach * (1 + 1e-12):
        raise EfvizError(f"No mean of φ has a norm above R = {loss.reach:g}, got {longest:g}.")
    return compare(loss, loss.minimiser(mu_hat), mu_hat, loss.minimiser(mu_star), mu_star)


def compare(
    loss: Loss, theta_hat: Array, mu_hat: Array, theta_star: Array, mu_star: Array
) -> RiskBounds:
    """The bounds, given the minimisers. Leading axes of θ̂ and μ̂ run over samples."""
    delta = np.linalg.norm(mu_hat - mu_star, loss.norm.order, axis=-1)
    best, k, void = loss(theta_star, mu_star), loss.power, delta + np.inf
    largest = _largest_theta(loss)
    return RiskBounds(
        deviation=delta,
        difference=loss(theta_hat, mu_hat) - best,
        lower=-loss.size(theta_hat) * delta,
        upper=loss.size(theta_star) * delta,
        excess=np.maximum(loss(theta_hat, mu_star) - best, 0),
        excess_bound=2 * largest * delta if np.isfinite(largest) else void,
        hilbert_bound=delta**2 / (4 * loss.epsilon) if k == 2 == loss.norm.order else void,
    )


def _largest_theta(loss: Loss) -> Array:
    """At a minimiser kε‖θ‖^(k−1) = ‖μ − ∇g‖, and that is at most 2R."""
    if loss.power == 1:
        return np.array(np.inf)
    with np.errstate(over="ignore"):
        return np.power(2 * loss.reach / (loss.power * loss.epsilon), 1 / (loss.power - 1))


def coin_minimisers(loss: Loss, mu: Array) -> Array:
    """`Loss.minimiser` for the features COIN, at many means in (−1, 1) at once."""
    low, gap = np.zeros_like(mu), np.arctanh(np.abs(mu))
    for _ in range(_HALVINGS):
        gap = gap / 2
        middle = low + gap
        slope = np.tanh(middle) + loss.power * loss.epsilon * middle ** (loss.power - 1)
        low = np.where(slope < np.abs(mu), middle, low)
    return np.sign(mu) * low
