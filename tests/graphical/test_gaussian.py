import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.covariance import graphical_lasso as sklearn_lasso

from efviz import EfvizError, datasets
from efviz.graphical import fit_precision, gaussian, graphical_lasso
from efviz.graphical.gaussian_fit import match_clique
from efviz.graphical.graph import Graph
from tests.references import assert_matches, cases

PAIRS = list(itertools.combinations(range(5), 2))
graphs = st.sets(st.sampled_from(PAIRS)).map(lambda edges: Graph(5, edges))


def random_covariance(seed, m, d):
    rng = np.random.default_rng(seed)
    return np.cov(rng.normal(size=(m, d)) @ rng.normal(size=(d, d)) / d**0.5, rowvar=False)


def assert_lasso_optimal(S, penalty, fit):
    K = fit.precision
    scale = np.sqrt(np.outer(np.diag(S), np.diag(S)))
    gap, off = np.linalg.inv(K) - S, ~np.eye(len(S), dtype=bool)
    assert fit.converged
    assert np.linalg.eigvalsh(K * scale)[0] > 0
    assert np.all(np.abs(gap) <= penalty * off + 1e-7 * scale)
    assert np.all((np.abs(gap - penalty * np.sign(K)) <= 1e-7 * scale)[off & (K != 0)])


@pytest.mark.parametrize("case", cases("gaussian_graph_mle"))
def test_graph_mle_matches_the_references(case):
    fit = fit_precision(case["input"]["S"], edges=case["input"]["edges"])
    assert fit.converged
    assert_matches(fit.precision, case["expected"]["precision"], case["tolerance"])


@pytest.mark.parametrize("case", cases("graphical_lasso"))
def test_lasso_matches_the_references(case):
    fit = graphical_lasso(**case["input"])
    assert_matches(fit.precision, case["expected"]["precision"], case["tolerance"])


@pytest.mark.parametrize("case", cases("graphical_lasso", refused=True))
def test_lasso_refuses_what_is_no_covariance(case):
    with pytest.raises(EfvizError, match="variance"):
        graphical_lasso(**case["input"])


@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(2, 12), st.floats(-3, 0.5))
def test_lasso_is_optimal_on_short_and_unscaled_data(seed, m, d, log_penalty):
    units = 10 ** np.random.default_rng(seed).uniform(-1, 1, d)
    S = random_covariance(seed, m, d) * np.outer(units, units)
    penalty = 10**log_penalty
    fit = graphical_lasso(S, penalty=penalty)
    assert_lasso_optimal(S, penalty, fit)
    assert_lasso_optimal(S, 1.2 * penalty, graphical_lasso(S, penalty=1.2 * penalty, start=fit))


def test_lasso_agrees_with_scikit_learn_on_sixty_variables():
    S = random_covariance(0, 200, 60)
    _, expected = sklearn_lasso(S, 0.1, tol=1e-10, enet_tol=1e-12, max_iter=1000)
    assert_allclose(graphical_lasso(S, penalty=0.1).precision, expected, atol=1e-7)


def test_the_lasso_finds_the_butterfly_on_correlations_and_never_on_raw_marks():
    R = datasets.EXAM_CORRELATIONS
    assert graphical_lasso(R, penalty=0.5).edges == datasets.EXAM_BUTTERFLY
    raw = R * np.outer(datasets.EXAM_DEVIATIONS, datasets.EXAM_DEVIATIONS)
    found = {graphical_lasso(raw, penalty=penalty).edges for penalty in np.arange(0, 160, 0.25)}
    assert datasets.EXAM_BUTTERFLY not in found


