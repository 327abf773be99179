"""Symmetric positive definite matrices."""

import math

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, finite

SINGULAR = 1e-11
"""On a unit diagonal, an eigenvalue below this cannot be told from zero."""


def symmetric(values: ArrayLike, what: str) -> Array:
    matrix = finite(values, what)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise EfvizError(f"{what} must be a square matrix, got shape {matrix.shape}.")
    scale = np.sqrt(np.abs(np.diag(matrix)))
    unequal = np.abs(matrix - matrix.T) > 1e-8 * np.outer(scale, scale)
    if unequal.any():
        i, j = np.argwhere(unequal)[0]
        raise EfvizError(
            f"{what} must be symmetric, but entry ({i}, {j}) is {matrix[i, j]:g} "
            f"and entry ({j}, {i}) is {matrix[j, i]:g}."
        )
    return (matrix + matrix.T) / 2


def log_det(matrix: Array) -> float:
    """log det of a symmetric matrix, or −∞ unless it is positive definite."""
    try:
        return 2 * float(np.log(np.linalg.cholesky(matrix).diagonal()).sum())
    except np.linalg.LinAlgError:
        return -math.inf


def inverse(matrix: Array) -> Array:
    """The inverse of a symmetric matrix, symmetric to the last digit."""
    inverted = np.linalg.inv(matrix)
    return (inverted + inverted.T) / 2


def diagonal_scale(matrix: Array) -> Array:
    """√(M_ii M_jj) for every entry, of one matrix or of each in a stack."""
    root = np.sqrt(matrix.diagonal(axis1=-2, axis2=-1))
    scale: Array = root[..., np.newaxis] * root[..., np.newaxis, :]
    return scale


def unit_diagonal(matrix: Array) -> Array:
    """M_ij / √(M_ii M_jj). For a covariance, these are the correlations."""
    return matrix / diagonal_scale(matrix)


def smallest_eigenvalue(matrix: Array) -> float:
    return float(np.linalg.eigvalsh(matrix)[0])
