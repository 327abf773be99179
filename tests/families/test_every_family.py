import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate

from efviz import EfvizError
from efviz.families import (
    Bernoulli,
    Beta,
    Dirichlet,
    Exponential,
    Gamma,
    MultivariateNormal,
    Normal,
    Poisson,
    Wishart,
)
from efviz.numerics.newton import last
from tests.families.zoo import ZOO, every_family, named
from tests.references import assert_matches, cases

seeds = pytest.mark.parametrize("seed", range(3))


def differences(function, theta, h=1e-5):
    steps = h * np.eye(len(theta))
    return np.array([(function(theta + e) - function(theta - e)) / (2 * h) for e in steps])


@pytest.mark.parametrize("case", cases("log_partition"))
def test_g_and_its_derivatives_match_the_references(case):
    theta, expected = case["input"]["theta"], case["expected"]
    family = named(case["input"]["family"], dimension=len(theta))
    assert_matches(family.log_partition(theta), expected["g"], case["tolerance"])
    assert_matches(family.mean(theta), expected["mean"], case["tolerance"])
    assert_matches(family.covariance(theta), expected["cov"], case["tolerance"])


@every_family
@seeds
def test_the_density_is_scipys(specimen, seed):
    family, parameters = specimen.family, specimen.parameters(np.random.default_rng(seed))
    theta = family.natural(**parameters)
    x = family.sample(theta, 20, seed)
    assert_allclose(family.log_density(x, theta), specimen.peer(x, **parameters), atol=1e-9)
    for name, value in family.parameters(theta).items():
        assert_allclose(value, parameters[name], rtol=1e-11)


@pytest.mark.parametrize(
    ("name", "domain"),
    [
        ("Bernoulli", range(2)),
        ("Multinomial", range(4)),
        ("Poisson", range(80)),
        ("FiniteFamily", range(6)),
        ("Exponential", (0, np.inf)),
        ("Normal", (-np.inf, np.inf)),
        ("Beta", (0, 1)),
        ("Gamma", (0, np.inf)),
        ("IntervalFamily", (-np.pi, np.pi)),
    ],
)
def test_the_density_sums_to_one(name, domain):
    def density(x):
        return np.exp(ZOO[name].family.log_density(x, ZOO[name].theta(0)))

    whole = (
        density(domain).sum() if isinstance(domain, range) else integrate.quad(density, *domain)[0]
    )
    assert whole == pytest.approx(1, abs=1e-8)


def test_the_densities_of_vectors_and_matrices_sum_to_one():
    nodes, weights = np.polynomial.legendre.leggauss(40)
    u, v, w = np.meshgrid(*[(nodes + 1) / 2] * 3, indexing="ij")
    volumes = np.einsum("i,j,k->ijk", *[weights / 2] * 3)

    def total(family, x, jacobian, **parameters):
        x = np.moveaxis(np.array(x), (-3, -2, -1), (0, 1, 2))
        density = np.exp(family.log_density(x, family.natural(**parameters)))
        return (density * jacobian * volumes).sum()

    shares = [u, (1 - u) * v, (1 - u) * (1 - v)]
    assert total(Dirichlet(3), shares, 1 - u, alpha=[2, 3, 4]) == pytest.approx(1)
    spread = [[0.5, 0.2], [0.2, 1]]
    plane = [14 * u - 7, 14 * v - 7]
    bell = total(MultivariateNormal(2), plane, 14**2, mean=[1, 0], covariance=spread)
    assert bell == pytest.approx(1)
    # X = LLᵀ for L = [[a, 0], [b, c]], whose Jacobian is 4a²c.
    a, b, c = 7 * u, 14 * v - 7, 8 * w
    matrices, jacobian = [[a * a, a * b], [a * b, b * b + c * c]], 7 * 14 * 8 * 4 * a * a * c
    assert total(Wishart(2), matrices, jacobian, df=5, scale=spread) == pytest.approx(1)


@every_family
@seeds
def test_the_mean_and_covariance_are_the_derivatives_of_g(specimen, seed):
    family, theta = specimen.family, specimen.theta(seed)
    assert_allclose(differences(family.log_partition, theta), family.mean(theta), 1e-6, 1e-7)
    assert_allclose(differences(family.mean, theta), family.covariance(theta), 1e-5, 1e-6)


@every_family
def test_samples_have_that_mean_and_covariance(specimen):
    family, theta, m = specimen.family, specimen.theta(0), 40_000
    phi = family.statistics(family.sample(theta, m, 1))
    deviations = np.sqrt(family.covariance(theta).diagonal())
    assert np.all(np.abs(phi.mean(axis=0) - family.mean(theta)) < 4 * deviations / np.sqrt(m))
    miss = np.cov(phi.T) - family.covariance(theta)
    assert np.abs(miss / np.outer(deviations, deviations)).max() < 0.06


@every_family
@seeds
def test_the_mean_leads_back_to_the_member_directly_and_by_newton(specimen, seed):
    family, theta = specimen.family, specimen.theta(seed)
    mu = family.mean(theta)
    assert_allclose(family.natural_from_mean(mu), theta, rtol=1e-9, atol=1e-10)
    by_newton = family.parameters(last(family.matching_steps(mu)).point)
    for name, value in family.parameters(theta).items():
        assert_allclose(by_newton[name], value, rtol=1e-8, atol=1e-10)


