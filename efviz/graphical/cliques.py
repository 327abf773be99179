"""Cliques, and the sufficient statistics and kernel that are stacked from them."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np

from efviz.graphical.graph import Graph
from efviz.numerics.arrays import Array

Clique: TypeAlias = tuple[int, ...]


def find_cliques(graph: Graph) -> list[Clique]:
    """The maximal cliques, in order, by Bron and Kerbosch's search. A lone node is one."""
    linked = [set(nodes) for nodes in graph.neighbours]
    found = []
    waiting: list[tuple[Clique, set[int], set[int]]] = [((), set(range(graph.size)), set())]
    while waiting:
        clique, candidates, done = waiting.pop()
        if not candidates and not done:
            found.append(tuple(sorted(clique)))
            continue
        # Every maximal clique from here on holds the pivot, or a node that is not linked to it.
        pivot = max(candidates | done, key=lambda node: len(candidates & linked[node]))
        for node in candidates - linked[pivot]:
            waiting.append(((*clique, node), candidates & linked[node], done & linked[node]))
            candidates.remove(node)
            done.add(node)
    return sorted(found)


def subsets(nodes: Sequence[int]) -> Iterator[Clique]:
    """All but the empty one, smallest first."""
    return (part for size in range(len(nodes)) for part in combinations(nodes, size + 1))


def free_parameters(cliques: Sequence[Clique], sizes: Sequence[int]) -> int:
    """The dimension of the family. It is below the count of entries, since tables overlap."""
    parts = {part for clique in cliques for part in subsets(clique)}
    return sum(math.prod(sizes[node] - 1 for node in part) for part in parts)


def clique_parts(cliques: Sequence[Clique], sizes: Sequence[int], x: Sequence[int]) -> list[Array]:
    """φ_c(x_c) for each clique: a 1 at the entry of its table that x picks, and 0 elsewhere."""
    parts: list[Array] = []
    for clique in cliques:
        table = np.zeros([sizes[node] for node in clique])
        table[tuple(x[node] for node in clique)] = 1
        parts.append(table.ravel())
    return parts
