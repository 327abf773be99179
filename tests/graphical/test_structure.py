from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import entropy

from efviz import EfvizError
from efviz.graphical import (
    MarkovNetwork,
    clique_potentials,
    clique_statistics,
    maximal_cliques,
    mutual_information,
    separated,
)
from efviz.graphical.cliques import find_cliques, free_parameters
from efviz.graphical.graph import Graph
from efviz.graphical.joint import joint_table, log_weights

seeds = st.integers(0, 10**6)
CHAIN = MarkovNetwork(
    dict.fromkeys("abc", ("0", "1")), [(s, [[2, 1], [1, 2]]) for s in (("a", "b"), ("b", "c"))]
)


def random_network(seed, size=5):
    """A random positive table on each maximal clique of a random graph, and that graph."""
    rng = np.random.default_rng(seed)
    graph = nx.relabel_nodes(nx.gnp_random_graph(size, rng.random(), seed=seed), str)
    variables = {name: list("uvw"[: rng.integers(2, 4)]) for name in graph}
    cliques = list(nx.find_cliques(graph))
    tables = [np.exp(rng.normal(size=[len(variables[name]) for name in c])) for c in cliques]
    return MarkovNetwork(variables, zip(cliques, tables, strict=True)), graph


def patterns(network):
    return [
        dict(zip(network.variables, x, strict=True)) for x in product(*network.variables.values())
    ]


@given(seed=seeds)
def test_cliques_paths_and_colours_agree_with_networkx(seed):
    peer = nx.gnp_random_graph(8, seed % 10 / 10, seed=seed)
    graph = Graph(8, peer.edges)
    assert find_cliques(graph) == sorted(tuple(sorted(c)) for c in nx.find_cliques(peer))
    assert sorted(graph.paths([0], [7])) == sorted(map(tuple, nx.all_simple_paths(peer, 0, 7)))
    assert all(graph.colours[i] != graph.colours[j] for i, j in graph.edges)


@given(seed=seeds)
def test_separation_is_independence_for_tables_drawn_at_random(seed):
    network, graph = random_network(seed)
    rng = np.random.default_rng(seed)
    roles = rng.permutation([0, 1, *rng.integers(4, size=3)])
    first, second, known = ([str(i) for i in np.flatnonzero(roles == role)] for role in range(3))
    graph.remove_nodes_from(known)
    blocked = not any(nx.has_path(graph, a, b) for a in first for b in second)
    nats = mutual_information(network, first, second, given=known)
    assert separated(network, first, second, given=known) == blocked == (nats == 0)

    def H(*kept):
        summed = tuple(np.flatnonzero(~np.isin(roles, kept)))
        return entropy(np.ravel(joint_table(network).sum(axis=summed)))

    assert nats == pytest.approx(H(0, 2) + H(1, 2) - H(0, 1, 2) - H(2), abs=1e-12)


def test_information_with_zeros():
    xor = MarkovNetwork(CHAIN.variables, [(("a", "b", "c"), np.indices((2, 2, 2)).sum(axis=0) % 2)])
    assert mutual_information(xor, "a", "b") == 0
    assert mutual_information(xor, "a", "b", given="c") == pytest.approx(np.log(2))


@given(seed=seeds)
def test_the_full_table_gives_back_its_graph_and_potentials(seed):
    network, _ = random_network(seed)
    p = joint_table(network)
    psi = clique_potentials(MarkovNetwork(network.variables, [(list(network.variables), p)]))
    assert list(psi) == maximal_cliques(network)
    rebuilt = MarkovNetwork(network.variables, [(c, np.exp(table)) for c, table in psi.items()])
    assert_allclose(log_weights(rebuilt), np.log(p), atol=1e-11)


def test_a_larger_graph_will_do():
    (psi,) = clique_potentials(CHAIN, edges=combinations("abc", 2)).values()
    assert_allclose(np.exp(psi).ravel(), [4, 2, 1, 2, 2, 1, 2, 4])


@pytest.mark.parametrize("seed", range(6))
def test_statistics_give_the_weights_the_kernel_and_the_dimension(seed):
    network, _ = random_network(seed, size=4)
    xs, cliques = patterns(network), maximal_cliques(network)
    phi = np.array([clique_statistics(network, x) for x in xs])
    theta = np.concatenate([table.ravel() for table in clique_potentials(network).values()])
    assert_allclose(phi @ theta, log_weights(network).ravel(), atol=1e-12)
    agree = [[sum(all(x[v] == y[v] for v in c) for c in cliques) for y in xs] for x in xs]
    assert (phi @ phi.T == agree).all()
    dimension = free_parameters(find_cliques(network.graph), network.sizes)
    assert dimension == np.linalg.matrix_rank(phi - phi[0])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: separated(CHAIN, "a", "d"), "no variable 'd'"),
        (lambda: separated(CHAIN, "a", 2), "no variable"),
        (lambda: separated(CHAIN, "a", "c", given=["a"]), "two of them hold 'a'"),
        (lambda: maximal_cliques([("a", "b")]), "needs a MarkovNetwork"),
        (lambda: clique_statistics(CHAIN, {"a": "0"}), "none for 'b'"),
        (lambda: clique_potentials(CHAIN, edges=[("a", "b")]), "not Markov.*'b' and 'c'"),
        (
            lambda: clique_potentials(MarkovNetwork(CHAIN.variables, [("b", [1, 0])])),
            "positive.*a = 0, b = 1, c = 0",
        ),
        (
            lambda: clique_potentials(MarkovNetwork({str(i): ["0", "1"] for i in range(21)})),
            "full table",
        ),
    ],
)
def test_refusals_name_their_cause(call, cause):
    with pytest.raises(EfvizError, match=cause):
        call()
