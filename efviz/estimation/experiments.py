"""Experiments that show what maximum likelihood ignores, and where it goes wrong."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy

from efviz.estimation.estimators import mle
from efviz.families import Gamma, Multinomial, Normal
from efviz.numerics.arrays import Array, Seed, frozen


@dataclass(frozen=True, eq=False)
class HistogramFit:
    """The MLE among densities that are flat on equal bins of the unit interval."""

    heights: Array
    score: float
    """The mean log density at the data."""

    def ruled_out(self, chances: Array) -> float:
        """How often a new point gets the density 0, if these are the bins' true chances."""
        return float(chances[self.heights == 0].sum())


def fit_histogram(x: Array, bins: int) -> HistogramFit:
    places = np.minimum((x * bins).astype(int), bins - 1)
    heights = bins * mle(Multinomial(bins), places).parameters["p"]
    return HistogramFit(heights, float(np.log(heights[places]).mean()))


@lru_cache(maxsize=128)
def beta_bin_chances(a: float, b: float, bins: int) -> Array:
    return frozen(np.diff(scipy.special.betainc(a, b, np.linspace(0, 1, bins + 1))))


def repeated_decay_rates(rate: float, m: int, repeats: int, rng: Seed) -> Array:
    """The MLE m / Σx from each of many experiments on m atoms. Σx is drawn directly: a gamma."""
    return m / Gamma().sample(Gamma().natural(shape=m, rate=rate), repeats, rng)


def twin(x: Array, pattern: Array) -> Array:
    """`pattern`, shifted and stretched until its means of x and x² are those of `x`."""
    wanted, own = (mle(Normal(), values).parameters for values in (x, pattern))
    return wanted["mean"] + (pattern - own["mean"]) * np.sqrt(wanted["variance"] / own["variance"])
