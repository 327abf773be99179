"""Flat vectors whose last d² entries are a symmetric matrix, written row by row."""

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, shaped
from efviz.numerics.matrices import symmetric, unit_diagonal


def split(vector: Array, d: int) -> tuple[Array, Array]:
    """The leading entries and the matrix. Only its symmetric part counts in ⟨φ, θ⟩."""
    matrix = vector[..., -d * d :].reshape(*vector.shape[:-1], d, d)
    return vector[..., : -d * d], (matrix + matrix.mT) / 2


def joined(head: Array, matrix: Array) -> Array:
    return np.concatenate([head, matrix.reshape(*matrix.shape[:-2], matrix.shape[-1] ** 2)], -1)


def block_covariance(head: Array, cross: Array, tail: Array) -> Array:
    """One matrix, from blocks of shapes (…, k, k), (…, k, d, d) and (…, d, d, d, d)."""
    size = cross.shape[-1] ** 2
    cross = cross.reshape(*cross.shape[:-2], size)
    return np.block([[head, cross], [cross.mT, tail.reshape(*tail.shape[:-4], size, size)]])


def paired(a: Array, b: Array) -> Array:
    """a_ik b_jl + a_il b_jk, the pattern of Cov(X_ij, X_kl)."""
    product = np.einsum("...ik,...jl->...ijkl", a, b)
    return product + product.mT


def rounding(d: int) -> float:
    """How far rounding can lift a zero eigenvalue of a d × d matrix with a unit diagonal."""
    return 4 * d * float(np.finfo(float).eps)


def log_dets(matrices: Array, rule: str) -> Array:
    """log det of each symmetric matrix. One that is not positive definite breaks the rule."""
    try:
        roots = np.linalg.cholesky(matrices)
    except np.linalg.LinAlgError:
        lowest = np.linalg.eigvalsh(matrices)[..., 0].min()
        raise EfvizError(f"{rule}, but it has the eigenvalue {lowest:.6g}.") from None
    pivots = np.diagonal(roots, axis1=-2, axis2=-1)
    # Rounding lets Cholesky through on many a singular matrix. Only the suspects get a closer look.
    scales = np.sqrt(np.diagonal(matrices, axis1=-2, axis2=-1))
    suspect = (pivots / scales).prod(axis=-1) < 1e-5
    if suspect.any():
        lowest = np.linalg.eigvalsh(unit_diagonal(matrices[suspect])).min()
        if lowest < rounding(matrices.shape[-1]):
            raise EfvizError(f"{rule}, but it has the eigenvalue 0, up to rounding.")
    return 2 * np.log(pivots).sum(axis=-1)


def definite(values: ArrayLike, what: str, d: int) -> Array:
    matrix = shaped(symmetric(values, what), what, (d, d))
    log_dets(matrix, f"{what} must be positive definite")
    return matrix
