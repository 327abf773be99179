"""Experiments that show what maximum likelihood ignores, and where it goes wrong."""

from dataclasses import dataclass

import numpy as np

from efviz.estimation.estimators import mle
from efviz.families import Gamma, Multinomial, Normal
from efviz.numerics.arrays import Array, Seed


@dataclass(frozen=True, eq=False)
class HistogramFit:
    """The MLE among densities that are flat on equal bins of the unit interval."""

    heights: Array
    score: float
    """The mean log density at the data."""

    def ruled_out(self, x: Array) -> float:
        """The share of these points that get the density 0."""
        return float(np.mean(self.heights[_bin_of(x, len(self.heights))] == 0))


def fit_histogram(x: Array, bins: int) -> HistogramFit:
    places = _bin_of(x, bins)
    heights = bins * mle(Multinomial(bins), places).parameters["p"]
    return HistogramFit(heights, float(np.log(heights[places]).mean()))


def repeated_decay_rates(rate: float, m: int, repeats: int, rng: Seed) -> Array:
    """The MLE m / Σx from each of many experiments on m atoms. Σx is drawn directly: a gamma."""
    return m / Gamma().sample(Gamma().natural(shape=m, rate=rate), repeats, rng)


def twin(x: Array, pattern: Array) -> Array:
    """`pattern`, shifted and stretched until its means of x and x² are those of `x`."""
    wanted, own = (mle(Normal(), values).parameters for values in (x, pattern))
    return wanted["mean"] + (pattern - own["mean"]) * np.sqrt(wanted["variance"] / own["variance"])


def _bin_of(x: Array, bins: int) -> np.ndarray:
    return np.minimum((x * bins).astype(int), bins - 1)
