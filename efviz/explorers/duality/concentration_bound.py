"""The bound on Δ falls at the right rate, but lies well above the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

from efviz.duality.concentration import Repeats, Source, concentration_bound
from efviz.duality.risk import COIN
from efviz.explorers.base import Explorer
from efviz.explorers.duality._rates import BOUND, DELTA, TIGHTER_BOUND, log_axes, rounded
from efviz.numerics.arrays import Array
from efviz.plots import Curve, Dots, Panel, Segments, theme
from efviz.widgets.settings import Choice, Seed

REPEATS = 2000
SIZES = (6, 12, *(25 * 2**doublings for doublings in range(9)))
CHANCES = np.geomspace(0.002, 0.999, 60)
_HALVES = np.full(2, 0.5)
SOURCES = {
    "coin": Source(COIN, _HALVES),
    "die": Source(np.eye(6), np.full(6, 1 / 6)),
    "rare": Source(np.array([[0.0], [1.0]]), np.array([0.99, 0.01])),
    "faces": Source(np.eye(100), np.full(100, 0.01), norm="l1"),
    "copies": Source(COIN, _HALVES, copies=10),
}
NAMES = {
    "coin": "fair coin, ±1",
    "die": "die, ℓ2 norm",
    "rare": "1% event, 0 or 1",
    "faces": "100 faces, ℓ1 norm",
    "copies": "coin, 10 copies of each",
}


@dataclass(frozen=True)
class State:
    delta: Annotated[float, DELTA] = 0.05
    m: Annotated[int, Choice("sample size m", {m: f"{m:,}" for m in SIZES[2::2]})] = 100
    source: Annotated[str, Choice("data", NAMES)] = "coin"
    seed: Annotated[int, Seed("Repeat afresh")] = 0


@dataclass(frozen=True)
class Radii:
    """Values of Δ that are passed only with some small chance."""

    simulated: Array
    bound: Array
    hilbert: Array
    """NaN unless the norm is ℓ2."""

    @property
    def curves(self) -> tuple[Array, Array, Array]:
        return self.bound, self.hilbert, self.simulated


class Bound(Explorer[State, Radii]):
    title = "The concentration bound beside a simulation"
    default = State()
    panels = (Panel(1.3, left=66, stacked_height=310), Panel(left=66))
    presets = {
        "Rare event": {"source": "rare"},
        "Many faces": {"source": "faces"},
        "Copied data": {"source": "copies"},
    }

    def compute(self, state: State) -> Radii:
        return _radii(state, [(m, state.delta) for m in SIZES])

    def build(self, state: State, axes: Sequence[Axes]) -> None:
        left, right = axes
        for ax in axes:
            log_axes(ax)
            ax.set_ylim(0.001, 5)
        left.set(title="As the sample grows", xlabel="sample size m", xlim=(SIZES[0], SIZES[-1]))
        left.set_ylabel("Δ is rarely above")
        right.set(title="As you ask to be surer", xlabel=DELTA.label, xlim=(1, CHANCES[0]))
        styles = {"bound": BOUND, "Hilbert bound": TIGHTER_BOUND, "simulated": theme.TRUTH}
        self.curves = [
            [Curve(ax, role=role, label=name) for name, role in styles.items()] for ax in axes
        ]
        self.spans = [Segments(ax, color=theme.MUTED, linewidth=1) for ax in axes]
        self.marks = [Dots(ax, role=theme.TRUTH) for ax in axes]
        left.legend(loc="lower left", handlelength=2.2)

    def draw(self, state: State, result: Radii) -> None:
        by_chance = _by_chance(State(m=state.m, source=state.source, seed=state.seed))
        now = [curve[SIZES.index(state.m)] for curve in result.curves]
        views = (np.array(SIZES, float), result, state.m), (CHANCES, by_chance, state.delta)
        for panel, (x, radii, at) in enumerate(views):
            for curve, heights in zip(self.curves[panel], radii.curves, strict=True):
                curve.update(x, heights.clip(1e-5))
            self.spans[panel].update([[(at, now[0]), (at, max(now[2], 1e-5))]])
            self.marks[panel].update([at, at], np.maximum([now[0], now[2]], 1e-5))

    def caption(self, state: State, result: Radii) -> str:
        bound, hilbert, simulated = (curve[SIZES.index(state.m)] for curve in result.curves)
        verdict = f"{bound / simulated:.1f} times as much"
        if bound < simulated:
            verdict = "which is false: it needs independent draws"
        other = "This norm has no Hilbert bound."
        if not np.isnan(hilbert):
            other = f"The Hilbert bound is {rounded(hilbert)}."
        return (
            f"In {100 * (1 - state.delta):g}% of {REPEATS} samples of size {state.m:,}, Δ was at "
            f"most {rounded(simulated)}. The bound says {rounded(bound)}, {verdict}. {other}"
        )


def _radii(state: State, cases: Sequence[tuple[int, float]]) -> Radii:
    source, runs = SOURCES[state.source], _simulated(state.source, state.seed)
    reach, rows = source.reach, []
    for m, delta in cases:
        bound = concentration_bound(m, reach=reach, delta=delta, rademacher=runs[m].rademacher)
        hilbert = concentration_bound(m, reach=reach, delta=delta)
        rows.append((runs[m].quantile(delta), bound, hilbert if source.norm == "l2" else np.nan))
    return Radii(*np.transpose(rows))


@lru_cache(maxsize=2)
def _by_chance(state: State) -> Radii:
    return _radii(state, [(state.m, delta) for delta in CHANCES])


@lru_cache(maxsize=2)
def _simulated(source: str, seed: int) -> dict[int, Repeats]:
    rng = np.random.default_rng(seed)
    return {m: SOURCES[source].repeat(m, REPEATS, rng) for m in SIZES}
