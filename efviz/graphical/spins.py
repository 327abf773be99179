"""Spin models: variables x_i = ±1 with weight exp(Σ h_i x_i + J Σ_edges x_i x_j)."""

from collections.abc import Sequence

import numpy as np

from efviz.graphical.graph import Graph
from efviz.graphical.network import MarkovNetwork

STATES = ("−", "+")
SPINS = np.array([-1.0, 1.0])


def spin_name(node: int) -> str:
    """Lessons count variables from 1, as the slides do."""
    return f"x{node + 1}"


def spin_network(graph: Graph, *, coupling: float, fields: Sequence[float]) -> MarkovNetwork:
    """One coupling J on every edge, and the field h_i on each node."""
    agreement = np.exp(coupling * np.outer(SPINS, SPINS))
    names = [spin_name(node) for node in range(graph.size)]
    on_nodes = [((name,), np.exp(h * SPINS)) for name, h in zip(names, fields, strict=True) if h]
    on_edges = [((names[i], names[j]), agreement) for i, j in graph.edges]
    return MarkovNetwork(dict.fromkeys(names, STATES), [*on_nodes, *on_edges])
