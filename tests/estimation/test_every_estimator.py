from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

from efviz import EfvizError
from efviz.estimation import ConjugatePrior, NormalPrior, Summary, map_estimate, mle, mle_steps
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
from tests.families.zoo import every_family, named
from tests.references import assert_matches, cases

FAR = 4e9 + np.array([1, 2, 4, 7, 11])


def drawn(specimen, m=60):
    return specimen.family.sample(specimen.theta(0), m, 1)


def assert_same_fit(one, other, rtol):
    for name, value in one.parameters.items():
        assert_allclose(value, other.parameters[name], rtol=rtol)


@pytest.mark.parametrize("case", cases("mle"))
def test_the_mle_matches_the_references(case):
    data = case["input"]["data"]
    fit = mle(named(case["input"]["family"], data=data), data)
    assert fit.parameters.keys() == case["expected"]["params"].keys()
    for name, expected in case["expected"]["params"].items():
        assert_matches(fit.parameters[name], expected, min(case["tolerance"], 1e-12))


@pytest.mark.parametrize("case", cases("mle", refused=True))
def test_the_references_without_an_mle_are_refused(case):
    data = case["input"]["data"]
    with pytest.raises(EfvizError, match=r"All observations equal|above 0.*got 0"):
        mle(named(case["input"]["family"], data=data), data)


@every_family
def test_the_mle_matches_the_mean_of_phi_and_newton_descends_to_it(specimen):
    family, x = specimen.family, drawn(specimen)
    mu = family.statistics(x).mean(axis=0)
    assert_allclose(family.mean(mle(family, x).theta), mu, rtol=1e-11, atol=1e-13)
    steps = list(mle_steps(family, x))
    assert np.all(np.diff([step.value for step in steps]) < 1e-12)
    assert_allclose(family.mean(steps[-1].point), mu, rtol=1e-11, atol=1e-13)


@every_family
def test_online_equals_batch(specimen):
    family, x = specimen.family, drawn(specimen)
    online = Summary.from_data(family, [])
    for observation in x:
        online = online.update(observation)
    assert online.m == len(x)
    assert_allclose(online.mu, family.statistics(x).mean(axis=0), rtol=1e-12)
    assert_same_fit(mle(family, online), mle(family, x), 1e-10)


@every_family
def test_weights_count_as_repeats_even_across_blocks(specimen):
    family, x = specimen.family, drawn(specimen)
    times = np.arange(len(x)) * 20
    repeated = np.repeat(x, times, axis=0)
    assert_same_fit(mle(family, Summary.from_data(family, x, times)), mle(family, repeated), 1e-10)


@every_family
def test_a_conjugate_prior_is_imaginary_data(specimen):
    family, x = specimen.family, drawn(specimen)
    prior = ConjugatePrior(m0=50, a=family.statistics(x[:50]).mean(axis=0))
    assert_same_fit(map_estimate(family, x[50:], prior), mle(family, x), 1e-10)
    posterior = prior.posterior(Summary.from_data(family, x[50:55]))
    assert_same_fit(map_estimate(family, x[55:], posterior), mle(family, x), 1e-10)
    assert_same_fit(map_estimate(family, x, ConjugatePrior(m0=0)), mle(family, x), 0)


