"""A loopy model is an average of models on trees. Their average g is an upper bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
from matplotlib.axes import Axes

from efviz.explorers.base import Explorer
from efviz.explorers.graphical import _four_spins, _gaussian
from efviz.explorers.graphical._four_spins import GRAPH, PLACES, SIZE
from efviz.graphical.graph import Edge, Graph
from efviz.graphical.spanning_trees import edge_probabilities, split_over_trees
from efviz.graphical.spins import SpinModel
from efviz.inference import infer
from efviz.numerics.arrays import Array
from efviz.plots import Bars, Dots, Labels, Panel, Segments, theme
from efviz.plots.layout import fill_with_equal_aspect
from efviz.plots.text import fixed, plural
from efviz.widgets.settings import Picked
from efviz.widgets.targets import Changes, Click, Target

EDGES = Picked("edges", lambda edges: Graph(SIZE, edges).edges, [(), GRAPH.edges[1:]])
SLOTS = np.array([(2.7 * (k % 4), -2.3 * (k // 4)) for k in range(16)])
RHO_PLACES = dict(
    zip(
        GRAPH.edges,
        [(0.72, 0.28), (-0.72, 0.28), (0.16, 0.28), (0, -0.8), (0.42, -0.14), (-0.42, -0.14)],
        strict=True,
    )
)


@dataclass(frozen=True)
class State:
    coupling: Annotated[float, _four_spins.COUPLING] = 0.5
    field: Annotated[float, _four_spins.FIELD] = 0.1
    edges: Annotated[tuple[Edge, ...], EDGES] = GRAPH.edges


@dataclass(frozen=True)
class Split:
    trees: list[SpinModel]
    rho: Array
    exact: float
    best: float
    even: float
    """The trees' average g, when each has the same fields and the couplings J/ρ."""


@lru_cache(maxsize=256)
def _split(state: State) -> Split:
    graph = Graph(SIZE, state.edges)
    model = _four_spins.model(state.coupling, state.field, graph)
    trees = split_over_trees(model)
    best = infer(model.network(), method="trw", tolerance=1e-7).log_partition
    assert best is not None
    even = float(np.mean([_four_spins.truth(tree).log_partition for tree in trees]))
    return Split(
        trees, edge_probabilities(graph), _four_spins.truth(model).log_partition, best, even
    )


class Trees(Explorer[State, Split]):
    title = "Averaging over spanning trees"
    default = State()
    panels = (
        Panel.bare(0.9, stacked_height=270),
        Panel.bare(),
        Panel(0.85, left=40, stacked_height=220),
    )
    height = 310
    presets = {
        "Frustrated": {"coupling": -1},
        "A bridge": {"edges": ((0, 3), (1, 2), (1, 3), (2, 3))},
        "Already a tree": {"edges": ((0, 3), (1, 3), (2, 3))},
        "Strong field": {"field": 1, "edges": GRAPH.edges[1:]},
    }

    def compute(self, state: State) -> Split:
        return _split(state)

    def build(self, state: State, axes: Sequence[Axes]) -> None:
        left, middle, right = axes
        self.graph = _four_spins.graph_plot(left, "Shares ρ: click an edge")
        for line in self.graph.lines(GRAPH.edges):
            left.plot(*line.T, color=theme.DATA.tint(0.6), linestyle=":", linewidth=1)
        self.shares = Labels(left, size=9, color=theme.MESSAGE.ink, bold=True)
        middle.set(title="The spanning trees", xlim=(-1.3, 9.4), ylim=(-7.8, 1.3))
        middle.set_axis_off()
        fill_with_equal_aspect(middle)
        self.branches = Segments(middle, color=theme.MESSAGE.color, linewidth=2.2)
        self.nodes = Dots(middle, role=theme.TRUTH, size=5.5)
        right.set(title="g = log Z", xlim=(-0.6, 2.6), ylim=(0, 12), yticks=[0, 4, 8])
        right.set_xticks(range(3), ["exact", "best\nsplit", "even\nsplit"])
        self.exact = Bars(right, [0], role=theme.DATA, width=0.7, numbers=10)
        self.bounds = Bars(right, [1, 2], role=theme.MESSAGE, width=0.7, numbers=10)

    def draw(self, state: State, result: Split) -> None:
        self.graph.update(state.edges, strokes=[theme.INK], widths=4 * result.rho)
        self.shares.show([RHO_PLACES[e] for e in state.edges], [fixed(rho) for rho in result.rho])
        slots = SLOTS[: len(result.trees)]
        lines = (
            PLACES[np.array(t.edges, dtype=int).reshape(-1, 2)] + at
            for t, at in zip(result.trees, slots, strict=True)
        )
        self.branches.update(np.concatenate(list(lines)))
        self.nodes.update(*(slots[:, np.newaxis] + PLACES).reshape(-1, 2).T)
        self.exact.update([result.exact])
        self.bounds.update([result.best, result.even])

    def targets(self, state: State, result: Split) -> Iterator[Target]:
        for edge in GRAPH.edges:

            def toggled(edge: Edge = edge) -> Changes:
                return {"edges": {*state.edges} ^ {edge}}

            name = f"Edge {_gaussian.named([edge])}"
            yield Click(name, self.graph.edge_region(edge), toggled, edge in state.edges)

    def caption(self, state: State, result: Split) -> str:
        kind = "tree" if len(result.trees[0].edges) == SIZE - 1 else "forest"
        return (
            f"The graph has {plural(len(result.trees), f'spanning {kind}')}. With the couplings "
            f"J/ρ, the average g is {fixed(result.even, 3)}. The best split gives "
            f"{fixed(result.best, 3)}. Neither can be below the exact {fixed(result.exact, 3)}."
        )
