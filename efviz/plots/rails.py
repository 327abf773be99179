"""The entries of a vector, each as a knob on a rail of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from efviz.plots import theme
from efviz.plots.curve import Dots
from efviz.plots.labels import Labels
from efviz.plots.regions import Point, Region
from efviz.plots.text import fixed
from efviz.plots.theme import Role


@dataclass(frozen=True)
class Rail:
    name: str
    low: float
    high: float

    def value_at(self, x: float) -> float:
        """The value under a point of the axes, where every rail runs from 0 to 1."""
        return self.low + (self.high - self.low) * min(max(x, 0), 1)


class Rails:
    def __init__(self, ax: Axes, rails: Sequence[Rail], *, role: Role, rows: int = 3) -> None:
        """The axes are divided into at least `rows` rows, and filled from the top."""
        self._ax, self._rails = ax, rails
        self._y = np.arange(len(rails)) + 0.52
        ax.set_axis_off()
        ax.set(xlim=(-0.04, 1.04), ylim=(max(rows, len(rails)), 0))
        ax.hlines(self._y, 0, 1, color=theme.FAINT, linewidth=5, capstyle="round")
        for rail, y in zip(rails, self._y, strict=True):
            ax.annotate(rail.name, (0, y), (0, 11), textcoords="offset points", size=9.5)
            for x, end, align in ((0, rail.low, "left"), (1, rail.high, "right")):
                ax.annotate(
                    f"{end:g}".replace("-", "−"),
                    (x, y),
                    (0, -15),
                    textcoords="offset points",
                    ha=align,
                    size=8.5,
                    color=theme.MUTED,
                )
        tick = {"marker": "|", "markeredgecolor": theme.DATA.color, "markeredgewidth": 2.5}
        self._marks = Dots(ax, role=theme.DATA, size=14, zorder=3, **tick)
        self._knobs = Dots(ax, role=role, size=11)
        self._values = Labels(ax, color=role.ink, align="right", bold=True, offset=(0, 14.5))

    def update(self, values: ArrayLike, marks: ArrayLike | None = None) -> None:
        """A value beyond the end of its rail waits there. `marks` are drawn as ticks."""
        self._knobs.update(self._along(values), self._y)
        self._marks.update(*(() if marks is None else (self._along(marks), self._y)))
        self._values.show([(1, y) for y in self._y], [fixed(v) for v in np.ravel(values)])

    def knob(self, index: int, value: float) -> Point:
        rail = self._rails[index]
        place = (value - rail.low) / (rail.high - rail.low)
        return min(max(place, 0), 1), float(self._y[index])

    def region(self, index: int) -> Region:
        y = float(self._y[index])
        return Region(self._ax, (-0.04, y - 0.3), (1.04, y + 0.3))

    def _along(self, values: ArrayLike) -> list[float]:
        return [self.knob(i, value)[0] for i, value in enumerate(np.ravel(values))]