@every_family
@pytest.mark.parametrize("sigma", [0.01, 1, 100])
@pytest.mark.parametrize("m", [1, 60])
def test_the_normal_prior_meets_its_optimality_condition(specimen, sigma, m):
    family, x = specimen.family, drawn(specimen, m)
    fit = map_estimate(family, x, NormalPrior(sigma=sigma))
    assert fit.converged
    pull = family.statistics(x).sum(axis=0) - m * family.mean(fit.theta)
    assert_allclose(fit.theta / sigma**2, pull, rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("scale", [1e-30, 1e-6, 1e6, 1e30])
def test_the_normal_prior_copes_with_any_unit_of_time(scale):
    fit = map_estimate(Exponential(), scale * np.array([1, 2, 3]), NormalPrior(sigma=1))
    total = 6 * scale
    assert fit.converged
    assert_allclose(fit.theta, [6 / (total + np.sqrt(total**2 + 12))], rtol=1e-10)


def test_a_large_offset_survives_updates_weights_and_priors():
    online = Summary.from_data(Normal(), FAR[:2]).update(FAR[2]).update(FAR[3:])
    assert mle(Normal(), online).parameters["variance"] == pytest.approx(13.2, rel=1e-6)
    weak = ConjugatePrior(m0=1e-30, a=[0, 1])
    assert map_estimate(Normal(), FAR, weak).parameters["variance"] == pytest.approx(13.2)
    rows = np.column_stack([FAR, FAR[::-1]])
    covariance = mle(MultivariateNormal(2), rows).parameters["covariance"]
    assert_allclose(covariance, np.cov((rows - 4e9).T, bias=True), rtol=1e-12)
    df = mle(Wishart(1), FAR.reshape(-1, 1, 1)).parameters["df"]
    assert df == pytest.approx(2 * mle(Gamma(), FAR).parameters["shape"], rel=1e-12)


@every_family
def test_a_belief_updated_from_nothing_one_observation_at_a_time_is_the_mle(specimen):
    family, x, belief = specimen.family, drawn(specimen), ConjugatePrior(m0=0)
    for observation in x:
        belief = belief.posterior(Summary.from_data(family, observation))
    assert_same_fit(map_estimate(family, [], belief), mle(family, x), 1e-10)


def test_a_large_offset_survives_a_posterior_and_the_density():
    belief = ConjugatePrior(m0=0).posterior(Summary.from_data(Normal(), FAR[:3]))
    fit = map_estimate(Normal(), FAR[3:], belief)
    assert fit.parameters["variance"] == pytest.approx(13.2, rel=1e-6)
    expected = stats.norm.logpdf(FAR - 4e9, 5, 13.2**0.5)
    assert_allclose(Normal().log_density(FAR, fit.theta), expected, rtol=1e-6)
    column = MultivariateNormal(1).log_density(FAR[:, np.newaxis], fit.theta)
    assert_allclose(column, expected, rtol=1e-6)


def test_an_unseen_outcome_adds_nothing_to_the_misfit():
    rolls = Summary.from_counts([1, 0, 1])
    assert rolls.misfit(mle(rolls.family, rolls).theta) == pytest.approx(np.log(4))


def test_a_beta_fit_to_nearly_equal_shares_matches_sixty_digit_arithmetic():
    x = 0.25 + 2.0**-36 * np.array([1, 2, 4, 7, 11])
    with localcontext(prec=60):
        shares = [Decimal(share) for share in x]
        g = (sum(share.ln() for share in shares) / 5).exp()
        h = (sum((1 - share).ln() for share in shares) / 5).exp()
        # exp ψ(α) = α − ½ + O(1/α), and α is near 10¹⁹.
        a, b = (float(each / (2 * (1 - g - h))) for each in (g, h))
    assert mle(Beta(), x).parameters == pytest.approx({"a": a, "b": b}, rel=1e-12)


def test_a_beta_fit_to_tiny_shares_is_the_gamma_fit():
    x = 1e-40 * np.array([0.8, 1.9, 3.1, 1.2, 2.4])
    beta, gamma = mle(Beta(), x).parameters, mle(Gamma(), x).parameters
    assert_allclose([beta["a"], beta["b"]], [gamma["shape"], gamma["rate"]], rtol=1e-12)


@given(st.lists(st.floats(-3, 5), min_size=2, max_size=8))
def test_any_dirichlet_is_recovered_from_its_mean(log_alpha):
    alpha = 10 ** np.array(log_alpha)
    mu = special.digamma(alpha) - special.digamma(alpha.sum())
    found = Dirichlet(len(alpha)).matching(mu)[1]["alpha"]
    assert_allclose(special.digamma(found) - special.digamma(found.sum()), mu, 1e-12, 1e-14)
    assert_allclose(found, alpha, rtol=1e-5)


@given(st.floats(-3, 5), st.integers(1, 6))
def test_any_wishart_is_recovered_from_its_mean(log_room, d):
    family, df = Wishart(d), d - 1 + 10**log_room
    mu = family.mean(family.natural(df=df, scale=np.eye(d)))
    assert family.matching(mu)[1]["df"] == pytest.approx(df, rel=1e-8)


def test_the_gamma_fit_spans_the_whole_range_of_floats():
    x = np.array([1e-300, 1e-10, 1e100])
    shape = mle(Gamma(), x).parameters["shape"]
    assert np.log(shape) - special.digamma(shape) == pytest.approx(
        np.log(x.mean()) - np.log(x).mean()
    )
    x = np.random.default_rng(0).gamma(3, 2, 1000)
    assert mle(Gamma(), x).parameters["shape"] == pytest.approx(stats.gamma.fit(x, floc=0)[0])


def test_a_coin_that_never_fell_tails_still_has_a_p():
    fit = mle(Bernoulli(), [1, 1, 1])
    assert (fit.parameters["p"], fit.theta[1]) == (1, -np.inf)


def test_fitting_leaves_the_data_alone():
    x = np.array([0.2, 0.5, 0.9])
    for family in Beta(), Gamma(), Normal(), Exponential():
        mle(family, x)
    assert x.tolist() == [0.2, 0.5, 0.9]
    assert x.flags.writeable


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mle(Poisson(), [0, 0]), "mean count is 0.*prior would help"),
        (lambda: mle(Exponential(), [0, 0]), "−x is 0.*prior would help"),
        (lambda: mle(Exponential(), [3, -1]), "cannot be negative, got -1"),
        (lambda: mle(Exponential(), [3, np.inf]), "finite, got inf"),
        (lambda: mle(Gamma(), [0.1] * 70_000), "All observations equal 0.1"),
        (lambda: mle(Beta(), 0.3), "All observations equal 0.3,"),
        (lambda: mle(Wishart(2), [[[0.7, 0.1], [0.1, 0.3]]] * 3), "All observations equal"),
        (lambda: mle(Wishart(2), [np.eye(2), -np.eye(2)]), "eigenvalue -1"),
        (lambda: mle(Normal(), Summary.from_data(Normal(), [1, 2], [3, 0])), "equal 1,"),
        (lambda: mle(MultivariateNormal(2), [[1, 2], [2, 4], [4, 8]]), "hyperplane"),
        (lambda: mle(MultivariateNormal(2), [[1, 0.1], [2, 0.1], [4, 0.1]]), "Column 1 is always"),
        (lambda: mle(Normal(), [1e200, 2e200]), "overflows"),
        (lambda: mle(Normal(), [[1, 2], [3, 4]]), "one list of numbers"),
        (lambda: mle(Normal, [1, 2]), r"such as Normal\(\)"),
        (lambda: mle_steps(Bernoulli(), [1]), "never seen"),
        (lambda: list(mle_steps(Normal(), FAR)), "short of the MLE"),
        (lambda: map_estimate(Poisson(), [0], ConjugatePrior(m0=0)), "no peak.*Raise m₀"),
        (lambda: mle_steps(Gamma(), [1, 2], start=[0, 1]), "θ₂ < 0"),
        (lambda: map_estimate(Poisson(), [1], ConjugatePrior(m0=1)), "give the prior's mean"),
        (lambda: map_estimate(Normal(), [1], ConjugatePrior(m0=1, a=[2, 1])), "prior mean a"),
        (lambda: map_estimate(Gamma(), [], NormalPrior(sigma=1)), "excludes"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(EfvizError, match=cause):
        call()
