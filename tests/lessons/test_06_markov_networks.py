"""The claims in the lesson's prose."""

from itertools import combinations

import numpy as np
import pytest

from efviz import exercise
from efviz.datasets import SLIDE_EDGES
from efviz.explorers.graphical._gaussian import PAIRS
from efviz.explorers.graphical.markov_zeros import ALLOWED, EDGES, PATTERNS
from efviz.graphical.cliques import find_cliques
from efviz.graphical.graph import Graph
from tests.explorers.views import click, opened, result_of

WITH_2_4 = (*SLIDE_EDGES, (1, 3))


@pytest.mark.parametrize("weather", ["rain", "dry"])
@pytest.mark.parametrize("coupling", [0, 0.7, 2])
def test_the_tables_are_equal_in_any_known_weather(weather, coupling):
    tables = result_of("markov-tables", weather=weather, coupling=coupling)
    assert tables.together == pytest.approx(tables.product)
    assert tables.nats == 0


@pytest.mark.parametrize("preset", ["No window", "They copy each other"])
def test_the_tables_visibly_differ_otherwise(preset):
    tables = result_of("markov-tables", preset)
    assert tables.together[1, 1] - tables.product[1, 1] > 0.05


def test_only_the_gates_block():
    flows = [result_of("markov-separation", given=(node,)) for node in (1, 2, 3)]
    assert [len(flow.blocked_paths) for flow in flows] == [2, 2, 1]
    assert flows[0].after == flows[1].after == 0 < flows[2].after < flows[2].before
    assert result_of("markov-separation", "One gate", edges=WITH_2_4).after > 0
    assert result_of("markov-separation", edges=WITH_2_4, given=(2, 3)).after == 0


def test_new_tables_move_only_the_left_bar():
    flows = [result_of("markov-separation", "Two against two", seed=seed) for seed in range(8)]
    assert len({flow.before for flow in flows}) == 8
    assert {flow.after for flow in flows} == {0}


def test_open_paths_can_cancel_until_one_is_blocked():
    flow = result_of("markov-separation", "Paths that cancel")
    assert (len(flow.open_paths), flow.after) == (2, 0)
    # Given x₂, the ends feel opposite fields, and x₄ couples them by cosh 2 : 1.
    p = np.array([[np.cosh(2), np.exp(2)], [np.exp(-2), np.cosh(2)]])
    p /= p.sum()
    nats = (p * np.log(p / np.outer(p.sum(axis=1), p.sum(axis=0)))).sum()
    assert result_of("markov-separation", "Paths that cancel", given=(1,)).after == pytest.approx(
        nats
    )


def test_a_click_moves_a_node_between_the_sets():
    view = opened("markov-separation", target="first", given=(2,))
    click(view, "Put x3 in S")
    assert (view.state.first, view.state.given) == ((0, 2), ())
    click(view, "Put x1 in S")
    assert view.state.first == (2,)


def test_the_counts_of_entries_and_parameters():
    counts = [result_of("markov-cliques", p) for p in (None, "Five states", "Ring", "All linked")]
    assert [(c.entries, c.free, c.full) for c in counts] == [
        (16, 11, 32),
        (175, 5 * 4 + 5 * 16 + 64, 3125),
        (20, 10, 32),
        (32, 31, 32),
    ]
    assert result_of("markov-cliques", edges=WITH_2_4).cliques == [(0, 1), (1, 2, 3), (2, 3, 4)]


def test_five_nodes_have_at_most_six_maximal_cliques():
    graphs = (Graph(5, edges) for count in range(11) for edges in combinations(PAIRS, count))
    assert max(len(find_cliques(graph)) for graph in graphs) == 6


@pytest.mark.parametrize("seed", range(4))
def test_the_terms_that_survive_are_the_cliques(seed):
    def survivors(preset=None, **changes):
        terms = result_of("markov-potentials", preset, seed=seed, **changes).terms
        return {nodes for nodes, term in terms.items() if term}

    nodes = {(node,) for node in range(5)}
    assert survivors() == {*nodes, *SLIDE_EDGES, (2, 3, 4)}
    assert survivors(edges=WITH_2_4) - survivors() == {(1, 3), (1, 2, 3)}
    assert survivors("Only pairs") == {*nodes, *SLIDE_EDGES}
    assert max(map(len, survivors("No triangle"))) == 2


def test_the_formula_for_a_pair_term():
    found = result_of("markov-potentials")
    p = found.p[..., 0, 0, 0]
    assert found.terms[0, 1] == pytest.approx(np.log(p[1, 1] * p[0, 0] / (p[1, 0] * p[0, 1])))


def test_the_kernel_counts_agreeing_cliques():
    presets = None, "Flip the hub", "No edges", "One clique"
    assert [sum(result_of("markov-kernel", p).products) for p in presets] == [2, 1, 4, 0]


def test_moussouris_is_markov_and_only_a_limit_of_products():
    attempt = result_of("markov-zeros", "Nearly there")
    assert attempt.nats == 0
    assert attempt.product[8:].sum() == pytest.approx(1 / (1 + np.exp(6)))
    assert attempt.product == pytest.approx(attempt.p, abs=4e-4)
    assert PATTERNS.index("0100") >= 8 <= PATTERNS.index("1010")
    assert all(len({x[i] + x[j] for x in ALLOWED}) == 4 for i, j in EDGES)
    for known, free in ((0, 1), (1, 0)):
        for x in ALLOWED:
            left = [y[free::2] for y in ALLOWED if y[known::2] == x[known::2]]
            assert min(len(set(values)) for values in zip(*left, strict=True)) == 1


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda edges, a, b, known: (a, b) not in edges, "both directions"),
        (lambda edges, a, b, known: not Graph(7, edges).open_path(a, b), "no path is open"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("markov-write-separates").check(attempt).feedback
