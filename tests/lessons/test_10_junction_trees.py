"""The claims in the lesson's prose."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from efviz import exercise
from efviz.datasets import ASIA
from efviz.explorers.graphical._elimination import grid
from efviz.explorers.graphical._junction import AT_THE_END
from efviz.explorers.graphical.junction_asia import LETTERS, STORY
from efviz.explorers.graphical.junction_build import TWO_LOOPS
from efviz.explorers.graphical.junction_order import GRAPHS
from efviz.graphical import MarkovNetwork
from efviz.graphical.clique_tree import CliqueTree
from efviz.graphical.elimination import eliminate, width_of
from efviz.graphical.spins import spin_network
from efviz.inference import clique_messages, infer
from tests.explorers.views import click, label_faults, opened, outcome, result_of

CANCER = LETTERS.index("L")


def fill_of(story):
    return [edge for step in story.steps for edge in step.fill]


def test_the_order_matters_on_a_star_and_a_grid_but_not_on_a_loop():
    rng = np.random.default_rng(0)
    orders = [rng.permutation(9).tolist() for _ in range(50)]
    assert {width_of(eliminate(GRAPHS["loop"].graph, order)) for order in orders} == {2}
    assert result_of("junction-order").yours[0].fill == ((1, 8),)
    assert width_of(result_of("junction-order", "Hub first").yours) == 8
    assert width_of(result_of("junction-order", "Leaves first").yours) == 1
    centre_first = result_of("junction-order", "Grid", order=(4,))
    assert (width_of(centre_first.yours), width_of(centre_first.min_fill)) == (4, 3)


def test_a_second_click_brings_a_node_back():
    view = opened("junction-order")
    for node in (4, 6, 4):
        click(view, f"Sum out {node}")
    assert view.state.order == (0,)


def test_the_presets_trees():
    two_loops = result_of("junction-build", "Follow node 6").story
    assert len(fill_of(two_loops)) == 3
    assert len(two_loops.tree.holders(5)) > 2
    assert not fill_of(result_of("junction-build", "The slides' graph").story)
    hub = result_of("junction-build", "Hub and path").story
    assert (hub.graph.diameter, len(hub.tree.holders(0)), hub.tree.graph.diameter) == (2, 5, 4)


@pytest.mark.parametrize("seed", range(12))
def test_on_any_graph_each_chance_is_exact_when_it_appears(seed):
    rng = np.random.default_rng(seed)
    edges = [pair for pair in combinations(range(8), 2) if rng.random() < 0.1 + 0.06 * seed]
    state, end = outcome("junction-build", size=8, edges=edges)
    network = spin_network(end.story.graph, coupling=state.coupling, fields=[1] + [0] * 7)
    exact = list(infer(network, method="enumeration").marginals.values())
    assert len(end.chances) == 8
    for step in range(state.step + 1):
        for node, chance in result_of(
            "junction-build", **vars(state) | {"step": step}
        ).chances.items():
            assert chance == pytest.approx(exact[node][1])
    if seed % 3 == 0:
        assert not label_faults(opened("junction-build", stacked=True, **vars(state)))


def test_two_clicks_toggle_an_edge_and_show_the_finished_tree():
    view = opened("junction-build")
    click(view, "Node 2")
    click(view, "Node 6")
    assert (1, 5) not in view.state.edges
    assert view._figure.caption.startswith("Done: 4 fill-in edges, 5 cliques, width 2.")
    crossed = result_of("junction-build", edges=(*TWO_LOOPS, (0, 3)))
    assert width_of(crossed.story.steps) == 3


def test_hidden_nodes_keep_their_edges():
    view = opened("junction-build")
    for size in (4, 7):
        view._set_from_control("size", size)
    assert view._result.story.graph.edges == TWO_LOOPS


def test_tuberculosis_explains_the_x_ray_away():
    chances = []
    for preset in (None, "Bad X-ray", "Explained away"):
        state, diagnosis = outcome("junction-asia", preset, step=AT_THE_END)
        exact = infer(ASIA, dict(state.evidence), method="enumeration")
        shown = [diagnosis.progress.chances[node] for node in range(8)]
        assert_allclose(shown, [p[1] for p in exact.marginals.values()], atol=1e-12)
        assert diagnosis.chance_of_evidence == pytest.approx(np.exp(exact.log_partition))
        chances.append(shown[CANCER])
    assert chances[2] < chances[0] < 0.5 < chances[1]
    assert len(fill_of(STORY)) == 1


def test_clicks_skip_a_finding_that_is_impossible():
    view, seen = opened("junction-asia", evidence={"tuberculosis": "yes"}), []
    for _ in range(2):
        click(view, "Observe either")
        seen.append(dict(view.state.evidence).get("either"))
    assert seen == ["yes", None]


def test_grids_grow_as_the_prose_says():
    assert [len(result_of("junction-grid", side=n).clique) for n in (2, 10, 20)] == [3, 11, 21]
    assert 8 * 2 ** (28 + 1) < 8e9 < 8 * 2 ** (29 + 1)
    assert 8 * 5 ** len(result_of("junction-grid", "Five colours").clique) > 8e9
    assert len(result_of("junction-grid", "Min-fill at its limit").clique) > 25


@pytest.mark.parametrize("side", [2, 3, 4, 7])
def test_the_clique_shown_is_the_largest_of_going_row_by_row(side):
    shown, steps = result_of("junction-grid", side=side), eliminate(grid(side), range(side**2))
    assert set(shown.clique) == steps[len(shown.gone)].clique
    assert len(shown.clique) == width_of(steps) + 1


def test_a_tree_without_running_intersection_splits_a_variable():
    network = MarkovNetwork(dict.fromkeys("ABCDE", ("no", "yes")))
    row = CliqueTree(((0, 1, 2), (2, 4), (1, 2, 3)), ((0, 1), (1, 2)))
    model = clique_messages.clique_model(network, row, {"B": "yes"})
    *_, messages = clique_messages.pass_clique_messages(model, row.links)
    assert not row.is_unbroken(1)
    assert_allclose(clique_messages.clique_belief(model, messages, 2, 1), [0.5, 0.5])


def test_the_sum_by_hand():
    assert exercise("junction-by-hand").check("4000")


@pytest.mark.parametrize(
    ("joined", "feedback"),
    [
        (lambda linked, pairs: linked, "Link every pair"),
        (lambda linked, pairs: linked | pairs, "diagonal"),
        (lambda linked, pairs: (linked + pairs) * (1 - np.eye(7)), "keep to 0 and 1"),
        (lambda linked, pairs: 1 - np.eye(7), "Keep the rest"),
    ],
)
def test_the_task_names_each_mistake(joined, feedback):
    def attempt(linked, node):
        kept = np.arange(7) != node
        return joined(linked, np.outer(linked[node], linked[node])) * np.outer(kept, kept)

    assert feedback in exercise("junction-write-step").check(attempt).feedback
