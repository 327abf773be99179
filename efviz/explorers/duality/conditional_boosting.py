"""AdaBoost moves weight to the points that it gets wrong, and each round lowers the dual."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

from efviz.duality.boosting import Boosted
from efviz.explorers.base import Explorer
from efviz.explorers.duality import _classes
from efviz.explorers.duality._classes import LABELS, ROUNDS, ClassPlot
from efviz.explorers.duality._points import CORNER, Points, canvas
from efviz.plots import Curve, Dots, Panel, theme
from efviz.plots.text import plural
from efviz.widgets.settings import Step
from efviz.widgets.targets import Target


@dataclass(frozen=True)
class State:
    brush: Annotated[str, _classes.BRUSH] = "plus"
    points: Annotated[Points, _classes.POINTS] = _classes.SLOPE
    step: Annotated[int, Step("round")] = 1


class Boosting(Explorer[State, list[Boosted]]):
    title = "AdaBoost, round by round"
    default = State()
    panels = (_classes.PANEL, Panel(stacked_height=240))
    height = _classes.HEIGHT
    actions = _classes.ACTIONS
    presets = {
        "Island": {"points": _classes.ISLAND, "step": 0},
        "One wrong label": {"points": _classes.ONE_WRONG, "step": 5},
    }

    def last_step(self, state: State) -> int:
        return ROUNDS

    def compute(self, state: State) -> list[Boosted]:
        votes = _classes.boosted(state.points)
        return votes + votes[-1:] * (ROUNDS + 1 - len(votes))

    def build(self, state: State, axes: Sequence[Axes]) -> None:
        left, right = axes
        self.plane = ClassPlot(left, "The vote. Bigger points weigh more")
        self.cut = Curve(left, role=theme.MESSAGE, linestyle=(0, (3, 2)))
        right.set(title="On the training points", xlabel="rounds", xlim=(0, ROUNDS), ylim=(0, 1.05))
        right.grid()
        self.to_come = Curve(right, role=theme.MAP, color=theme.MAP.tint(0.25))
        self.loss = Curve(right, role=theme.MAP, linewidth=2.6, label="dual loss")
        self.wrong = Curve(right, role=theme.FAULT, label="share wrong", clip_on=False, zorder=3)
        self.now = Dots(right, role=theme.MAP, size=9, clip_on=False)
        right.legend(loc="upper right")

    def draw(self, state: State, result: list[Boosted]) -> None:
        losses = [vote.loss for vote in result]
        wrong = [vote.mistakes / len(state.points) for vote in result[: state.step + 1]]
        self.to_come.update(range(len(losses)), losses)
        self.loss.update(range(len(wrong)), losses[: len(wrong)])
        self.wrong.update(range(len(wrong)), wrong)
        self.cut.update()
        if not result:
            self.now.update()
            self.plane.show_map(None)
            self.plane.show_points((), [])
            return
        vote = result[state.step]
        self.now.update(state.step, vote.loss)
        self.plane.show_map(np.tanh(vote.score_on_grid(_classes.ACROSS, _classes.UP)))
        self.plane.show_points(state.points, vote.margins < 0, len(vote.x) * vote.weights)
        if vote.upcoming and np.isfinite((stump := vote.upcoming.stump).threshold):
            ends = np.array([np.negative(CORNER), CORNER])
            ends[:, stump.axis] = stump.threshold
            self.cut.update(*ends.T)

    def targets(self, state: State, result: list[Boosted]) -> Iterator[Target]:
        yield canvas("Add or erase points", self.plane.ax, state.points, LABELS[state.brush])

    def caption(self, state: State, result: list[Boosted]) -> str:
        if not result:
            return _classes.EMPTY
        vote, upcoming = result[state.step], result[state.step].upcoming
        now = "No stump has voted yet, and all points weigh the same."
        if vote.rounds:
            now = (
                f"After {plural(len(vote.rounds), 'round')} the vote gets {vote.mistakes} of "
                f"{len(vote.x)} wrong, and the dual loss is {vote.loss:.2g}."
            )
        if upcoming is None:
            return f"{now} No stump beats a coin: the constraints are met, and boosting stops."
        cuts = np.isfinite(upcoming.stump.threshold)
        stump = "(dashed)" if cuts else f"says {'+' if upcoming.stump.sign > 0 else '−'} to all. It"
        if not upcoming.error:
            return f"{now} The next stump {stump} makes no mistake, so its say can grow for ever."
        return (
            f"{now} The next stump {stump} is wrong on {upcoming.error:.0%} of the weight, "
            f"so it gets a say of {upcoming.say:.2f}."
        )
