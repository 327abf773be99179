"""The convex conjugate f*(u) = sup ux − f(x) of a function of one variable."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from efviz.duality.divergences import KL
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, as_array, finite, require


def conjugate(x: ArrayLike, values: ArrayLike, slopes: ArrayLike) -> Array:
    """f* at each of the `slopes`, for an f with these `values` at the rising points `x`.

    f is +∞ everywhere else, and a value may be +∞ too. Applied twice, this gives f**.
    """
    x, values = checked_grid(x), as_array(values, "The values")
    if values.shape != x.shape:
        raise EfvizError(
            f"There must be {len(x)} values, one for each x, got shape {values.shape}."
        )
    require(values > -np.inf, values, "The values must be numbers or +∞")
    if not np.isfinite(values).any():
        raise EfvizError("At least one of the values must be finite.")
    slopes = finite(slopes, "The slopes")
    best = touching(x, values, slopes)
    return slopes * x[best] - values[best]


def touching(x: Array, values: Array, slopes: ArrayLike) -> NDArray[np.intp]:
    """The index of the point that a line of each slope meets first, as it rises from below."""
    corners = lower_hull(x, values)
    return corners[np.searchsorted(np.diff(values[corners]) / np.diff(x[corners]), slopes)]


def lower_hull(x: Array, values: Array) -> NDArray[np.intp]:
    """The indices of the corners of f**, the largest convex function below the points."""
    xs, ys = x.tolist(), values.tolist()
    corners: list[int] = []
    for k in np.flatnonzero(np.isfinite(values)).tolist():
        while len(corners) > 1:
            i, j = corners[-2:]
            if (ys[j] - ys[i]) * (xs[k] - xs[j]) < (ys[k] - ys[j]) * (xs[j] - xs[i]):
                break
            corners.pop()
        corners.append(k)
    return np.array(corners)


def checked_grid(x: ArrayLike) -> Array:
    x = finite(x, "The grid")
    if x.ndim != 1 or not x.size or (np.diff(x) <= 0).any():
        raise EfvizError("The grid must be one row of numbers, each above the one before.")
    return x


@dataclass(frozen=True)
class Pair:
    """A convex function and its conjugate, in closed form. Both may give +∞."""

    f: Callable[[Array], Array]
    conjugate: Callable[[Array], Array]

    def tilted(self, a: float) -> "Pair":
        """Adding ax to f moves f* to the right by a."""
        return Pair(lambda x: self.f(x) + a * x, lambda u: self.conjugate(u - a))

    def interval_dual(self, theta: Array, b: float, epsilon: float) -> Array:
        """The dual objective of "minimise f(x) subject to |x − b| ≤ ε"."""
        return b * theta - self.conjugate(theta) - epsilon * np.abs(theta)

    def swapped(self) -> "Pair":
        """f** = f, provided that f is closed."""
        return Pair(self.conjugate, self.f)


def _x_log_x(x: Array) -> Array:
    return np.where(x < 0, np.inf, KL().h(x))


_ABSOLUTE = Pair(np.abs, lambda u: np.where(np.abs(u) <= 1, 0.0, np.inf))

PAIRS = {
    "square": Pair(lambda x: x**2 / 2, lambda u: u**2 / 2),
    "exponential": Pair(np.exp, lambda u: _x_log_x(u) - u),
    "coin": Pair(lambda x: np.logaddexp(0, x), lambda u: _x_log_x(u) + _x_log_x(1 - u)),
    "absolute": _ABSOLUTE,
    "ball": _ABSOLUTE.swapped(),
}
"""`coin` is the Bernoulli log-partition, with minus the entropy. `ball` is 0 on [−1, 1]."""

JUMP = Pair(
    lambda x: np.select([x > 0, x == 0], [0.0, 1.0], np.inf),
    lambda u: np.where(u <= 0, 0.0, np.inf),
)
"""Convex but not closed: 0 for x > 0, and 1 at 0. Its conjugate cannot see the jump."""
