"""Spin models: variables x_i = ±1 with weight exp(Σ h_i x_i + J Σ_edges x_i x_j)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from efviz.graphical.graph import Edge, Graph
from efviz.graphical.network import MarkovNetwork
from efviz.numerics.arrays import Array

STATES = ("−", "+")
SPINS = np.array([-1.0, 1.0])


@dataclass(frozen=True, eq=False)
class SpinModel:
    """Arrays in place of tables, with a coupling of its own on each edge."""

    fields: Array
    edges: Sequence[Edge] | NDArray[np.int64]
    couplings: Array

    @classmethod
    def on(cls, graph: Graph, *, coupling: float, fields: Sequence[float]) -> "SpinModel":
        return cls(np.array(fields, dtype=float), graph.edges, np.full(len(graph.edges), coupling))

    @property
    def coupling_matrix(self) -> Array:
        """J, symmetric and with a zero diagonal."""
        upper = np.zeros((len(self.fields),) * 2)
        upper[tuple(np.array(self.edges, dtype=int).reshape(-1, 2).T)] = self.couplings
        return upper + upper.T

    def log_weights(self, x: Array) -> Array:
        """Σ h_i x_i + Σ J_ij x_i x_j for each row of `x`."""
        return x @ self.fields + (x @ self.coupling_matrix * x).sum(axis=-1) / 2

    def network(self) -> MarkovNetwork:
        names = [spin_name(node) for node in range(len(self.fields))]
        fields = zip(names, self.fields, strict=True)
        on_nodes = [((name,), np.exp(h * SPINS)) for name, h in fields if h]
        tables = np.exp(np.multiply.outer(self.couplings, np.outer(SPINS, SPINS)))
        on_edges = [((names[i], names[j]), M) for (i, j), M in zip(self.edges, tables, strict=True)]
        return MarkovNetwork(dict.fromkeys(names, STATES), [*on_nodes, *on_edges])


def chance_of_plus(fields: Array) -> Array:
    """For a spin that feels nothing but its field."""
    return (1 + np.tanh(fields)) / 2


def spin_name(node: int) -> str:
    """Lessons count variables from 1, as the slides do."""
    return f"x{node + 1}"


def spin_network(graph: Graph, *, coupling: float, fields: Sequence[float]) -> MarkovNetwork:
    """One coupling J on every edge, and the field h_i on each node."""
    return SpinModel.on(graph, coupling=coupling, fields=fields).network()
