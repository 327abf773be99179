"""Gaussian graphical models: the zeros of the precision K = Σ⁻¹ are the missing edges."""

from collections.abc import Sequence

import numpy as np

from efviz.errors import EfvizError
from efviz.graphical.graph import Graph
from efviz.numerics.arrays import Array, Seed
from efviz.numerics.matrices import (
    SINGULAR,
    inverse,
    log_det,
    smallest_eigenvalue,
    unit_diagonal,
)

EIGENVALUE_FLOOR = 0.1


def coupled_precision(graph: Graph, coupling: float) -> Array:
    """K = I − w·A, with the diagonal raised if an eigenvalue would fall below the floor."""
    precision = np.eye(graph.size) - coupling * graph.adjacency
    shortfall = max(0.0, EIGENVALUE_FLOOR - smallest_eigenvalue(precision))
    return precision + shortfall * np.eye(graph.size)


def conditional_covariance(covariance: Array, of: Sequence[int], given: Sequence[int]) -> Array:
    """Σ_AA − Σ_AC Σ_CC⁻¹ Σ_CA. It does not depend on the values that are given."""
    a, c = list(of), list(given)
    cross = covariance[a][:, c]
    return covariance[a][:, a] - cross @ np.linalg.solve(covariance[c][:, c], cross.T)


def partial_correlation(covariance: Array, i: int, j: int, given: Sequence[int] = ()) -> float:
    """The correlation of x_i and x_j that is left once the `given` variables are known."""
    return float(unit_diagonal(conditional_covariance(covariance, (i, j), given))[0, 1])


def unexplained(
    samples: Array, covariance: Array, of: Sequence[int], given: Sequence[int]
) -> Array:
    """x_A − E[x_A | x_C] for samples from N(0, Σ), in units of its standard deviation."""
    a, c = list(of), list(given)
    weights = np.linalg.solve(covariance[c][:, c], covariance[c][:, a])
    deviations = np.sqrt(np.diag(conditional_covariance(covariance, of, given)))
    return (samples[:, a] - samples[:, c] @ weights) / deviations


def partial_correlations(precision: Array) -> Array:
    """−K_ij / √(K_ii K_jj): each pair's correlation given all the other variables."""
    return 2 * np.eye(len(precision)) - unit_diagonal(precision)


def draw_samples(covariance: Array, m: int, rng: Seed) -> Array:
    """m rows from N(0, Σ). With one seed, a larger m extends the same sample."""
    noise = np.random.default_rng(rng).standard_normal((m, len(covariance)))
    return noise @ np.linalg.cholesky(covariance).T


def sample_covariance(samples: Array) -> Array:
    """S, about the sample mean and with divisor m."""
    centred = samples - samples.mean(axis=0)
    return centred.T @ centred / len(samples)


def sample_precision(samples: Array) -> Array:
    """S⁻¹, the MLE of K when no edge is ruled out."""
    m, d = samples.shape
    if m <= d:
        raise EfvizError(
            f"With {m} samples of {d} variables, S has no inverse: that takes at least {d + 1}."
        )
    S = sample_covariance(samples)
    if not np.diag(S).all() or smallest_eigenvalue(unit_diagonal(S)) < SINGULAR:
        raise EfvizError("S has no inverse, because some combination of the variables is constant.")
    return inverse(S)


def log_likelihood(precision: Array, S: Array) -> float:
    """The mean log density of a sample with covariance S: ½(log det K − tr SK − d log 2π)."""
    return (log_det(precision) - float(np.vdot(S, precision)) - len(S) * np.log(2 * np.pi)) / 2