@given(graphs, st.integers(0, 1000))
def test_newton_and_proportional_fitting_reach_the_same_mle(graph, seed):
    S = random_covariance(seed, 50, 5) + 0.3 * np.eye(5)
    K = np.diag(1 / np.diag(S))
    for clique in list(nx.find_cliques(nx.from_numpy_array(graph.adjacency))) * 150:
        K = match_clique(K, S, clique)
    assert_allclose(fit_precision(S, edges=graph.edges).precision, K, atol=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_the_mle_exists_exactly_when_samples_outnumber_the_largest_clique(seed):
    enough, too_few = random_covariance(seed, 4, 5), random_covariance(seed, 3, 5)
    fit = fit_precision(enough, edges=datasets.SLIDE_EDGES)
    assert_allclose(fit.covariance[2:, 2:], enough[2:, 2:], atol=1e-7)
    with pytest.raises(EfvizError, match="No MLE"):
        fit_precision(too_few, edges=datasets.SLIDE_EDGES)


def test_rounding_never_makes_up_an_mle():
    # Which of these come close depends on the processor, so there are many.
    for seed in range(20, 220):
        with pytest.raises(EfvizError, match="No MLE"):
            fit_precision(random_covariance(seed, 3, 5), edges=datasets.SLIDE_EDGES)


@pytest.mark.parametrize("ridge", [1e-2, 1e-4, 1e-6])
@pytest.mark.parametrize("seed", range(5))
def test_a_nearly_singular_mle_has_the_digits_of_the_closed_form(seed, ridge):
    S = random_covariance(seed, 3, 5)
    S += ridge * np.diag(np.diag(S))
    K = np.zeros((5, 5))
    for sign, part in [(1, [0, 1]), (1, [1, 2]), (1, [2, 3, 4]), (-1, [1]), (-1, [2])]:
        K[np.ix_(part, part)] += sign * np.linalg.inv(S[np.ix_(part, part)])
    fit = fit_precision(S, edges=datasets.SLIDE_EDGES)
    assert fit.converged
    assert_allclose(fit.precision, K, rtol=0, atol=1e-14 / ridge * np.abs(K).max())


@given(graphs, st.floats(-1, 1), st.sets(st.sampled_from([1, 2, 3])))
def test_separation_forces_a_zero_partial_correlation(graph, coupling, known):
    K = gaussian.coupled_precision(graph, coupling)
    assert np.linalg.eigvalsh(K)[0] > gaussian.EIGENVALUE_FLOOR - 1e-12
    covariance, kept = np.linalg.inv(K), [0, 4, *known]
    marginal = np.linalg.inv(covariance[np.ix_(kept, kept)])
    got = gaussian.partial_correlation(covariance, 0, 4, list(known))
    assert got == pytest.approx(-marginal[0, 1] / np.sqrt(marginal[0, 0] * marginal[1, 1]))

    remaining = nx.from_numpy_array(graph.adjacency).subgraph(set(range(5)) - known)
    path = graph.open_path(0, 4, given=known)
    assert bool(path) == nx.has_path(remaining, 0, 4)
    assert nx.is_path(remaining, path) if path else abs(got) < 1e-12


def test_log_likelihood_is_the_mean_log_density():
    K = gaussian.coupled_precision(Graph(5, datasets.SLIDE_EDGES), 0.4)
    x = gaussian.draw_samples(np.linalg.inv(K), 50_000, 0)
    S = gaussian.sample_covariance(x)
    expected = multivariate_normal(x.mean(axis=0), np.linalg.inv(K)).logpdf(x).mean()
    assert gaussian.log_likelihood(K, S) == pytest.approx(expected)
    assert_allclose(gaussian.sample_precision(x), K, atol=0.02)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: graphical_lasso([[1, 0.5], [0.2, 1]], penalty=0.1), "symmetric"),
        (lambda: graphical_lasso([1, 2], penalty=0.1), "square"),
        (lambda: graphical_lasso(np.eye(2), penalty=-1), "at least 0"),
        (lambda: graphical_lasso(np.ones((2, 2)), penalty=0), "singular"),
        (lambda: graphical_lasso(np.eye(2), penalty=1, start=np.eye(2)), "earlier result"),
        (lambda: fit_precision(np.eye(2), edges=[(0, 2)]), "from 0 to 1"),
        (lambda: fit_precision(np.eye(2), edges=[(1, 1)]), "different nodes"),
        (lambda: gaussian.sample_precision(np.eye(5)), "at least 6"),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(EfvizError, match=cause):
        call()
