import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose

from efviz import EfvizError
from efviz.duality import Csiszar, Infeasible, Problem, SquaredNorm, regularised_density, tikhonov
from efviz.duality.densities import REGULARISERS
from tests.references import assert_matches, cases

X = np.linspace(-5, 5, 401)
every_shape = pytest.mark.parametrize("shape", [(3, 7), (5, 5), (8, 3)])


def system(shape):
    rng = np.random.default_rng(0)
    return rng.normal(size=shape), rng.normal(size=shape[0])


@pytest.mark.parametrize("case", cases("tikhonov"))
def test_reference_cases(case):
    assert_matches(tikhonov(**case["input"]).x, case["expected"]["x"], case["tolerance"])


@every_shape
def test_both_forms_of_tikhonov_and_the_general_problem_agree(shape):
    A, b = system(shape)
    fit = tikhonov(A, b, penalty=0.3)
    assert_allclose(fit.x, np.linalg.solve(A.T @ A + 0.3 * np.eye(shape[1]), A.T @ b))
    assert fit.epsilon == pytest.approx(np.linalg.norm(A @ fit.x - b))
    assert tikhonov(A, b, epsilon=fit.epsilon).penalty == pytest.approx(0.3)
    assert_allclose(Problem(SquaredNorm(), A, b, epsilon=fit.epsilon).solve().x, fit.x)


@every_shape
def test_the_ends_are_the_pseudoinverse_and_zero(shape):
    A, b = system(shape)
    exact = tikhonov(A, b, penalty=0)
    assert_allclose(exact.x, np.linalg.pinv(A) @ b)
    assert_allclose(tikhonov(A, b, epsilon=exact.epsilon).x, exact.x)
    assert tikhonov(A, b, epsilon=100).penalty == np.inf
    assert not tikhonov(A, b, epsilon=100).x.any()


def test_a_ball_below_the_least_squares_misfit_is_refused():
    A, b = [[1], [1]], [0, 2]
    for attempt in (lambda: tikhonov(A, b, epsilon=1), Problem(SquaredNorm(), A, b).solve):
        with pytest.raises(Infeasible) as refusal:
            attempt()
        assert refusal.value.smallest_epsilon == pytest.approx(np.sqrt(2))


@pytest.mark.parametrize(("norm", "order"), [("l2", 2), ("l1", 1), ("linf", np.inf)])
def test_the_dual_climbs_to_the_primal_value_of_cvxpy(norm, order):
    (A, b), x = system((5, 9)), cp.Variable(9)
    ball = cp.norm(A @ x - b, order) <= 0.4
    value = cp.Problem(cp.Minimize(cp.sum_squares(x) / 2), [ball]).solve(solver="CLARABEL")
    problem = Problem(SquaredNorm(), A, b, norm=norm, epsilon=0.4)
    solution = problem.solve()
    assert solution.primal == pytest.approx(value, abs=1e-7)
    assert solution.duality_gap < 1e-12
    guesses = solution.theta + np.random.default_rng(0).normal(0, 0.1, size=(30, 5))
    assert max(map(problem.dual, guesses)) < solution.primal


@pytest.mark.parametrize(
    ("regulariser", "exact"),
    [
        ("squared_norm", 3 / (4 * np.sqrt(5)) * (1 - X**2 / 5).clip(0)),
        ("smoothness", 15 / (16 * np.sqrt(7)) * (1 - X**2 / 7).clip(0) ** 2),
        ("entropy", np.exp(-(X**2) / 2) / np.sqrt(2 * np.pi)),
    ],
)
def test_each_regulariser_gives_its_known_density(regulariser, exact):
    fit = regularised_density(X, [0, 1], regulariser=regulariser)
    assert fit.converged
    assert_allclose(fit.density, exact, atol=5e-5)


@pytest.mark.parametrize("moments", [[1], [3, 10], [0, 20], [0, 1, 1, 5], [0, 0.02]])
def test_the_smoothest_density_agrees_with_cvxpy(moments):
    x, p = X[::8], cp.Variable(51, nonneg=True)
    matched = [x**k @ p == moment for k, moment in enumerate([1, *moments])]
    roughness = cp.sum_squares(cp.diff(cp.hstack([0, p, 0])))
    cp.Problem(cp.Minimize(1e3 * roughness), matched).solve(solver="CLARABEL")
    fit = regularised_density(x, moments, regulariser="smoothness")
    assert fit.converged
    assert_allclose(fit.density * fit.spacing, p.value, atol=1e-5)


@pytest.mark.parametrize("regulariser", REGULARISERS)
def test_a_negative_variance_is_refused(regulariser):
    with pytest.raises(Infeasible):
        regularised_density(X, [2, 1], regulariser=regulariser)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: tikhonov([[1]], [1]), "either"),
        (lambda: tikhonov([[1]], [1], epsilon=1, penalty=1), "either"),
        (lambda: tikhonov([[1]], [1, 2], penalty=1), "one entry for each"),
        (lambda: tikhonov([1], [1], penalty=1), "matrix"),
        (lambda: tikhonov([[1]], [1], penalty=-1), "at least 0"),
        (lambda: Problem(abs, [[1]], [1]), "must be an objective"),
        (lambda: Problem(Csiszar([1, 1]), [[1]], [1]), "takes 2 numbers"),
        (lambda: Problem(SquaredNorm(), [[1]], [1]).dual([1, 2]), "θ must have"),
        (lambda: regularised_density([0, 1, 3], [1], regulariser="entropy"), "evenly"),
        (lambda: regularised_density(X, [], regulariser="entropy"), "row of numbers"),
        (lambda: regularised_density(X, [1], regulariser="l2"), "no regulariser"),
    ],
)
def test_bad_input_is_refused_by_name(attempt, cause):
    with pytest.raises(EfvizError, match=cause):
        attempt()
