"""Could the fitted family have produced these data? The parametric bootstrap answers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.estimation.cumulative import cdf
from efviz.estimation.estimators import mle
from efviz.estimation.summary import Summary
from efviz.families import ExponentialFamily, Poisson
from efviz.families.base import NoSuchMember, Parameters
from efviz.numerics.arrays import Array, Seed, finite, require, whole
from efviz.numerics.newton import last

MAX_OBSERVATIONS = 2_000_000
_MOST_COMPARED = 1000
_LEVEL = 0.05


@dataclass(frozen=True)
class Goodness:
    distance: float
    """Cramér and von Mises' distance between the data and the MLE."""
    p_value: float
    """How often data drawn from the MLE lie as far from their own MLE."""
    resamples: int
    dispersion: float | None
    """For a Poisson fit: the variance over the mean, which should be near 1."""
    overdispersed: bool
    """Whether at most 5% of Poisson samples have a dispersion that large."""


def goodness_of_fit(
    family: ExponentialFamily,
    x: ArrayLike,
    counts: ArrayLike | None = None,
    *,
    resamples: int = 499,
    rng: Seed = 0,
) -> Goodness:
    """Test the MLE of a Poisson, Normal, Exponential, Gamma or Beta family against its data.

    `counts` says how often each x was seen. The p-value is never below 1 / (resamples + 1).
    """
    return last(bootstrap_steps(family, x, counts, resamples=resamples, rng=rng))


def bootstrap_steps(
    family: ExponentialFamily, x: ArrayLike, counts: ArrayLike | None, *, resamples: int, rng: Seed
) -> Iterator[Goodness]:
    """The verdict after each resample. Each is fitted afresh, as the data were."""
    fit = mle(family, Summary.from_data(family, x, counts))
    data = written_out(x, counts)
    distance, dispersion = _distance(family, fit.parameters, data), _dispersion(family, data)
    random, farther, wider = np.random.default_rng(rng), 1, 1
    for done in range(1, whole(resamples, "The number of resamples", at_least=1) + 1):
        drawn = np.sort(family.sample(fit.theta, len(data), random)).astype(float)
        # If all draws are equal there is no MLE, but the family's limit fits them perfectly.
        with suppress(NoSuchMember):
            farther += _distance(family, mle(family, drawn).parameters, drawn) >= distance - 1e-12
        if dispersion is not None:
            wider += (_dispersion(family, drawn) or 0) >= dispersion - 1e-12
        is_wide = dispersion is not None and wider / (done + 1) <= _LEVEL
        yield Goodness(distance, farther / (done + 1), done, dispersion, is_wide)


def written_out(x: ArrayLike, counts: ArrayLike | None) -> Array:
    """Each observation as often as it was seen, in order of size."""
    values = finite(x, "Observations").ravel()
    times = np.ones(len(values)) if counts is None else finite(counts, "Counts").ravel()
    require(times == np.rint(times), times, "Counts must be whole numbers")
    if times.sum() > MAX_OBSERVATIONS:
        raise EfvizError(f"More than {MAX_OBSERVATIONS:,} observations are too many to resample.")
    return np.sort(np.repeat(values, times.astype(int)))


def _distance(family: ExponentialFamily, parameters: Parameters, ordered: Array) -> float:
    """Σ (F(x_i) − F̂(x_i))², with each jump taken at its middle, so that rounding costs nothing.

    A large sample is compared at evenly spaced ranks.
    """
    m = len(ordered)
    compared = min(m, _MOST_COMPARED)
    points = ordered[((np.arange(compared) + 0.5) * m / compared).astype(int)]
    points, repeats = np.unique(points, return_counts=True)
    seen = (ordered.searchsorted(points, "left") + ordered.searchsorted(points, "right")) / (2 * m)
    expected = cdf(family, parameters, points)
    if isinstance(family, Poisson):
        expected = (expected + cdf(family, parameters, points - 1)) / 2
    return float(m / compared * repeats @ (expected - seen) ** 2)


def _dispersion(family: ExponentialFamily, x: Array) -> float | None:
    if not isinstance(family, Poisson) or len(x) < 2 or not x.any():
        return None
    return float(x.var(ddof=1) / x.mean())
