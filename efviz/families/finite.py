"""A family of your own, on finitely many points."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.families.base import ExponentialFamily, NoSuchMember, drawn_indices, written
from efviz.families.formulas import Formula, at_each
from efviz.numerics.arrays import Array, finite, frozen
from efviz.numerics.logspace import logsumexp, softmax


class FiniteFamily(ExponentialFamily):
    """The family that φ defines on a list of points: `FiniteFamily(lambda x: x, range(1, 7))`.

    Points are numbers, or rows of numbers. `measure(x)` weighs each one, and is 1 by default.
    Points given as integers reach both functions as integers. g and its derivatives are exact sums.
    """

    def __init__(self, phi: Formula, points: ArrayLike, *, measure: Formula | None = None) -> None:
        self.points = frozen(finite(points, "The points"))
        if self.points.ndim not in (1, 2) or not self.points.size:
            raise EfvizError(f"Give a list of points, got shape {self.points.shape}.")
        self._index = {key: i for i, key in enumerate(_keys(self.points))}
        if len(self._index) < len(self.points):
            raise EfvizError("A point is listed twice. Give it more weight with `measure` instead.")
        arguments = _as_given(np.asarray(points), self.points)
        self._table = at_each(phi, arguments, "φ")
        weights = at_each(measure or (lambda x: 1), arguments, "The measure")
        for point in self.points[~np.isfinite(self._table).all(axis=1)]:
            raise EfvizError(f"φ must be finite, but at x = {written(point)} it is not.")
        for point in self.points[(weights.shape[1] > 1) | ~np.isfinite(weights[:, 0])]:
            raise EfvizError(f"The measure must be one finite number, but not at {written(point)}.")
        for point in self.points[weights[:, 0] <= 0]:
            raise EfvizError(f"The measure must be above 0, but at x = {written(point)} it is not.")
        self._log_measure = np.log(weights[:, 0])

    def __repr__(self) -> str:
        return f"FiniteFamily({len(self.points)} points)"

    @property
    def dimension(self) -> int:
        return self._table.shape[1]

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return self.points.shape[1:]

    def statistics(self, x: ArrayLike) -> Array:
        return self._table.take(self._positions(x), axis=0)

    def log_base_measure(self, x: ArrayLike) -> Array:
        return self._log_measure[self._positions(x)]

    def log_partition(self, theta: ArrayLike) -> Array:
        return logsumexp(self._log_weights(theta), axis=-1)

    def mean(self, theta: ArrayLike) -> Array:
        return softmax(self._log_weights(theta)) @ self._table

    def covariance(self, theta: ArrayLike) -> Array:
        p = softmax(self._log_weights(theta))[..., np.newaxis, :]
        # Measured from one point, an entry of φ that is constant has exactly no variance.
        table = self._table - self._table[0]
        offsets = table - p @ table
        return offsets.mT * p @ offsets

    def natural_from_mean(self, mu: ArrayLike) -> Array:
        mu = self._checked_mean(mu)
        if not _surrounded(mu, self._table):
            raise NoSuchMember(
                f"The mean {written(mu)} is on or beyond the edge of the values that φ takes, "
                "so no finite θ gives it."
            )
        return super().natural_from_mean(mu)

    def uniform_mean(self) -> Array:
        return self._table.mean(axis=0)

    def _log_weights(self, theta: ArrayLike) -> Array:
        return self._checked(theta) @ self._table.T + self._log_measure

    def _sample(self, theta: Array, size: int, rng: np.random.Generator) -> np.ndarray:
        return self.points[drawn_indices(softmax(self._log_weights(theta)), size, rng)]

    def _positions(self, x: ArrayLike) -> np.ndarray:
        x, shape = self._observations(x), self.observation_shape
        listed = x.reshape(-1, *shape)
        distinct, back = np.unique(listed, axis=0 if shape else None, return_inverse=True)
        found = np.array([self._index.get(key, -1) for key in _keys(distinct)], dtype=np.intp)
        for point in distinct[found < 0]:
            raise EfvizError(f"Observations must be among the points, got {written(point)}.")
        return found[back].reshape(x.shape[: x.ndim - len(shape)])


def _as_given(given: np.ndarray, floats: Array) -> Iterable[Any]:
    """Integers can index a list or enter a factorial. Python's own cannot overflow, either."""
    if given.dtype.kind not in "iu":
        return floats
    return given.tolist() if given.ndim == 1 else given.astype(np.int64)


def _keys(points: Array) -> list[float | tuple[float, ...]]:
    return [tuple(point) if points.ndim > 1 else point for point in points.tolist()]


def _surrounded(mu: Array, table: Array) -> bool:
    """Whether μ is inside the convex hull of the rows: no direction has them all on one side."""
    offsets = table - mu
    offsets[np.abs(offsets) <= 1e-13 * np.abs(mu)] = 0
    if len(mu) == 1:
        return bool(offsets.min() < 0 < offsets.max() or not offsets.any())
    spans = np.abs(offsets).max(axis=0)
    offsets /= np.where(spans > 0, spans, 1)
    # The most that one direction can put behind μ, with nothing ahead of it.
    behind = scipy.optimize.linprog(
        offsets.sum(axis=0),
        A_ub=offsets,
        b_ub=np.zeros(len(offsets)),
        bounds=(-1, 1),
        options={"primal_feasibility_tolerance": 1e-10},
    )
    return bool(behind.fun > -1e-7)
