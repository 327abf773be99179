"""Questions about a network's structure, asked with the names of its variables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from efviz.errors import EfvizError
from efviz.graphical import joint, potentials
from efviz.graphical.cliques import clique_parts, find_cliques
from efviz.graphical.graph import Graph
from efviz.graphical.network import Evidence, MarkovNetwork
from efviz.numerics.arrays import Array

Names: TypeAlias = str | Iterable[str]


def separated(network: MarkovNetwork, first: Names, second: Names, *, given: Names = ()) -> bool:
    """Whether `given` blocks every path between the two sets. If so, they are independent."""
    one, other, known = _disjoint(network, first, second, given)
    return network.graph.separates(one, other, given=known)


def mutual_information(
    network: MarkovNetwork, first: Names, second: Names, *, given: Names = ()
) -> float:
    """I(first; second | given) in nats, from the full table. Zero means independence."""
    sets = _disjoint(network, first, second, given)
    return joint.information(joint.joint_table(network), *sets)


def maximal_cliques(network: MarkovNetwork) -> list[tuple[str, ...]]:
    """The fully linked sets of variables that no other variable can join."""
    return _named(network, find_cliques(_checked(network).graph))


def clique_potentials(
    network: MarkovNetwork, *, edges: Iterable[Sequence[str]] | None = None
) -> dict[tuple[str, ...], Array]:
    """A table ψ_c for each maximal clique, such that exp Σ ψ_c is the product of the factors.

    That product must be positive. The graph is the least one for which it is Markov, whatever
    the scopes of the factors. If `edges` gives a graph, it must be Markov for that one.
    """
    log_weights = joint.log_weights(_checked(network))
    if log_weights.min() == -np.inf:
        zero = np.unravel_index(log_weights.argmin(), log_weights.shape)
        states = zip(network.variables.items(), zero, strict=True)
        where = ", ".join(f"{name} = {listed[i]}" for (name, listed), i in states)
        raise EfvizError(f"The theorem needs a positive distribution, but p is 0 at {where}.")
    terms = potentials.interactions(log_weights)
    graph = needed = potentials.interaction_graph(terms)
    if edges is not None:
        if not isinstance(edges, Iterable):
            raise EfvizError(f"Edges must be a list of pairs of names, got {edges!r}.")
        graph = Graph(needed.size, (_positions(network, edge) for edge in edges))
    for a, b in _named(network, sorted({*needed.edges} - {*graph.edges})):
        raise EfvizError(
            f"The distribution is not Markov for this graph: {a!r} and {b!r} have no edge, "
            "but they depend on each other given all the rest."
        )
    cliques = find_cliques(graph)
    return dict(zip(_named(network, cliques), potentials.gathered(terms, cliques), strict=True))


def clique_statistics(network: MarkovNetwork, x: Evidence) -> Array:
    """φ(x): for each maximal clique in turn, the indicator of its joint state.

    So ⟨φ(x), φ(x′)⟩ is the number of maximal cliques on which x and x′ agree.
    """
    states = _checked(network).observed(x)
    for position, name in enumerate(network.variables):
        if position not in states:
            raise EfvizError(f"x needs a state for every variable, but has none for {name!r}.")
    cliques = find_cliques(network.graph)
    if sum(np.prod([float(network.sizes[i]) for i in c]) for c in cliques) > 16 * joint.MAX_CELLS:
        raise EfvizError(
            f"φ(x) would have over {16 * joint.MAX_CELLS:,} entries for these cliques."
        )
    return np.concatenate(clique_parts(cliques, network.sizes, [states[i] for i in sorted(states)]))


def _checked(network: MarkovNetwork) -> MarkovNetwork:
    if not isinstance(network, MarkovNetwork):
        raise EfvizError(f"This needs a MarkovNetwork, got {type(network).__name__}.")
    return network


def _positions(network: MarkovNetwork, names: Names) -> tuple[int, ...]:
    alone = isinstance(names, str) or not isinstance(names, Iterable)
    return _checked(network).positions([str(names)] if alone else names)


def _named(network: MarkovNetwork, sets: Iterable[Iterable[int]]) -> list[tuple[str, ...]]:
    names = list(network.variables)
    return [tuple(names[node] for node in nodes) for nodes in sets]


def _disjoint(network: MarkovNetwork, *sets: Names) -> list[set[int]]:
    nodes = [set(_positions(network, names)) for names in sets]
    for node, count in Counter(node for each in nodes for node in each).items():
        if count > 1:
            name = list(network.variables)[node]
            raise EfvizError(f"The sets must not overlap, but two of them hold {name!r}.")
    return nodes
