"""The exact methods, and the choice between them."""

from collections.abc import Callable

from efviz.graphical.network import Evidence, MarkovNetwork
from efviz.inference.beliefs import Beliefs
from efviz.inference.enumeration import by_enumeration
from efviz.inference.junction_tree import by_junction_tree
from efviz.inference.tree import on_tree


def exactly(network: MarkovNetwork, evidence: Evidence | None) -> Beliefs:
    """The junction tree. It covers trees and tiny networks too, and is the quickest on both."""
    return by_junction_tree(network, evidence)


EXACT_METHODS: dict[str, Callable[..., Beliefs]] = {
    "auto": exactly,
    "enumeration": by_enumeration,
    "tree": on_tree,
    "junction_tree": by_junction_tree,
}
