"""Spanning trees: as many edges of a graph as can be kept without a loop."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from efviz.graphical.graph import Graph
from efviz.graphical.spins import SpinModel
from efviz.numerics.arrays import Array

_LARGEST_DENSE = 300
_EDGES_PER_SOLVE = 256


def spanning_trees(graph: Graph) -> list[Graph]:
    """All of them, for a small graph. If the graph is in pieces, they are forests."""
    choices = combinations(graph.edges, graph.size - len(graph.roots))
    return [tree for edges in choices if (tree := Graph(graph.size, edges)).is_forest]


def edge_probabilities(graph: Graph) -> Array:
    """ρ: for each edge, the share of all spanning trees that hold it.

    By Kirchhoff's theorem it is the resistance between the edge's ends, if each edge is 1 ohm.
    """
    rho = np.ones(len(graph.edges))
    if graph.is_forest:
        return rho
    voltages_of = _circuit(graph)
    for first in range(0, len(rho), _EDGES_PER_SOLVE):
        batch = slice(first, first + _EDGES_PER_SOLVE)
        i, j = np.transpose(graph.edges[batch])
        currents, each = np.zeros((graph.size, len(i))), np.arange(len(i))
        currents[i, each], currents[j, each] = 1, -1
        voltages = voltages_of(currents)
        rho[batch] = voltages[i, each] - voltages[j, each]
    return rho


def split_over_trees(model: SpinModel) -> list[SpinModel]:
    """One model on each spanning tree, with couplings J/ρ. On average they make `model`."""
    graph = Graph(len(model.fields), model.edges)
    J = model.coupling_matrix
    raised = {
        edge: J[edge] / rho
        for edge, rho in zip(graph.edges, edge_probabilities(graph), strict=True)
    }
    return [
        SpinModel(model.fields, tree.edges, np.array([raised[edge] for edge in tree.edges]))
        for tree in spanning_trees(graph)
    ]


def _circuit(graph: Graph) -> Callable[[Array], Array]:
    """A solver for the graph's Laplacian. One wire to earth in each piece makes it invertible."""
    diagonal = np.array([len(nodes) for nodes in graph.neighbours], dtype=float)
    diagonal[list(graph.roots)] += 1
    if graph.size <= _LARGEST_DENSE:
        return lambda currents: np.linalg.solve(np.diag(diagonal) - graph.adjacency, currents)
    from scipy.sparse import coo_array, diags_array
    from scipy.sparse.linalg import splu

    upper = coo_array((np.ones(len(graph.edges)), np.transpose(graph.edges)), (graph.size,) * 2)
    return splu((diags_array(diagonal) - upper - upper.T).tocsc(), "MMD_AT_PLUS_A").solve
