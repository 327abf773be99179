"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import exercise
from efviz.explorers.graphical._trees import TREES
from efviz.inference.messages import final_messages
from tests.explorers.views import click, opened, outcome, result_of


def test_two_witnesses_add_up_and_the_edge_weakens_them():
    passage = result_of("messages-one")
    assert passage.combined == pytest.approx(0.56 / 0.62)
    assert 2 * passage.sent - 1 == pytest.approx(np.tanh(0.6) * (2 * passage.combined - 1))
    assert result_of("messages-one", "They disagree").sent == pytest.approx(0.5)


def test_the_far_node_hears_in_round_four():
    assert result_of("messages").beliefs[:5, 5] == pytest.approx([0.5] * 4 + [0.628], abs=5e-4)


@pytest.mark.parametrize("tree", TREES)
def test_it_takes_exactly_the_diameter(tree):
    state, run = outcome("messages", tree=tree)
    diameter, count = state.graph.diameter, 2 * len(state.graph.edges)
    assert run.errors[diameter - 1] > 0.01
    assert not run.errors[diameter:].any()
    assert len(final_messages(state.graph, state.rounds[: diameter - 1])) < count
    assert len(final_messages(state.graph, state.rounds[:diameter])) == count


@pytest.mark.parametrize("tree", TREES)
def test_one_sweep_sends_each_message_once_and_the_centre_knows_halfway(tree):
    state, run = outcome("messages", tree=tree, schedule="sweep", evidence={4: "−"})
    edges, centre = state.graph.size - 1, state.graph.centre
    assert (len(run.steps) - 1, run.errors[-1]) == (2 * edges, 0)
    assert run.beliefs[edges, centre] == pytest.approx(run.exact[centre])


@pytest.mark.parametrize("preset", [None, "In and out"])
def test_a_loop_is_marked_and_leaves_an_error(preset):
    assert result_of("messages", preset, loop=True).errors.min() > 1e-3
    assert "approximate" in opened("messages", loop=True)._figure.caption


def test_a_selected_message_shows_its_sum():
    view = opened("messages", step=2)
    click(view, "Message from 2 to 3")
    formula, plus, minus = view._figure.table
    assert formula[0].endswith("M₂(x₂) · μ₁₂(x₂) · μ₇₂(x₂) · M₂₃(x₂, x₃)")
    assert plus[1] == "(1.00 · 0.79 · 0.50 · 2.72) + (1.00 · 0.21 · 0.50 · 0.37)"
    assert (plus[-1], minus[-1]) == ("scaled to 0.72", "scaled to 0.28")


def test_clicks_on_a_node_cycle_its_evidence():
    view, seen = opened("messages"), []
    for _ in range(3):
        click(view, "Observe x3")
        seen.append(view.state.evidence)
    assert seen == [((2, "+"),), ((2, "−"),), ()]


def test_the_echo_arrives_once_a_lap():
    run = result_of("messages-loop")
    assert run.beliefs[0, 0] == pytest.approx(run.exact[0])
    assert (np.flatnonzero(np.diff(run.beliefs[:, 0]) > 1e-12) + 1).tolist() == [4, 8, 12, 16, 20]
    assert result_of("messages-loop", "Strong and short").beliefs[-1, 0] > 0.93
    assert result_of("messages-loop", "Weak and long").errors[-1] < 0.01


@pytest.mark.parametrize(
    ("unscaled", "feedback"),
    [
        (lambda node, edge, heard: edge @ (node * np.prod(heard, axis=0)), "receiver's states"),
        (lambda node, edge, heard: node @ edge, "left out the incoming"),
        (lambda node, edge, heard: (node * (sum(heard) if heard else 1)) @ edge, "You added them"),
    ],
)
def test_the_task_names_each_mistake(unscaled, feedback):
    def attempt(*arguments):
        return unscaled(*arguments) / unscaled(*arguments).sum()

    assert feedback in exercise("messages-write-step").check(attempt).feedback
