"""Random signs turn one sample into a measure of how much its mean wobbles."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

from efviz.duality.concentration import Source, random_signs, signed_lengths
from efviz.explorers.base import Explorer
from efviz.explorers.duality._rates import BOUND
from efviz.numerics.arrays import Array
from efviz.numerics.logspace import softmax
from efviz.plots import Curve, Dots, Labels, Panel, Segments, theme
from efviz.plots.graph import ring
from efviz.plots.layout import fill_with_equal_aspect
from efviz.widgets.settings import Seed, Slider

DIRECTIONS = ring(60)
REPEATS = 300
_JITTER = np.random.default_rng(0).uniform(-0.2, 0.2, REPEATS)


@dataclass(frozen=True)
class State:
    m: Annotated[int, Slider("sample size m", 4, 300, log=True, integer=True)] = 12
    wind: Annotated[float, Slider("pull to the north-east", 0, 20, step=0.1, log=True)] = 1
    signs: Annotated[int, Seed("Flip afresh")] = 0
    seed: Annotated[int, Seed("Sample afresh")] = 0


@dataclass(frozen=True)
class Wobble:
    truth: Array
    sample: Array
    signs: Array
    deviations: Array
    """Δ for many fresh samples."""
    lengths: Array
    """The signed mean's length for many patterns of signs on this one sample."""


class Signs(Explorer[State, Wobble]):
    title = "The Rademacher average of a sample"
    default = State()
    panels = (*(Panel.bare(stacked_height=250),) * 2, Panel(1.5, left=16, stacked_height=260))
    height = 300
    presets = {"Four times the data": {"m": 48}, "Steady wind": {"wind": 20}}

    def compute(self, state: State) -> Wobble:
        source = Source(DIRECTIONS, softmax(state.wind * DIRECTIONS @ np.sqrt([0.5, 0.5])))
        sample = source.draw(state.m, state.seed)
        signs = random_signs(REPEATS, state.m, np.random.default_rng([state.signs, 1]))
        deviations = source.repeat(state.m, REPEATS, state.seed).deviations
        return Wobble(source.mean, sample, signs[0], deviations, signed_lengths(sample, signs))

    def build(self, state: State, axes: Sequence[Axes]) -> None:
        left, middle, right = axes
        self.plain = _Compass(left, "The sample", "μ*", "μ̂", theme.MLE)
        self.signed = _Compass(middle, "With random signs", "0", "signed mean", BOUND)
        right.set(title=f"{REPEATS} repeats of each", xlabel="length of the thick line")
        right.set(xlim=(0, 1.1), ylim=(-0.45, 1.65), yticks=[])
        right.spines["left"].set_visible(False)
        self.strips = [
            Dots(right, role=role, size=3.5, markeredgewidth=0, alpha=0.55, zorder=2)
            for role in (theme.MLE, BOUND)
        ]
        self.means = Segments(right, color=theme.INK, linewidth=2.4, zorder=3)
        self.twice = Curve(right, role=BOUND)
        self.names = Labels(right, align="left", size=9)

    def draw(self, state: State, result: Wobble) -> None:
        self.plain.update(result.sample, np.ones(state.m), result.truth)
        self.signed.update(result.sample, result.signs, np.zeros(2))
        rows = (1, result.deviations), (0, result.lengths)
        for strip, (row, values) in zip(self.strips, rows, strict=True):
            strip.update(values, row + _JITTER)
        self.means.update([[(v.mean(), row - 0.27), (v.mean(), row + 0.27)] for row, v in rows])
        self.twice.update([2 * result.lengths.mean()] * 2, [0.6, 1.3])
        names = ["Δ, over fresh samples. Dashed: 2Rₘ", "this sample, over fresh signs: mean Rₘ"]
        self.names.show([(0, 1.45), (0, 0.42)], names, [theme.MLE.ink, BOUND.ink])

    def caption(self, state: State, result: Wobble) -> str:
        average = result.lengths.mean()
        return (
            f"From this one sample of {state.m}, the signs estimate Rₘ = {average:.3f}, which "
            f"limits the mean of Δ to {2 * average:.3f}. Over fresh samples, and knowing the "
            f"truth, we find that Δ averages {result.deviations.mean():.3f}."
        )


class _Compass:
    """Unit vectors as spokes, and a thick line from their true mean to their sample mean."""

    def __init__(self, ax: Axes, title: str, truth: str, mean: str, role: theme.Role) -> None:
        ax.set(title=title, xlim=(-1.1, 1.1), ylim=(-1.35, 1.1))
        ax.set_axis_off()
        fill_with_equal_aspect(ax)
        ax.plot(*DIRECTIONS[[*range(len(DIRECTIONS)), 0]].T, color=theme.FAINT, linewidth=1)
        self._spokes = Segments(ax, color=theme.FAINT, linewidth=1)
        self._kept = Dots(ax, role=theme.DATA)
        self._flipped = Dots(ax, role=theme.DATA, color=theme.PAPER, markeredgecolor=theme.MUTED)
        self._gap = Curve(ax, role=role, linestyle="solid", linewidth=4, zorder=4)
        self._truth = Dots(ax, role=theme.TRUTH, marker="X", size=10, label=truth)
        self._mean = Dots(ax, role=role, marker="D", size=8, label=mean)
        ax.legend(loc="lower center", ncols=2, handlelength=1)

    def update(self, sample: Array, signs: Array, truth: Array) -> None:
        tips = sample * signs[:, np.newaxis]
        distinct = np.unique(tips.round(9), axis=0)
        self._spokes.update(np.stack([0 * distinct, distinct], axis=1))
        self._kept.update(*tips[signs > 0].T)
        self._flipped.update(*tips[signs < 0].T)
        self._gap.update(*np.column_stack([truth, tips.mean(axis=0)]))
        self._truth.update(*truth)
        self._mean.update(*tips.mean(axis=0))
