"""How near Ax can come to b, and which entries of x must vanish when it only just arrives.

These are linear programs and least squares, from scipy. A solve that goes well never needs them.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from efviz.duality.norms import Norm
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, Mask

Domain = Literal["all", "nonnegative", "simplex"]

_NEAR_FACE = 1e-6


@dataclass(frozen=True, eq=False)
class Face:
    points: Mask
    """The points that a distribution in the ball may use."""
    normal: Array
    """A direction of θ that drives the other points' mass to 0, at no cost in the dual."""


def row_scales(A: Array) -> Array:
    """The largest size in each row, and 1 for a row of zeros."""
    scales = np.abs(A).max(axis=1)
    return np.where(scales > 0, scales, 1.0)


def nearest(A: Array, b: Array, norm: Norm, domain: Domain) -> Array:
    """An x in the domain with the least ‖Ax − b‖."""
    if domain == "simplex":
        A, b = A - b[:, np.newaxis], np.zeros_like(b)
    scale = np.abs(A).max() or 1.0
    solver = _nearest_in_l2 if norm.order == 2 else _nearest_by_linear_program
    x = solver(A / scale, b / scale, norm, domain)
    x = x if domain == "all" else x.clip(0)
    return x / x.sum() if domain == "simplex" else x


def _nearest_in_l2(A: Array, b: Array, norm: Norm, domain: Domain) -> Array:
    from scipy.optimize import nnls

    if domain == "all":
        return np.linalg.lstsq(A, b)[0]
    if domain == "simplex":
        # With b = 0, asking softly for a sum of 1 changes the size of x but not its direction.
        A, b = np.vstack([A, np.ones(A.shape[1])]), np.append(b, 1)
    return nnls(A, b, maxiter=50 * sum(A.shape))[0]


def _nearest_by_linear_program(A: Array, b: Array, norm: Norm, domain: Domain) -> Array:
    """The unknowns are x, and bounds on |Ax − b| whose sum is the norm."""
    size, bounds = A.shape[1], _bounds(norm.order, len(b))
    is_x = np.arange(size + bounds.shape[1]) < size
    total = {"A_eq": [is_x * 1.0], "b_eq": [1.0]} if domain == "simplex" else {}
    return _linear_program(
        ~is_x * 1.0,
        A_ub=np.block([[A, -bounds], [-A, -bounds]]),
        b_ub=np.r_[b, -b],
        bounds=(None if domain == "all" else 0, None),
        **total,
    )[:size]


def smallest_face(A: Array, norm: Norm, epsilon: float) -> Face:
    """The face of the hull of A's columns that holds every Ap with ‖Ap‖ ≤ ε.

    It seeks a direction n with ⟨n, column⟩ + ε‖n‖_* ≤ 0 everywhere, and below 0 for as many
    columns as it can. The ball must have flat sides, or ε must be 0.
    """
    from scipy import sparse

    scales = row_scales(A)[:, np.newaxis] if epsilon == 0 else np.abs(A).max()
    (d, size), radius = A.shape, epsilon / np.max(scales)
    bounds, unit = _bounds(norm.dual_order if epsilon else 1, d), np.eye(d)
    k = bounds.shape[1]
    # The unknowns are n, bounds on |n| whose sum is its norm, and each column's depth below 0.
    rows = [
        [(A / scales).T, np.full((size, k), radius), sparse.eye_array(size)],
        [unit, -bounds, None],
        [-unit, -bounds, None],
    ]
    found = _linear_program(
        np.r_[np.zeros(d), np.full(k, _NEAR_FACE), -np.ones(size)],
        A_ub=sparse.block_array(rows),
        b_ub=np.zeros(size + 2 * d),
        bounds=[(None, None)] * (d + k) + [(0, 1)] * size,
    )
    normal = np.where(np.abs(found[:d]) > _NEAR_FACE, found[:d], 0) / np.ravel(scales)
    return Face(found[d + k :] < _NEAR_FACE, normal)


def _bounds(order: float, d: int) -> Array:
    """M such that ‖v‖ is the least Σt with |v| ≤ Mt."""
    return np.eye(d) if order == 1 else np.ones((d, 1))


def _linear_program(costs: Array, **constraints: Any) -> Array:
    from scipy.optimize import linprog

    for tolerance in (1e-10, 1e-7):
        options = {f"{side}_feasibility_tolerance": tolerance for side in ("primal", "dual")}
        result = linprog(costs, **constraints, options=options)
        if result.success:
            return result.x
    raise EfvizError("The constraints are too badly scaled to tell whether they can be met.")
