"""The sum-product update, and schedules that say which messages to send when."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from efviz.graphical.graph import Edge, Graph
from efviz.inference.pairwise import PairwiseModel
from efviz.numerics.arrays import Array
from efviz.numerics.logspace import logsumexp, softmax

Messages: TypeAlias = Mapping[Edge, Array]
"""log μ_ij(x_j) under the key (i, j)."""
Round: TypeAlias = tuple[Edge, ...]
"""Messages that are sent together, each computed from the round before."""


@dataclass(frozen=True, eq=False)
class MessageStep:
    sent: Round
    messages: Messages
    """Each is scaled to sum to one, which changes no belief."""


def message(log_node: Array, log_edge: Array, incoming: Iterable[Array]) -> Array:
    """Log of μ_ij(x_j) = Σ_{x_i} M_i(x_i) M_ij(x_i, x_j) Π_{k≠j} μ_ki(x_i).

    Rows of `log_edge` are states of i. `incoming` leaves out the message from j.
    """
    return logsumexp(sum(incoming, start=log_node)[:, np.newaxis] + log_edge, axis=0)


def feeders(graph: Graph, edge: Edge) -> list[Edge]:
    """The messages that μ_ij is made from: all into i, except the one from j."""
    i, j = edge
    return [(k, i) for k in graph.neighbours[i] if k != j]


def send(model: PairwiseModel, messages: Messages, edge: Edge) -> Array:
    incoming = (messages[feeder] for feeder in feeders(model.graph, edge))
    return message(model.log_node[edge[0]], model.log_edge[edge], incoming)


def log_belief(model: PairwiseModel, messages: Messages, i: int) -> Array:
    """Log of M_i(x_i) Π_k μ_ki(x_i), not yet normalised."""
    return sum((messages[k, i] for k in model.graph.neighbours[i]), start=model.log_node[i])


def beliefs(model: PairwiseModel, messages: Messages) -> list[Array]:
    return [softmax(log_belief(model, messages, i)) for i in range(model.graph.size)]


def pass_messages(model: PairwiseModel, schedule: Iterable[Round]) -> Iterator[MessageStep]:
    """Yield the flat messages, and then the messages after each round."""
    messages = {(i, j): _normalised(np.zeros(len(model.log_node[j]))) for i, j in model.log_edge}
    yield MessageStep((), messages)
    for sent in schedule:
        messages = messages | {edge: _normalised(send(model, messages, edge)) for edge in sent}
        yield MessageStep(sent, messages)


def final_messages(graph: Graph, schedule: Iterable[Round]) -> set[Edge]:
    """Those that were sent after all of their feeders were final, and so can never change."""
    final: set[Edge] = set()
    for sent in schedule:
        final |= {edge for edge in sent if final.issuperset(feeders(graph, edge))}
    return final


def both_ways(graph: Graph) -> Round:
    """Every message of the graph."""
    return tuple(edge for i, j in graph.edges for edge in ((i, j), (j, i)))


def inward(graph: Graph, roots: Sequence[int]) -> list[Edge]:
    """Each edge once, pointing towards its root, farthest first.

    In a forest every message then comes after all of its feeders.
    """
    order = [node for root in roots for node in graph.distances(root)]
    rank = {node: position for position, node in enumerate(order)}
    return [(i, j) for i in reversed(order) for j in graph.neighbours[i] if rank[j] < rank[i]]


def inward_then_outward(graph: Graph, roots: Sequence[int]) -> list[Edge]:
    towards = inward(graph, roots)
    return towards + [(j, i) for i, j in reversed(towards)]


def _normalised(log_message: Array) -> Array:
    total = logsumexp(log_message)
    return log_message - total if total > -np.inf else log_message
