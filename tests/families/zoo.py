"""Every family, with a way to draw a member at random and scipy's version of that member."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

from efviz import families
from efviz.families import ExponentialFamily, FiniteFamily, IntervalFamily


@dataclass(frozen=True)
class Specimen:
    family: ExponentialFamily
    parameters: Callable
    peer: Callable
    """The log density at x, from the usual parameters."""

    def theta(self, seed):
        return self.family.natural(**self.parameters(np.random.default_rng(seed)))


def size(rng, count=None):
    return np.exp(rng.uniform(-0.7, 2, count))


def definite(rng, d):
    root = rng.normal(size=(d, d))
    return root @ root.T + np.eye(d) / 2


ZOO = {
    "Bernoulli": Specimen(
        families.Bernoulli(), lambda rng: {"p": rng.uniform(0.1, 0.9)}, stats.bernoulli.logpmf
    ),
    "Multinomial": Specimen(
        families.Multinomial(4),
        lambda rng: {"p": rng.dirichlet([6] * 4)},
        lambda x, p: np.log(p[x]),
    ),
    "Poisson": Specimen(
        families.Poisson(),
        lambda rng: {"rate": size(rng)},
        lambda x, rate: stats.poisson.logpmf(x, rate),
    ),
    "Exponential": Specimen(
        families.Exponential(),
        lambda rng: {"rate": size(rng)},
        lambda x, rate: stats.expon.logpdf(x, scale=1 / rate),
    ),
    "Normal": Specimen(
        families.Normal(),
        lambda rng: {"mean": rng.normal(), "variance": size(rng)},
        lambda x, mean, variance: stats.norm.logpdf(x, mean, variance**0.5),
    ),
    "Beta": Specimen(
        families.Beta(), lambda rng: {"a": size(rng), "b": size(rng)}, stats.beta.logpdf
    ),
    "Gamma": Specimen(
        families.Gamma(),
        lambda rng: {"shape": size(rng), "rate": size(rng)},
        lambda x, shape, rate: stats.gamma.logpdf(x, shape, scale=1 / rate),
    ),
    "Dirichlet": Specimen(
        families.Dirichlet(3),
        lambda rng: {"alpha": size(rng, 3)},
        lambda x, alpha: stats.dirichlet.logpdf(x.T, alpha),
    ),
    "Wishart": Specimen(
        families.Wishart(3),
        lambda rng: {"df": 2.5 + size(rng), "scale": definite(rng, 3)},
        lambda x, df, scale: stats.wishart.logpdf(x.T, df, scale),
    ),
    "MultivariateNormal": Specimen(
        families.MultivariateNormal(3),
        lambda rng: {"mean": rng.normal(size=3), "covariance": definite(rng, 3)},
        lambda x, mean, covariance: stats.multivariate_normal.logpdf(x, mean, covariance),
    ),
    "FiniteFamily": Specimen(
        FiniteFamily(lambda x: x, range(6), measure=lambda x: [1, 5, 10, 10, 5, 1][int(x)]),
        lambda rng: {"theta": rng.normal(size=1)},
        lambda x, theta: stats.binom.logpmf(x, 5, 1 / (1 + np.exp(-theta[0]))),
    ),
    "IntervalFamily": Specimen(
        IntervalFamily(lambda x: (np.cos(x), np.sin(x)), -np.pi, np.pi),
        lambda rng: {"theta": rng.normal(size=2)},
        lambda x, theta: stats.vonmises.logpdf(x, np.hypot(*theta), np.arctan2(*theta[::-1])),
    ),
}

every_family = pytest.mark.parametrize("specimen", ZOO.values(), ids=ZOO)


def named(name, *, dimension=None, data=None):
    """The family of a reference case, whose size shows in its θ or its data."""
    if name == "Multinomial":
        return families.Multinomial(dimension or max(data) + 1)
    if name == "Dirichlet":
        return families.Dirichlet(dimension or len(data[0]))
    return families.Wishart(2) if name == "Wishart" else getattr(families, name)()
