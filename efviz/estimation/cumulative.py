"""Distribution functions and quantiles of the families of one number."""

import numpy as np
import scipy

from efviz.errors import EfvizError
from efviz.families import Beta, Exponential, ExponentialFamily, Gamma, Normal, Poisson
from efviz.families.base import Parameters
from efviz.numerics.arrays import Array


def cdf(family: ExponentialFamily, parameters: Parameters, x: Array) -> Array:
    """P(X ≤ x). It takes the usual parameters, since θ would round a mean far from zero."""
    special, p = scipy.special, parameters
    match family:
        case Poisson():
            return np.where(x < 0, 0, special.pdtr(np.floor(x).clip(0), p["rate"]))
        case Normal():
            return special.ndtr((x - p["mean"]) / np.sqrt(p["variance"]))
        case Exponential():
            return -np.expm1(-p["rate"] * x.clip(0))
        case Gamma():
            return special.gammainc(p["shape"], p["rate"] * x.clip(0))
        case Beta():
            return special.betainc(p["a"], p["b"], x.clip(0, 1))
    raise EfvizError(f"Give Poisson, Normal, Exponential, Gamma or Beta, got {family!r}.")


def quantiles(family: ExponentialFamily, parameters: Parameters, shares: Array) -> Array:
    """The inverse of `cdf`, for a family with a density."""
    special, p = scipy.special, parameters
    match family:
        case Normal():
            return p["mean"] + np.sqrt(p["variance"]) * special.ndtri(shares)
        case Exponential():
            return -np.log1p(-shares) / p["rate"]
        case Gamma():
            return special.gammaincinv(p["shape"], shares) / p["rate"]
        case Beta():
            return special.betaincinv(p["a"], p["b"], shares)
    raise EfvizError(f"Give Normal, Exponential, Gamma or Beta, got {family!r}.")


def with_moments(family: ExponentialFamily, mean: float, deviation: float) -> Array:
    """θ of the member with this mean and, if it has a second parameter, this standard deviation."""
    if isinstance(family, Normal):
        return family.natural(mean=mean, variance=deviation**2)
    if mean <= 0 or (isinstance(family, Beta) and mean >= 1):
        raise EfvizError(f"No member of this family has the mean {mean:g}.")
    if isinstance(family, Poisson | Exponential):
        return family.natural(rate=mean if isinstance(family, Poisson) else 1 / mean)
    if deviation <= 0 or (isinstance(family, Beta) and deviation**2 >= mean * (1 - mean)):
        raise EfvizError(f"No member with the mean {mean:g} has the deviation {deviation:g}.")
    shape = (mean / deviation) * (mean / deviation)
    if isinstance(family, Gamma):
        return family.natural(shape=shape, rate=shape / mean)
    total = shape * (1 - mean) / mean - 1
    return family.natural(a=mean * total, b=(1 - mean) * total)
