"""All that an exponential family needs to know about a sample."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.families import ExponentialFamily, Multinomial
from efviz.numerics.arrays import Array, frozen, nonnegative


@dataclass(frozen=True, eq=False)
class Summary:
    """The sample size m and the mean μ of φ. Build one with `from_data` or `from_counts`."""

    family: ExponentialFamily
    m: float
    total: Array
    """Σ φ(x_i). Unlike μ, it exists for an empty sample."""

    @classmethod
    def from_data(
        cls, family: ExponentialFamily, x: ArrayLike, weights: ArrayLike | None = None
    ) -> "Summary":
        """Summarise observations. A weight says how often its observation was seen."""
        phi = np.atleast_2d(family.statistics(x))
        if phi.ndim != 2:
            raise EfvizError(f"Give the observations as one list, got shape {np.shape(x)}.")
        times = np.ones(len(phi)) if weights is None else nonnegative(weights, "Weights")
        if times.shape != (len(phi),):
            raise EfvizError(f"There are {len(phi)} observations but {times.size} weights.")
        return cls(family, float(times.sum()), frozen(times @ phi))

    @classmethod
    def from_counts(cls, counts: ArrayLike) -> "Summary":
        """Summarise how often each outcome of a multinomial was seen."""
        total = nonnegative(counts, "Counts")
        if total.ndim != 1 or not total.size:
            raise EfvizError(f"Give one count for each outcome, got shape {total.shape}.")
        return cls(Multinomial(total.size), float(total.sum()), frozen(total))

    @property
    def mu(self) -> Array:
        if self.m == 0:
            raise EfvizError("There are no observations, so there is nothing to average.")
        return self.total / self.m

    def update(self, x: ArrayLike) -> "Summary":
        """A new summary that also counts `x`: one observation, or several."""
        more = Summary.from_data(self.family, x)
        return Summary(self.family, self.m + more.m, frozen(self.total + more.total))


def summarise(family: ExponentialFamily, data: Summary | ArrayLike) -> Summary:
    """`data` as a summary. A bare array is always observations, never counts."""
    if not isinstance(data, Summary):
        return Summary.from_data(family, data)
    if data.family != family:
        raise EfvizError(f"This summary is of {data.family}, so it cannot fit {family}.")
    return data