@every_family
def test_g_and_its_derivatives_broadcast(specimen):
    family = specimen.family
    thetas = np.array([specimen.theta(seed) for seed in range(6)])
    for function in (family.log_partition, family.mean, family.covariance):
        together = function(thetas.reshape(2, 3, -1))
        assert_allclose(together[1, 2], function(thetas[5]), rtol=1e-12)
        assert together.shape == (2, 3, *np.shape(function(thetas[0])))


@every_family
def test_one_observation_and_none_have_the_right_shapes(specimen):
    family, theta = specimen.family, specimen.theta(0)
    one = family.sample(theta, 1, 0)[0]
    assert family.statistics(one).shape == (family.dimension,)
    assert np.shape(family.log_density(one, theta)) == ()
    assert family.sample(theta, 0).shape == (0, *family.observation_shape)


@every_family
def test_nan_is_refused_everywhere(specimen):
    family, bad = specimen.family, np.full(specimen.family.dimension, np.nan)
    for call in (family.log_partition, family.mean, family.parameters, family.natural_from_mean):
        with pytest.raises(EfvizError, match="nan"):
            call(bad)
    with pytest.raises(EfvizError, match="nan"):
        family.statistics(np.full(family.observation_shape, np.nan))


@pytest.mark.parametrize(
    ("family", "parameters"),
    [
        (Gamma(), {"shape": 0.001, "rate": 1}),
        (Beta(), {"a": 0.002, "b": 0.002}),
        (Dirichlet(3), {"alpha": [0.002] * 3}),
        (Wishart(2), {"df": 1.05, "scale": [[2, 1], [1, 2]]}),
        (Poisson(), {"rate": 1e9}),
    ],
)
def test_draws_stay_inside_an_open_domain(family, parameters):
    draws = family.sample(family.natural(**parameters), 2000, 0)
    assert np.isfinite(family.statistics(draws)).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Bernoulli().statistics([0, 2]), "from 0 to 1, got 2"),
        (lambda: Bernoulli().natural(p=1.5), "at most 1"),
        (lambda: Poisson().statistics(1.5), "whole numbers from 0 up, got 1.5"),
        (lambda: Poisson().log_partition(800), "too large"),
        (lambda: Poisson().mean([1, 2]), "1 entry"),
        (lambda: Exponential().statistics(-1), "negative, got -1"),
        (lambda: Exponential().log_partition([0]), "θ > 0"),
        (lambda: Exponential().natural_from_mean([2]), "−x is 2"),
        (lambda: Normal().mean([1, 0.5]), "θ₂ < 0, got 0.5"),
        (lambda: Normal().natural(mean=0, sigma=1), "parameters mean and variance"),
        (lambda: Normal().natural_from_mean([2, 4]), "square of the mean"),
        (lambda: Normal().sample([[0, -1]] * 2, 1), "shape"),
        (lambda: Gamma().statistics([1, 0]), "above 0, got 0"),
        (lambda: Gamma().mean([-1, -1]), "θ₁ > −1"),
        (lambda: Gamma().natural_from_mean([0, 1]), "log of the mean"),
        (lambda: Beta().statistics(1), "below 1, got 1"),
        (lambda: Beta().natural_from_mean([-0.5, -0.5]), "less than 1"),
        (lambda: Dirichlet(2).statistics([0.5, 0.6]), "sum to 1, got 1.1"),
        (lambda: Dirichlet(3).statistics([0.5, 0.5]), r"shape \(3,\)"),
        (lambda: Dirichlet(1), "at least 2"),
        (lambda: Wishart(2).statistics([[1, 2], [2, 1]]), "eigenvalue -1"),
        (lambda: Wishart(2).statistics([[1, 0.5], [0, 1]]), "mirror image, got 0.5"),
        (lambda: Wishart(2).natural(df=1, scale=np.eye(2)), "above 1"),
        (lambda: Wishart(2).natural_from_mean([0, 1, 2, 2, 1]), "positive definite"),
        (lambda: MultivariateNormal(1).mean([0, 1]), "positive definite"),
        (lambda: MultivariateNormal(1).natural_from_mean([2, 4]), "positive definite"),
        (lambda: MultivariateNormal(2).natural(mean=[0], covariance=np.eye(2)), "shape"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(EfvizError, match=cause):
        call()


@pytest.mark.parametrize("d", [2, 3, 10])
def test_a_singular_matrix_is_refused_however_it_rounds(d):
    for root in np.random.default_rng(0).normal(size=(50, d, d - 1)):
        singular = root @ root.T
        with pytest.raises(EfvizError, match="positive definite"):
            MultivariateNormal(d).natural(mean=np.zeros(d), covariance=singular)
        with pytest.raises(EfvizError, match="positive definite"):
            Wishart(d).statistics([np.eye(d), singular])


@pytest.mark.parametrize("d", [2, 3, 10])
def test_the_wisharts_own_draws_count_as_definite_at_the_edge_of_its_domain(d):
    family = Wishart(d)
    theta = family.natural(df=d - 0.95, scale=0.99 + 0.01 * np.eye(d))
    assert np.isfinite(family.statistics(family.sample(theta, 5000, rng=0))).all()
