"""Damped Newton's method for smooth convex functions."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from efviz.numerics.arrays import Array

Step = TypeVar("Step")

_MAX_HALVINGS = 60
_ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class NewtonStep:
    point: Array
    value: float
    gradient: Array
    length: float
    """The share of the full Newton step that led here: 1, ½, ¼, …, and 0 at the start."""


def newton_steps(
    objective: Callable[[Array], float],
    gradient: Callable[[Array], Array],
    direction: Callable[[Array, Array], Array],
    start: Array,
    *,
    max_steps: int = 200,
    cancelled: Callable[[Array], float] = lambda point: 0.0,
) -> Iterator[NewtonStep]:
    """Yield `start` and each iterate, until floating point allows no further progress.

    `objective` is +∞ outside its domain. `direction(point, gradient)` is −Hessian⁻¹ · gradient.
    `cancelled(point)` is the size of any terms that cancel in the objective, and so blur it.
    The caller judges the last step by its own optimality conditions.
    """
    here = NewtonStep(start, objective(start), gradient(start), 0.0)
    yield here
    for _ in range(max_steps):
        size = 1 + abs(here.value) + np.abs(here.point).sum() + cancelled(here.point)
        full_step = direction(here.point, here.gradient)
        following = _damped(objective, gradient, here, full_step, _ROUNDING * size)
        if following is None:
            return
        here = following
        yield here


def _damped(
    objective: Callable[[Array], float],
    gradient: Callable[[Array], Array],
    here: NewtonStep,
    full_step: Array,
    noise: float,
) -> NewtonStep | None:
    """Halve the step until it stays in the domain and the objective falls."""
    promised = -float(np.vdot(here.gradient, full_step))
    length = 1.0
    for _ in range(_MAX_HALVINGS):
        point = here.point + length * full_step
        value = objective(point)
        if promised <= 100 * noise and np.isfinite(value):
            # The objective is flat to rounding here, but the gradient still has digits to gain.
            slope = gradient(point)
            gained = np.linalg.norm(slope) < 0.9 * np.linalg.norm(here.gradient)
            return NewtonStep(point, value, slope, length) if gained else None
        if value < here.value - 1e-4 * length * promised:
            return NewtonStep(point, value, gradient(point), length)
        length /= 2
    return None


def newton_direction(hessian: Array, gradient: Array) -> Array:
    """−Hessian⁺ · gradient. The Hessian may be singular, and its variables in any units."""
    scale = np.sqrt(np.abs(hessian.diagonal()))
    scale[scale == 0] = 1
    return -np.linalg.lstsq(hessian / scale / scale[:, np.newaxis], gradient / scale)[0] / scale


def last(steps: Iterable[Step]) -> Step:
    """Run a solver to its end."""
    return deque(steps, maxlen=1)[0]
