"""One draw from finitely many outcomes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.families.base import ExponentialFamily
from efviz.numerics.arrays import Array, Seed, as_array, probabilities, require, whole
from efviz.numerics.logspace import log, logsumexp, softmax


@dataclass(frozen=True)
class Multinomial(ExponentialFamily):
    """Outcomes 0, …, n − 1 with φ(x) = e_x and g(θ) = log Σ exp θ_i.

    Adding a constant to θ changes nothing. An impossible outcome has θ_i = −∞.
    """

    n: int

    def __post_init__(self) -> None:
        whole(self.n, "The number of outcomes", at_least=1)

    @property
    def dimension(self) -> int:
        return self.n

    def statistics(self, x: ArrayLike) -> Array:
        x = as_array(x, "Outcomes")
        one_hot = x[..., np.newaxis] == np.arange(self.n)
        require(one_hot.any(axis=-1), x, f"Outcomes are whole numbers from 0 to {self.n - 1}")
        return one_hot.astype(float)

    def log_partition(self, theta: ArrayLike) -> Array:
        return logsumexp(self._checked(theta), axis=-1)

    def mean(self, theta: ArrayLike) -> Array:
        return softmax(self._checked(theta))

    def covariance(self, theta: ArrayLike) -> Array:
        """diag p − p pᵀ."""
        p = self.mean(theta)
        return p[..., :, np.newaxis] * (np.eye(self.n) - p[..., np.newaxis, :])

    def natural(self, **parameters: Any) -> Array:
        if set(parameters) != {"p"}:
            raise EfvizError(f"{self} takes the one parameter p, got {sorted(parameters)}.")
        return log(probabilities(parameters["p"], "p", self.n))

    def parameters(self, theta: ArrayLike) -> dict[str, Any]:
        return {"p": self.mean(theta)}

    def natural_from_mean(self, mu: ArrayLike) -> Array:
        return self.natural(**self.parameters_from_mean(mu))

    def parameters_from_mean(self, mu: ArrayLike) -> dict[str, Any]:
        return {"p": probabilities(mu, "The mean of φ", self.n)}

    def uniform_mean(self) -> Array:
        return np.full(self.n, 1 / self.n)

    def sample(self, theta: ArrayLike, size: int, rng: Seed = None) -> np.ndarray:
        """Invert the distribution function, so that one seed gives like draws for like θ."""
        ends = np.cumsum(self.mean(theta))
        uniform = np.random.default_rng(rng).random(whole(size, "The number of draws"))
        return np.searchsorted(ends / ends[-1], uniform, side="right")

    def _checked(self, theta: ArrayLike) -> Array:
        theta = super()._checked(theta)
        peak = theta.max(axis=-1)
        require(np.isfinite(peak), np.asarray(peak), "The largest entry of θ must be finite")
        return theta
