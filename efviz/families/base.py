"""The interface that every estimator and generic plot is written against."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, Seed, as_array


class ExponentialFamily(ABC):
    """Densities p(x) = exp(⟨φ(x), θ⟩ − g(θ)) against a base measure.

    θ and μ are flat arrays. g and its derivatives broadcast over leading axes.
    """

    @property
    @abstractmethod
    def dimension(self) -> int:
        """The number of entries of φ, θ and μ."""

    @abstractmethod
    def statistics(self, x: ArrayLike) -> Array:
        """φ(x), along a new last axis. Refuses an x outside the domain."""

    @abstractmethod
    def log_partition(self, theta: ArrayLike) -> Array:
        """g(θ)."""

    @abstractmethod
    def mean(self, theta: ArrayLike) -> Array:
        """∇g(θ) = E φ(x)."""

    @abstractmethod
    def covariance(self, theta: ArrayLike) -> Array:
        """∇²g(θ) = Cov φ(x)."""

    @abstractmethod
    def natural(self, **parameters: Any) -> Array:
        """θ from the usual parameters."""

    @abstractmethod
    def parameters(self, theta: ArrayLike) -> dict[str, Any]:
        """The usual parameters, by name."""

    @abstractmethod
    def natural_from_mean(self, mu: ArrayLike) -> Array:
        """Solve ∇g(θ) = μ. At the sample mean of φ, this is the MLE."""

    @abstractmethod
    def sample(self, theta: ArrayLike, size: int, rng: Seed = None) -> np.ndarray:
        """`size` independent draws."""

    def log_base_measure(self, x: ArrayLike) -> Array | float:
        return 0.0

    def log_density(self, x: ArrayLike, theta: ArrayLike) -> Array:
        """log p(x), with the base measure included."""
        phi = self.statistics(x)
        # An entry of θ may be −∞, and it must not count where φ is zero.
        inner = (phi * np.where(phi == 0, 0.0, self._checked(theta))).sum(axis=-1)
        return inner - self.log_partition(theta) + self.log_base_measure(x)

    def parameters_from_mean(self, mu: ArrayLike) -> dict[str, Any]:
        """The usual parameters at mean μ. Override it where a detour through θ loses digits."""
        return self.parameters(self.natural_from_mean(mu))

    def uniform_mean(self) -> Array:
        """E φ(x) when every x is equally likely: the default mean of a conjugate prior."""
        raise EfvizError(f"{self} has no uniform distribution, so give the prior's mean a.")

    def _checked(self, theta: ArrayLike) -> Array:
        theta = as_array(theta, "θ")
        if theta.shape[-1:] != (self.dimension,):
            raise EfvizError(f"θ of {self} has {self.dimension} entries, got shape {theta.shape}.")
        return theta
