"""Training points that the learner adds and erases in the picture."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from efviz.errors import EfvizError
from efviz.numerics.arrays import finite, require
from efviz.plots import Region
from efviz.widgets.settings import Picked
from efviz.widgets.targets import Changes, Drag

Points = tuple[tuple[float, ...], ...]
"""Two coordinates for each point, and then its label if it has one."""
Brushes = Mapping[str, Sequence[float] | None]
"""The label that each brush puts after a new point's coordinates. The eraser has None."""

MAX_POINTS = 80
CORNER = (3.0, 2.0)
"""The picture runs from minus this to plus this."""
PITCH = 0.1
"""New points snap to a grid this fine."""
ERASE = "erase"
_REACH = 0.25


def picked(example: Points) -> Picked:
    """The setting for points like those of `example`."""
    columns = len(example[0])
    crowd = tuple((*example[0][:2], *example[-i % len(example)][2:]) for i in range(MAX_POINTS))
    return Picked("points", partial(_checked, columns), ((), crowd, example[:1]))


def _checked(columns: int, points: Any) -> Points:
    if len(points) > MAX_POINTS:
        raise EfvizError(f"There is room for {MAX_POINTS} points. Erase some first.")
    rows = finite(points, "The points") if len(points) else np.empty((0, columns))
    if rows.shape != (len(points), columns):
        raise ValueError("not a table")
    inside = f"Points must lie within ±{CORNER[0]:g} across and ±{CORNER[1]:g} up"
    require(np.abs(rows[:, :2]) <= CORNER, rows[:, :2], inside)
    require(np.abs(rows[:, 2:]) == 1, rows[:, 2:], "Each label must be −1 or +1")
    return tuple(map(tuple, rows.tolist()))


@dataclass(frozen=True)
class Canvas(Drag):
    """The pointer paints points. Arrow keys move the newest, for those who have no pointer."""

    move: Callable[[float, float], Changes]

    def nudged(self, right: float, up: float) -> Changes:
        return self.move(self.at[0] + right * self.step[0], self.at[1] + up * self.step[1])


def canvas(name: str, ax: Axes, points: Points, label: Sequence[float] | None) -> Canvas:
    """New points get `label` after their coordinates. With None, the pointer erases."""

    def paint(x: float, y: float) -> Changes:
        spot = _snapped(x, y)
        far = tuple(point for point in points if math.dist(point[:2], spot) > _REACH)
        if label is None:
            return {"points": far}
        # A drag repeats this call, so a spot that is taken gets no second point.
        return {"points": (*points, (*spot, *label))} if far == points else {}

    def move(x: float, y: float) -> Changes:
        return {"points": (*points[:-1], (*_snapped(x, y), *points[-1][2:]))} if points else {}

    x, y = points[-1][:2] if points else (0.0, 0.0)
    return Canvas(name, Region.whole(ax), paint, (x, y), (PITCH, PITCH), move)


def actions(brushes: Brushes) -> dict[str, Callable[[Any], Changes]]:
    """Buttons for a state with `points` and a `brush`. The first serves the keyboard."""

    def click_the_centre(state: Any) -> Changes:
        if (label := brushes[state.brush]) is None:
            return {"points": state.points[:-1]}
        return {"points": (*state.points, (0.0, 0.0, *label))}

    return {"Click the centre": click_the_centre, "Clear": lambda state: {"points": ()}}


def _snapped(x: float, y: float) -> tuple[float, float]:
    inner = np.subtract(CORNER, PITCH)
    across, up = np.clip((x, y), -inner, inner).round(1) + 0.0
    return float(across), float(up)
