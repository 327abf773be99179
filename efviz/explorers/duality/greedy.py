"""Each step heads straight for one corner of the ball, and stops where the loss is least."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

from efviz.duality.atoms import both_signs, guarantee
from efviz.duality.loss import Loss
from efviz.duality.norms import NORMS
from efviz.explorers.base import Explorer
from efviz.explorers.duality._greedy import GapPlot, Run
from efviz.explorers.duality._rates import rounded
from efviz.plots import Contours, Curve, Dots, Labels, Panel, Polygons, Segments, theme
from efviz.plots.layout import fill_with_equal_aspect
from efviz.plots.text import plural
from efviz.widgets.settings import Choice, Step

STEPS = 100
FEATURES = np.linspace(-1, 1, 5)[:, np.newaxis] ** (1, 2)
TARGETS = np.array([-0.25, 0.25])
LOSSES = {"smooth": Loss(FEATURES), "kinked": Loss(FEATURES, 0.26, norm=NORMS["l2"])}
CORNERS = ("Re₁", "Re₂", "−Re₁", "−Re₂")


@dataclass(frozen=True)
class State:
    radius: Annotated[int, Choice("radius R", {radius: str(radius) for radius in (1, 2, 3, 6)})] = 3
    atoms: Annotated[int, Choice("atoms", {4: "both signs", 2: "plus only"})] = 4
    loss: Annotated[str, Choice("loss", {"smooth": "smooth", "kinked": "with 0.26‖θ‖₂"})] = "smooth"
    step: Annotated[int, Step("step")] = 2


class Greedy(Explorer[State, Run]):
    title = "The greedy algorithm in two dimensions"
    default = State()
    panels = (Panel(stacked_height=340), Panel(1.25))
    height = 380
    seconds_per_step = 0.5
    presets = {
        "Zigzag": {"step": STEPS},
        "Roomy ball": {"radius": 6, "step": 50},
        "One sign": {"atoms": 2, "step": 20},
        "Kinked loss": {"loss": "kinked", "radius": 1, "step": 20},
    }

    def last_step(self, state: State) -> int:
        return STEPS

    def compute(self, state: State) -> Run:
        return _run(state.radius, state.atoms, state.loss)

    def scene(self, state: State) -> tuple[int, str]:
        return state.radius, state.loss

    def build(self, state: State, axes: Sequence[Axes]) -> None:
        left, right = axes
        reach, ticks = 1.3 * state.radius, (-state.radius, 0, state.radius)
        left.set(title="Contours of the loss", xlabel="θ₁", ylabel="θ₂")
        left.set(xlim=(-reach, reach), ylim=(-reach, reach), xticks=ticks, yticks=ticks)
        fill_with_equal_aspect(left)
        x, y = (np.linspace(*limits, 101) for limits in (left.get_xlim(), left.get_ylim()))
        heights = LOSSES[state.loss](np.stack(np.meshgrid(x, y), axis=-1), TARGETS)
        levels = heights.min() + np.ptp(heights) * np.linspace(0.04, 0.9, 11) ** 2
        contours = Contours(left, x, y, role=theme.DATA, width=0.9)
        contours.update(heights, levels)
        self.hull = Polygons(left, facecolor=(*theme.MAP.tint(1)[:3], 0.08), edgecolor=theme.INK)
        self.options = Segments(left, color=theme.MESSAGE.color, linewidth=1, linestyle=":")
        self.path = Curve(left, role=theme.MAP, marker="o", markersize=3, linewidth=1.5)
        self.corners = Dots(left, role=theme.TRUTH, marker="s")
        self.names = Labels(left)
        self.best = Dots(left, role=theme.EVIDENCE, marker="*", size=15, markeredgecolor=theme.INK)
        self.now = Dots(left, role=theme.MAP, size=9)
        self.gap = GapPlot(right, STEPS, (1e-5, 200), "2M/(K + 2)")

    def draw(self, state: State, result: Run) -> None:
        path = np.array([step.theta for step in result.until(state.step)])
        self.hull.update([result.atoms if state.atoms == 4 else [*result.atoms, (0, 0)]])
        self.corners.update(*result.atoms.T)
        self.names.show(
            result.atoms * 1.14 + np.abs(result.atoms[:, :1]) * (0, 0.14), CORNERS[: state.atoms]
        )
        self.options.update([[path[-1], atom] for atom in result.atoms])
        self.path.update(*path.T)
        self.best.update(*result.best)
        self.now.update(*path[-1])
        bounds = guarantee(result.loss, state.radius, range(STEPS + 1))
        self.gap.update(result.gaps(state.step), bounds if _covered(state) else [])

    def draw_between(self, state: State, result: Run, progress: float) -> None:
        *_, here, there = result.until(state.step + 1)
        self.now.update(*here.theta + progress * (there.theta - here.theta))

    def caption(self, state: State, result: Run) -> str:
        latest, gap = result.until(state.step)[-1], result.gap_in_words(state.step)
        move = "θ starts at 0."
        if latest.atom is not None:
            move = (
                f"Step {state.step} went the share λ = {rounded(latest.share)} of the way to "
                f"{CORNERS[latest.atom]}."
            )
        elif state.step:
            move = "No move towards an atom lowers the loss."
        promise = "The guarantee does not cover this case."
        if _covered(state):
            bound = rounded(float(guarantee(result.loss, state.radius, state.step)))
            promise = f"The guarantee after {plural(state.step, 'step')} is {bound}."
        return f"{move} The gap to the best θ in the ℓ1 ball (the star) is {gap}. {promise}"


def _covered(state: State) -> bool:
    return state.atoms == 4 and state.loss == "smooth"


@lru_cache(maxsize=16)
def _run(radius: int, atoms: int, loss: str) -> Run:
    return Run(LOSSES[loss], TARGETS, radius * both_signs(2)[:atoms], radius)
