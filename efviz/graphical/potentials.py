"""The Hammersley-Clifford theorem, made constructive: from a table to its clique potentials.

Any table f is a sum of one term for each set of variables, where a term is zero whenever one of
its variables is in state 0. If f = log p and p is Markov, only cliques have nonzero terms.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from efviz.graphical.cliques import Clique
from efviz.graphical.graph import Graph
from efviz.numerics.arrays import Array


def interactions(table: Array) -> Array:
    """Every term at once, by Möbius inversion.

    The entry at x is the value there of the term for the set of variables that are not in state 0.
    """
    terms = np.array(table, dtype=float)
    for axis in range(terms.ndim):
        along = np.moveaxis(terms, axis, 0)
        along[1:] -= along[0]
    # Each difference can add up the rounding errors of its two sides.
    noise = 32 * np.finfo(float).eps * (1 + np.abs(table).max()) * np.sqrt(terms.size)
    return np.where(np.abs(terms) > noise, terms, 0.0)


def interaction_graph(terms: Array) -> Graph:
    """The least graph whose cliques hold every nonzero term."""
    pairs = combinations(range(terms.ndim), 2)
    linked = (pair for pair in pairs if np.moveaxis(terms, pair, (0, 1))[1:, 1:].any())
    return Graph(terms.ndim, linked)


def gathered(terms: Array, cliques: Sequence[Clique]) -> list[Array]:
    """ψ_c for each clique. Each term goes to the first clique that holds it."""
    left, potentials = terms.copy(), []
    for clique in cliques:
        inside = tuple(slice(None) if i in clique else 0 for i in range(left.ndim))
        potential = left[inside].copy()
        left[inside] = 0
        for axis in range(potential.ndim):
            along = np.moveaxis(potential, axis, 0)
            along[1:] += along[0]
        potentials.append(potential)
    return potentials
