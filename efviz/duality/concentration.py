"""How far the sample mean μ̂ of φ strays from the true mean μ*. Δ is ‖μ̂ − μ*‖."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from efviz.duality.loss import feature_table, named_norm
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, Seed, moderate, number, seeded, whole

_MOST_LISTED = 16
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True)
class RademacherAverage:
    value: float
    exact: bool
    """Whether every pattern of signs was listed."""
    standard_error: float


def rademacher_average(
    features: ArrayLike, *, norm: str = "l2", draws: int = 2000, rng: Seed = None
) -> RademacherAverage:
    """The mean of ‖(1/m) Σ σ_i φ(x_i)‖ over fair signs σ_i, for one sample with a row for each i.

    It is exact for up to 16 rows. Beyond that, it averages `draws` random patterns.
    R_m is the mean of this over samples too, so one sample only estimates it.
    """
    sample, order = feature_table(features), named_norm(norm).order
    m, draws = len(sample), whole(draws, "The number of draws", at_least=2)
    exact = m <= _MOST_LISTED
    count, generator = 2**m if exact else draws, seeded(rng)
    batch = max(1, _CELLS_AT_ONCE // max(sample.shape))
    lengths = np.empty(count)
    for first in range(0, count, batch):
        rows = np.arange(first, min(first + batch, count))
        signs = _listed_signs(rows, m) if exact else random_signs(len(rows), m, generator)
        lengths[rows] = signed_lengths(sample, signs, order)
    error = 0.0 if exact else float(lengths.std(ddof=1)) / math.sqrt(count)
    return RademacherAverage(float(lengths.mean()), exact, error)


def concentration_bound(
    m: int, *, reach: float, delta: float, rademacher: float | None = None
) -> float:
    """2R_m + R√(2 log(1/δ)/m). With a chance of at least 1 − δ, Δ is no larger.

    The m draws must be independent, with ‖φ‖ ≤ R = `reach` on the whole domain. R_m is
    `rademacher`. Leave it out only for a Hilbert norm, such as ℓ2, where R/√m replaces 2R_m.
    """
    moderate(whole(m, "The sample size m", at_least=1), "The sample size m")
    reach = number(reach, "The reach R", at_least=0)
    if number(delta, "The chance of failure δ", above=0) >= 1:
        raise EfvizError(f"The chance of failure δ must be below 1, got {delta:g}.")
    slack = reach * math.sqrt(-2 * math.log(delta) / m)
    if rademacher is None:
        return reach / math.sqrt(m) + slack
    return 2 * number(rademacher, "The Rademacher average", at_least=0) + slack


def random_signs(patterns: int, m: int, rng: Seed) -> Array:
    """Rows of m fair signs."""
    return 2.0 * np.random.default_rng(rng).integers(2, size=(patterns, m)) - 1


def _listed_signs(numbers: NDArray[np.int_], m: int) -> Array:
    """The binary digits of each number, as signs."""
    return 2.0 * (numbers[:, np.newaxis] >> np.arange(m) & 1) - 1


def signed_lengths(sample: Array, signs: Array, order: float = 2) -> Array:
    """‖(1/m) Σ σ_i φ(x_i)‖ for each row of signs."""
    return np.linalg.norm(signs @ sample / len(sample), order, axis=1)


@dataclass(frozen=True, eq=False)
class Deviations:
    """Δ for each of many simulated samples."""

    rising: Array

    def quantile(self, delta: ArrayLike) -> Array:
        """The least radius that holds Δ in a share 1 − δ of the samples, for each δ."""
        # The product is often a whole number, which rounding must not push down by one.
        beyond = np.floor(np.multiply(delta, len(self.rising)) + 1e-9).astype(int)
        return self.rising[-1 - beyond]

    def coverage(self, radii: ArrayLike) -> Array:
        """The share of the samples whose Δ is within each radius."""
        return np.searchsorted(self.rising, radii, side="right") / len(self.rising)


@dataclass(frozen=True, eq=False)
class Source:
    """A law `p` on finitely many outcomes, each with a row of `features`."""

    features: Array
    p: Array
    norm: str = "l2"
    copies: int = 1
    """How often each draw is recorded. Above 1, the sample is not independent."""

    @property
    def reach(self) -> float:
        return float(self._lengths(self.features).max())

    @property
    def mean(self) -> Array:
        return self.p @ self.features

    def draw(self, m: int, samples: int, rng: Seed) -> Array:
        """φ of shape (m, samples, d). With one seed, a larger m extends a smaller."""
        outcomes = np.random.default_rng(rng).choice(len(self.p), (m, samples), p=self.p)
        return self.features.take(outcomes.repeat(self.copies, axis=0)[:m], axis=0)

    def deviations(self, m: int, samples: int, rng: Seed) -> Deviations:
        shares = self._counts(m, samples, np.random.default_rng(rng)) / m
        return Deviations(np.sort(self._lengths((shares - self.p) @ self.features)))

    def rademacher(self, m: int, samples: int, rng: Seed) -> float:
        """An estimate of R_m, with fresh signs for each fresh sample."""
        generator = np.random.default_rng(rng)
        counts = self._counts(m, samples, generator)
        signed = 2 * generator.binomial(counts, 0.5) - counts
        return float(self._lengths(signed @ self.features).mean() / m)

    def _counts(self, m: int, samples: int, generator: np.random.Generator) -> NDArray[np.int_]:
        """How often each outcome is recorded. Through these, a large m costs nothing."""
        full, rest = divmod(m, self.copies)
        counts = self.copies * generator.multinomial(full, self.p, samples)
        return counts + rest * generator.multinomial(1, self.p, samples) if rest else counts

    def _lengths(self, rows: Array) -> Array:
        return np.linalg.norm(rows, named_norm(self.norm).order, axis=1)
