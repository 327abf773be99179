"""A forest of labelled boxes, laid out afresh at each update. Its data units are pixels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from efviz.numerics.arrays import Array
from efviz.plots.labels import Labels
from efviz.plots.shapes import Polygons, Segments
from efviz.plots.theme import INK, MUTED, PAPER

Pair = tuple[int, int]

_HALF_HEIGHT = 12
_WIDEST_SLOT, _TALLEST_ROW = 150, 105
_TURN = np.linspace(-np.pi / 2, np.pi / 2, 9)
_RIGHT_END = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True)
class Box:
    text: str
    fill: Any = PAPER
    stroke: Any = INK
    width: float = 1.4


class BoxForest:
    """Links carry a label in the middle, and may have an arrow on either side."""

    def __init__(self, ax: Axes) -> None:
        self._size = np.array(ax.bbox.size)
        ax.set(xlim=(0, self._size[0]), ylim=(0, self._size[1]))
        ax.set_axis_off()
        self._links = Segments(ax, color=MUTED, linewidth=1.4, zorder=1)
        self._arrows = Polygons(ax, linewidth=0, zorder=2)
        self._boxes = Polygons(ax, zorder=3, clip_on=False)
        self._texts = Labels(ax, size=10, bold=True)
        self._link_texts = Labels(ax, size=9, color=MUTED)

    def update(
        self,
        boxes: Sequence[Box],
        downward: Sequence[Pair],
        *,
        links: Mapping[Pair, Box],
        arrows: Mapping[Pair, Any],
    ) -> None:
        """`downward` holds every (parent, child), parents first. Only the `links` are drawn."""
        places = self._places(len(boxes), downward)
        ends = places[np.array(list(links), dtype=int).reshape(-1, 2)]
        middles = ends.mean(axis=1)
        self._links.update(ends)
        every = [*boxes, *links.values()]
        outlines = [
            _pill(at, len(b.text), _HALF_HEIGHT) for at, b in zip(places, boxes, strict=True)
        ]
        outlines += [
            _pill(at, len(b.text), 8) for at, b in zip(middles, links.values(), strict=True)
        ]
        self._boxes.update(
            outlines,
            fills=[box.fill for box in every],
            strokes=[box.stroke for box in every],
            widths=[box.width for box in every],
        )
        self._texts.show(places, [box.text for box in boxes])
        self._link_texts.show(middles, [box.text for box in links.values()])
        self._arrows.update(
            [_arrow(places[i], places[j]) for i, j in arrows], fills=list(arrows.values())
        )

    def _places(self, count: int, downward: Sequence[Pair]) -> Array:
        """Each leaf gets a column, and each parent stands above the middle of its leaves."""
        leaves, depth = np.zeros(count), np.zeros(count)
        for parent, child in reversed(downward):
            leaves[parent] += max(leaves[child], 1)
        leaves = np.maximum(leaves, 1)
        roots = sorted(set(range(count)) - {child for _, child in downward})
        start = np.zeros(count)
        start[roots] = np.cumsum(leaves[roots]) - leaves[roots]
        free = start.copy()
        for parent, child in downward:
            start[child] = free[child] = free[parent]
            free[parent] += leaves[child]
            depth[child] = depth[parent] + 1
        columns, rows = leaves[roots].sum(), depth.max()
        across = min(_WIDEST_SLOT, self._size[0] / columns)
        down = min(_TALLEST_ROW, (self._size[1] - 3 * _HALF_HEIGHT) / max(rows, 1))
        offsets = [across * (start + (leaves - columns) / 2), down * (rows / 2 - depth)]
        return self._size / 2 + np.column_stack(offsets)


def _pill(centre: Array, characters: int, radius: float) -> Array:
    right = radius * _RIGHT_END + (max(0, 0.33 * radius * characters - 0.3 * radius), 0)
    return centre + np.vstack([right, -right])


def _arrow(start: Array, end: Array) -> Array:
    """An arrowhead on the link, between its label and the box that receives."""
    along = (end - start) / np.linalg.norm(end - start)
    left = np.array([-along[1], along[0]])
    base = start + 0.715 * (end - start) - 6 * along
    return np.array([base + 7 * left, base + 13 * along, base - 7 * left])
