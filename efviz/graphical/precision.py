"""What the two estimators of a precision matrix share: input, Newton system and result."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.graphical.graph import Edge, Graph
from efviz.numerics.arrays import Array, Mask
from efviz.numerics.matrices import smallest_eigenvalue, symmetric, unit_diagonal

_LARGEST_DIRECT_SOLVE = 600


@dataclass(frozen=True, eq=False)
class PrecisionFit:
    precision: Array
    """K, with exact zeros where there is no edge."""
    covariance: Array
    """K⁻¹."""
    method: str
    converged: bool
    """Whether the optimality conditions hold."""

    @property
    def edges(self) -> tuple[Edge, ...]:
        return Graph.from_pattern(self.precision != 0).edges


def checked_covariance(values: ArrayLike) -> Array:
    """S, if it could be the covariance of variables that all vary. It may be singular."""
    S = symmetric(values, "The covariance S")
    for i, variance in enumerate(np.diag(S)):
        if variance <= 0:
            raise EfvizError(f"Variable {i} has variance {variance:g}, but each must be above 0.")
    lowest = smallest_eigenvalue(unit_diagonal(S))
    if lowest < -1e-8:
        raise EfvizError(
            f"S is not a covariance matrix: its correlations have the eigenvalue {lowest:.3g}, "
            "so some combination of the variables would have a negative variance."
        )
    return S


def checked_start(start: PrecisionFit, S: Array) -> PrecisionFit:
    if not isinstance(start, PrecisionFit) or start.precision.shape != S.shape:
        raise EfvizError(f"start must be an earlier result for {len(S)} variables.")
    return start


def solve_on_pattern(M: Array, target: Array, pattern: Mask) -> Array:
    """The symmetric X that is zero off `pattern` and has M X M = target on it.

    X ↦ M X M is the Hessian of −log det at M⁻¹, so this gives Newton's step.
    """
    i, j = np.nonzero(np.triu(pattern))
    if len(i) > _LARGEST_DIRECT_SOLVE:
        return _solve_iteratively(M, target, pattern)
    rows_i, rows_j = M[i], M[j]
    hessian = rows_i[:, i] * rows_j[:, j] + rows_i[:, j] * rows_j[:, i]
    upper = np.zeros_like(M)
    upper[i, j] = np.linalg.solve(hessian, target[i, j])
    return upper + upper.T


def _solve_iteratively(M: Array, target: Array, pattern: Mask) -> Array:
    """Conjugate gradients, which never form the Hessian's d⁴ entries."""
    from scipy.sparse.linalg import LinearOperator, cg

    def sandwich(outer: Array) -> LinearOperator:
        return LinearOperator(
            (M.size, M.size), lambda x: (pattern * (outer @ x.reshape(M.shape) @ outer)).ravel()
        )

    right = (pattern * target).ravel()
    flat, _ = cg(sandwich(M), right, rtol=1e-8, maxiter=2000, M=sandwich(np.linalg.inv(M)))
    X = flat.reshape(M.shape)
    return (X + X.T) / 2
