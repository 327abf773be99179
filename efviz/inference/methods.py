"""The one entry point to every method of inference."""

import inspect
from collections.abc import Callable
from typing import Any

from efviz.errors import EfvizError, unknown
from efviz.graphical.network import Evidence, MarkovNetwork
from efviz.inference.beliefs import Beliefs
from efviz.inference.enumeration import by_enumeration
from efviz.inference.pairwise import is_pairwise
from efviz.inference.tree import on_tree


def infer(
    network: MarkovNetwork,
    evidence: Evidence | None = None,
    *,
    method: str = "auto",
    **options: Any,
) -> Beliefs:
    """The marginal of every variable given the evidence, and the log-partition function.

    "auto" is always exact. The result names the method that it chose.
    """
    if not isinstance(network, MarkovNetwork):
        raise EfvizError(f"infer needs a MarkovNetwork, got {type(network).__name__}.")
    if method not in _METHODS:
        raise unknown("method", method, _METHODS)
    run = _METHODS[method]
    for option in options:
        if option not in inspect.signature(run).parameters:
            raise EfvizError(f"The method {method!r} has no option {option!r}.")
    return run(network, evidence, **options)


def _exactly(network: MarkovNetwork, evidence: Evidence | None) -> Beliefs:
    if is_pairwise(network) and network.graph.is_forest:
        return on_tree(network, evidence)
    return by_enumeration(network, evidence)


_METHODS: dict[str, Callable[..., Beliefs]] = {
    "auto": _exactly,
    "enumeration": by_enumeration,
    "tree": on_tree,
}
