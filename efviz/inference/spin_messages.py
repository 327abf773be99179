"""Loopy messages between spins. Each is one number: the field u in μ(x) ∝ exp(u·x)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.graphical.spins import SpinModel
from efviz.numerics.arrays import Array

_MILD_COUPLING = 5.0


class DirectedEdges:
    """Every edge forwards, and then every edge backwards."""

    def __init__(self, edges: ArrayLike) -> None:
        first, second = np.asarray(edges, dtype=int).reshape(-1, 2).T
        self.senders = np.concatenate([first, second])
        self.receivers = np.concatenate([second, first])

    def both_ways(self, per_edge: ArrayLike) -> Array:
        return np.tile(np.asarray(per_edge, dtype=float), 2)

    def arriving(self, values: Array, size: int = 0) -> Array:
        """For each node, the sum of the values on the edges into it."""
        return np.asarray(np.bincount(self.receivers, values, size), dtype=float)

    def reversed(self, values: Array) -> Array:
        half = len(values) // 2
        return np.concatenate([values[half:], values[:half]])

    def from_others(self, values: Array) -> Array:
        """For each edge i → j, the sum of the values on k → i for all k but j."""
        return self.arriving(values)[self.senders] - self.reversed(values)


@dataclass(frozen=True, eq=False)
class SpinSweep:
    messages: Array
    """In the order of `DirectedEdges`."""
    fields: Array
    """Each spin's own field plus the messages that it receives."""

    @property
    def beliefs(self) -> Array:
        """The chance of + for each spin."""
        return (1 + np.tanh(self.fields)) / 2


def edge_rule(couplings: Array) -> Callable[[Array], Array]:
    """h ↦ atanh(tanh J · tanh h): what is left of a field h after an edge of coupling J."""
    slopes = np.tanh(couplings)

    def mild(fields: Array) -> Array:
        return np.arctanh(slopes * np.tanh(fields))

    def strong(fields: Array) -> Array:
        """Slower, but it keeps its digits where tanh J rounds to 1."""
        along, against = fields + couplings, fields - couplings
        return (np.logaddexp(along, -along) - np.logaddexp(against, -against)) / 2

    return mild if np.abs(couplings).max(initial=0.0) <= _MILD_COUPLING else strong


def spin_sweeps(
    model: SpinModel,
    *,
    damping: float = 0.0,
    turns: ArrayLike = 0,
    start: Array | float = 0.0,
) -> Iterator[SpinSweep]:
    """Yield the `start` messages, and then those after each sweep, for ever.

    `turns` says when in a sweep each spin gets its new messages. By default all do at once.
    """
    edges, size = DirectedEdges(model.edges), len(model.fields)
    through_edge = edge_rule(edges.both_ways(model.couplings))
    turn_of = np.broadcast_to(turns, size)[edges.receivers]
    shares = [(1 - damping) * (turn_of == turn) for turn in np.unique(turns)]
    messages: Array = np.zeros(len(turn_of)) + start
    fields = model.fields + edges.arriving(messages, size)
    while True:
        yield SpinSweep(messages, fields)
        for share in shares:
            sent = through_edge(fields[edges.senders] - edges.reversed(messages))
            messages = messages + share * (sent - messages)
            fields = model.fields + edges.arriving(messages, size)
