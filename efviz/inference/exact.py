"""The exact methods, and the choice between them."""

from collections.abc import Callable

from efviz.graphical.network import Evidence, MarkovNetwork
from efviz.inference.beliefs import Beliefs
from efviz.inference.enumeration import by_enumeration
from efviz.inference.pairwise import is_pairwise
from efviz.inference.tree import on_tree


def exactly(network: MarkovNetwork, evidence: Evidence | None) -> Beliefs:
    """Any network that an exact method can answer."""
    if is_pairwise(network) and network.graph.is_forest:
        return on_tree(network, evidence)
    return by_enumeration(network, evidence)


EXACT_METHODS: dict[str, Callable[..., Beliefs]] = {
    "auto": exactly,
    "enumeration": by_enumeration,
    "tree": on_tree,
}
