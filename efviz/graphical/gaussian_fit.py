"""Maximum likelihood for a Gaussian whose graph is known."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.graphical.graph import Graph
from efviz.graphical.precision import (
    PrecisionFit,
    checked_covariance,
    checked_start,
    solve_on_pattern,
)
from efviz.numerics.arrays import Array
from efviz.numerics.matrices import SINGULAR, diagonal_scale, inverse, log_det
from efviz.numerics.newton import last, newton_steps


def fit_precision(
    S: ArrayLike, edges: Iterable[Iterable[int]], *, start: PrecisionFit | None = None
) -> PrecisionFit:
    """Minimise tr(SK) − log det K over the K that are zero off the graph.

    Then K⁻¹ equals S on the edges and the diagonal. S may be singular, as long as
    some positive definite matrix agrees with it there.
    """
    S = checked_covariance(S)
    pattern = Graph(len(S), edges).adjacency | np.eye(len(S), dtype=bool)
    scale = diagonal_scale(S)
    R = S / scale

    def objective(K: Array) -> float:
        return float(np.vdot(R, K)) - log_det(K)

    def direction(K: Array, slope: Array) -> Array:
        return -solve_on_pattern(inverse(K), K, slope, pattern)

    guesses = [np.eye(len(S))]
    if start is not None:
        guesses.append(pattern * checked_start(start, S).precision * scale)
    try:
        first = min(guesses, key=objective)
        step = last(newton_steps(objective, lambda K: pattern * (R - inverse(K)), direction, first))
        decrement = abs(float(np.vdot(step.gradient, direction(step.point, step.gradient))))
    except np.linalg.LinAlgError:
        raise _no_maximum() from None
    # −log det is self-concordant, so a Newton decrement below 1 proves that a minimum exists.
    # A small gradient does not: it also vanishes while K runs off to infinity.
    if decrement > 0.01 or step.point.max() > 1 / SINGULAR:
        raise _no_maximum()
    converged = bool(np.abs(step.gradient).max() < 1e-8)
    return PrecisionFit(step.point / scale, inverse(step.point) * scale, "graph_mle", converged)


def match_clique(K: Array, S: Array, clique: Sequence[int]) -> Array:
    """One step of iterative proportional fitting: make K⁻¹ equal S on one clique.

    Cycling over the maximal cliques reaches the same K as `fit_precision`, more slowly.
    """
    block = np.ix_(clique, clique)
    matched = K.copy()
    matched[block] += inverse(S[block]) - inverse(inverse(K)[block])
    return matched


def _no_maximum() -> EfvizError:
    return EfvizError(
        "No MLE exists for this graph: S is singular, or too nearly so, on the linked variables, "
        "and the likelihood keeps growing. Use more samples, fewer edges or the graphical lasso."
    )
