"""Checks that turn a caller's numbers into arrays, or refuse them by name."""

import math
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from efviz.errors import EfvizError

Array: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Seed: TypeAlias = np.random.Generator | int | None


def as_array(values: ArrayLike, what: str, *, copy: bool = True) -> Array:
    """`values` as floats. `what` starts the sentence of a refusal."""
    # numpy would drop the mask, and use the values that it hides.
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise EfvizError(f"{what} must be unmasked. Leave the masked entries out first.")
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex")
        return np.array(values, dtype=float, copy=copy or None)
    except (TypeError, ValueError, OverflowError) as error:
        raise EfvizError(f"{what} must be real numbers, in rows of equal length.") from error


def require(holds: Mask | np.bool_, values: Array, rule: str) -> None:
    """Refuse the first of `values` that breaks the rule."""
    if not holds.all():
        raise EfvizError(f"{rule}, got {values[~holds].flat[0]:.12g}.")


def finite(values: ArrayLike, what: str) -> Array:
    array = as_array(values, what)
    require(np.isfinite(array), array, f"{what} must be finite")
    return array


def moderate(values: ArrayLike, what: str) -> Array:
    """Small enough that the product of a few of them, or its square, does not overflow."""
    array = finite(values, what)
    require(np.abs(array) <= 1e50, array, f"{what} must be at most 10⁵⁰ in size")
    return array


def nonnegative(values: ArrayLike, what: str) -> Array:
    array = finite(values, what)
    require(array >= 0, array, f"{what} cannot be negative")
    return array


def positive(values: ArrayLike, what: str) -> Array:
    array = finite(values, what)
    require(array > 0, array, f"{what} must be above 0")
    return array


def shaped(array: Array, what: str, shape: tuple[int, ...]) -> Array:
    if array.shape != shape:
        raise EfvizError(f"{what} must have shape {shape}, got shape {array.shape}.")
    return array


def plain(array: Array) -> Array | float:
    """A Python number in place of an array without axes, so that it prints as one."""
    return array if np.ndim(array) else float(array)


def probabilities(values: ArrayLike, what: str, size: int) -> Array:
    """`size` nonnegative numbers that sum to one."""
    p = nonnegative(values, what)
    if p.shape != (size,):
        raise EfvizError(f"{what} must have {size} entries, got shape {p.shape}.")
    if abs(p.sum() - 1) > 1e-9:
        raise EfvizError(f"{what} must sum to 1, got {p.sum():.12g}.")
    return p


def number(
    value: Any, what: str, *, at_least: float = -math.inf, above: float = -math.inf
) -> float:
    """One finite number, within the given bound."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    try:
        checked = float(value) if isinstance(value, Real) else math.nan
    except OverflowError:
        raise EfvizError(f"{what} must be a finite number, but it is beyond 10³⁰⁸.") from None
    if isinstance(value, bool) or not math.isfinite(checked):
        raise EfvizError(f"{what} must be a finite number, got {value!r}.")
    if checked < at_least:
        raise EfvizError(f"{what} must be at least {at_least:g}, got {checked:g}.")
    if checked <= above:
        raise EfvizError(f"{what} must be above {above:g}, got {checked:g}.")
    return checked


def whole(value: Any, what: str, *, at_least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < at_least:
        raise EfvizError(f"{what} must be a whole number of at least {at_least}, got {value!r}.")
    return int(value)


def seeded(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise EfvizError(f"rng must be a generator or a seed from 0 up, got {rng!r}.") from None


def frozen(array: Array) -> Array:
    """Make `array` read-only, so that results and caches can share it."""
    array.flags.writeable = False
    return array
