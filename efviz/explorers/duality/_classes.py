"""Two classes of points in a plane, over a map of what a classifier says."""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from efviz.duality.boosting import Boosted, adaboost_steps
from efviz.explorers.duality import _points
from efviz.explorers.duality._points import CORNER, ERASE, PITCH, Points
from efviz.numerics.arrays import Array
from efviz.plots import Contours, Panel, Picture, Polygons, theme
from efviz.plots.shapes import circles, rectangles
from efviz.widgets.settings import Choice
from efviz.widgets.targets import Changes

ROUNDS = 40
HEIGHT = 347
PANEL = Panel.bare(stacked_height=267)
"""With HEIGHT, this gives both axes the same scale."""
EMPTY = "There are no points yet. Click in the picture to add some of each kind."
LABELS = {"plus": (1.0,), "minus": (-1.0,), ERASE: None}
BRUSH = Choice(
    "a click", {"plus": "adds a + (disc)", "minus": "adds a − (square)", ERASE: "erases"}
)
ACTIONS: dict[str, Callable[[Any], Changes]] = {
    "Click the centre": lambda state: _points.add_at_centre(state.points, LABELS[state.brush]),
    "Clear": lambda state: {"points": ()},
}

# A stump cuts halfway between two points, so with half their pitch it cuts between pixels.
ACROSS, UP = (np.arange(PITCH / 4 - end, end, PITCH / 2) for end in CORNER)


def _labelled(side: Callable[[Array, Array], Array], seed: int) -> Points:
    """A shaken grid of points, without those that lie too near the border side(x, y) = 0."""
    grid = np.stack(np.meshgrid(np.linspace(-2.5, 2.5, 8), np.linspace(-1.5, 1.5, 5)), axis=-1)
    spots = (grid + np.random.default_rng(seed).uniform(-0.24, 0.24, grid.shape)).round(1)
    x, y = spots.reshape(-1, 2).T
    kept = np.abs(side(x, y)) > 0.25
    return tuple(map(tuple, np.column_stack([x, y, np.sign(side(x, y))])[kept].tolist()))


SLOPE = _labelled(lambda x, y: y - 0.6 * x, seed=0)
ISLAND = _labelled(lambda x, y: 1.5 - np.hypot(0.9 * x, 1.2 * y), seed=1)
CHECKERBOARD = tuple(
    (across * x, up * y, float(across * up))
    for across in (-1, 1)
    for up in (-1, 1)
    for x, y in ((0.6, 0.5), (1.5, 0.7), (2.4, 0.4), (0.8, 1.4), (1.7, 1.6), (2.5, 1.2))
)
ONE_WRONG = (*SLOPE, (-1.4, 1.1, -1.0))
POINTS = _points.picked(SLOPE)


def examples(points: Points) -> tuple[Array, Array]:
    table = np.reshape(points, (-1, 3))
    return table[:, :2], table[:, 2]


@lru_cache(maxsize=4)
def boosted(points: Points) -> list[Boosted]:
    """The vote after 0, 1, 2, … rounds."""
    return list(islice(adaboost_steps(*examples(points)), ROUNDS + 1)) if points else []


class ClassPlot:
    """Discs are + and squares are −. A red rim marks a point on the wrong side."""

    def __init__(self, ax: Axes, title: str) -> None:
        self.ax = ax
        ax.set(title=title, xticks=[], yticks=[])
        ax.set(xlim=(-CORNER[0], CORNER[0]), ylim=(-CORNER[1], CORNER[1]))
        ax.spines[:].set(visible=True, color=theme.FAINT)
        self._map = Picture(ax)
        self._border = Contours(ax, ACROSS, UP, role=theme.TRUTH)
        self._marks = Polygons(ax, zorder=4)

    def show_map(self, leaning: Array | None) -> None:
        """`leaning` runs from −1 to 1 on the grid of ACROSS and UP."""
        leaning = np.zeros((len(UP), len(ACROSS))) if leaning is None else leaning
        self._map.update(theme.signed_colors(0.22 * leaning * np.abs(leaning)))
        self._border.update(leaning, [1e-12])

    def show_points(self, points: Points, wrong: ArrayLike, areas: ArrayLike = 1) -> None:
        centres, signs = examples(points)
        radii = np.broadcast_to(0.025 + 0.07 * np.sqrt(areas), signs.shape)
        (x, y), half = centres.T, 0.88 * radii
        shapes = circles(centres, radii), rectangles(x - half, y - half, x + half, y + half)
        self._marks.update(
            [shapes[int(sign < 0)][i] for i, sign in enumerate(signs)],
            fills=[(theme.POSITIVE if sign > 0 else theme.NEGATIVE).ink for sign in signs],
            strokes=np.where(wrong, theme.FAULT.color, theme.PAPER).tolist(),
            widths=np.where(wrong, 2.4, 0.8),
        )
