"""A Gaussian process and AdaBoost on the same points: a ball of radius ε against ε = 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

from efviz.duality.boosting import Boosted
from efviz.duality.gaussian_process import Classifier, gp_classify
from efviz.explorers.base import Explorer
from efviz.explorers.duality import _classes
from efviz.explorers.duality._classes import ACROSS, LABELS, ROUNDS, UP, ClassPlot
from efviz.explorers.duality._points import Points, canvas
from efviz.numerics.arrays import Array
from efviz.plots.text import plural
from efviz.widgets.settings import Slider
from efviz.widgets.targets import Target


@dataclass(frozen=True)
class State:
    sigma: Annotated[float, Slider("prior width σ", 0.1, 100, log=True)] = 3
    width: Annotated[float, Slider("kernel width ℓ", 0.1, 5, log=True)] = 1.2
    brush: Annotated[str, _classes.BRUSH] = "minus"
    points: Annotated[Points, _classes.POINTS] = _classes.SLOPE


@dataclass(frozen=True)
class Rivals:
    process: Classifier
    chances: Array
    """What the process gives to each point's own label."""
    vote: Boosted


class TwoClassifiers(Explorer[State, Rivals | None]):
    title = "A Gaussian process classifier beside AdaBoost"
    default = State()
    panels = (_classes.PANEL, _classes.PANEL)
    height = _classes.HEIGHT
    actions = _classes.ACTIONS
    presets = {
        "One wrong label": {"points": _classes.ONE_WRONG},
        "Learn by heart": {"points": _classes.ONE_WRONG, "sigma": 30, "width": 0.2},
        "Checkerboard": {"points": _classes.CHECKERBOARD},
    }

    def compute(self, state: State) -> Rivals | None:
        if not state.points:
            return None
        x, y = _classes.examples(state.points)
        process = gp_classify(x, y, width=state.width, sigma=state.sigma)
        plus = process.probability(x)
        return Rivals(process, np.where(y > 0, plus, 1 - plus), _classes.boosted(state.points)[-1])

    def build(self, state: State, axes: Sequence[Axes]) -> None:
        self.process = ClassPlot(axes[0], "Gaussian process. White is fifty-fifty")
        self.vote = ClassPlot(axes[1], f"AdaBoost, up to {ROUNDS} rounds")

    def draw(self, state: State, result: Rivals | None) -> None:
        if result is None:
            for plot in (self.process, self.vote):
                plot.show_map(None)
                plot.show_points((), [])
            return
        self.process.show_map(np.tanh(result.process.score_on_grid(ACROSS, UP) / 2))
        self.process.show_points(state.points, result.chances < 0.5)
        self.vote.show_map(np.tanh(result.vote.score_on_grid(ACROSS, UP)))
        self.vote.show_points(state.points, result.vote.margins < 0)

    def targets(self, state: State, result: Rivals | None) -> Iterator[Target]:
        for name, plot in (("Gaussian process", self.process), ("AdaBoost", self.vote)):
            yield canvas(f"Add or erase points: {name}", plot.ax, state.points, LABELS[state.brush])

    def caption(self, state: State, result: Rivals | None) -> str:
        if result is None:
            return _classes.EMPTY
        wrong = int(np.count_nonzero(result.chances < 0.5))
        boosting = f"AdaBoost has ε = 0, and gets {result.vote.mistakes} wrong."
        if not result.vote.rounds:
            boosting = "AdaBoost cannot start: no stump beats a coin."
        return (
            f"σ = {state.sigma:g} is the ball of radius ε = {result.process.dual.epsilon:.2g}. "
            f"The process gets {wrong} of {plural(len(state.points), 'point')} wrong, and gives "
            f"the worst one's label the chance {result.chances.min():.2f}. {boosting}"
        )
