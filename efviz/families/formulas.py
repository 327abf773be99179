"""Evaluating the φ and the measure that a learner writes."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, as_array

Formula = Callable[[Any], Any]
"""Takes one x. Returns a number, or a tuple of them."""


def at_each(formula: Formula, points: Iterable[Any], what: str) -> Array:
    """One row for each point, from one call each. A point at which it fails gets NaN."""
    if not callable(formula):
        raise EfvizError(f"{what} must be a function of x, such as lambda x: x, got {formula!r}.")
    with np.errstate(all="ignore"):
        rows = [_at(formula, point, what) for point in points]
    widths = {len(row) for row in rows if row is not None} or {1}
    if len(widths) > 1 or 0 in widths:
        raise EfvizError(f"{what} must return equally many numbers for every x.")
    failed = np.full(widths.pop(), math.nan)
    return np.array([failed if row is None else row for row in rows])


def at_all(formula: Formula, numbers: Array, what: str) -> Array:
    """Like `at_each`, but in one call if the formula works on a whole array."""
    try:
        with np.errstate(all="ignore"):
            result = formula(numbers)
        if result is None:
            return at_each(formula, numbers, what)
        columns = result if isinstance(result, tuple | list) else np.atleast_2d(result)
        return np.column_stack([np.broadcast_to(c, numbers.shape) for c in columns]).astype(float)
    except (TypeError, ValueError, LookupError):
        return at_each(formula, numbers, what)


def _at(formula: Formula, point: Any, what: str) -> Array | None:
    try:
        value = formula(point)
    except (ArithmeticError, ValueError):
        return None
    except (TypeError, LookupError) as error:
        raise EfvizError(f"{what} fails at x = {point}: {error}.") from error
    if value is None:
        raise EfvizError(f"{what} returned nothing. Does it lack a `return`?")
    return as_array(value, f"The values of {what}").ravel()
