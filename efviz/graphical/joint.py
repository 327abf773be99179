"""The full table of a small network, and conditional independence as read from it."""

import math
from collections.abc import Collection

import numpy as np

from efviz.errors import EfvizError
from efviz.graphical.network import MarkovNetwork
from efviz.numerics.arrays import Array

MAX_CELLS = 2**20
MAX_VARIABLES = 32
_ROUNDING = 1e-14


def log_weights(network: MarkovNetwork) -> Array:
    """The log of the product of the factors, with one axis for each variable."""
    sizes = network.sizes
    if math.prod(sizes) > MAX_CELLS or len(sizes) > MAX_VARIABLES:
        raise EfvizError(
            f"This needs the full table, which may have {MAX_CELLS:,} entries and {MAX_VARIABLES} "
            f"variables. Here it has about 10^{np.log10(sizes).sum():.0f} and {len(sizes)}."
        )
    total = np.zeros(sizes)
    for factor in network.factors:
        scope = network.positions(factor.scope)
        in_order = factor.log_table.transpose(np.argsort(scope))
        total += in_order.reshape([size if i in scope else 1 for i, size in enumerate(sizes)])
    if total.max() == -np.inf:
        raise EfvizError("The factors give weight 0 to every state, so there is no distribution.")
    return total


def joint_table(network: MarkovNetwork) -> Array:
    total = log_weights(network)
    weights = np.exp(total - total.max())
    return weights / weights.sum()


def marginal(p: Array, nodes: Collection[int]) -> Array:
    """The other axes are kept with length 1, so that the result broadcasts against p."""
    return p.sum(axis=tuple(i for i in range(p.ndim) if i not in nodes), keepdims=True)


def information(
    p: Array, first: Collection[int], second: Collection[int], given: Collection[int] = ()
) -> float:
    """I(S; S′ | C), the mean of log[p(x_S, x_S′ | x_C) / (p(x_S | x_C) p(x_S′ | x_C))]."""
    both = marginal(p, {*first, *second, *given})
    tables = [both, *(marginal(both, {*part, *given}) for part in (first, second, ()))]
    pair, one, other, known = (np.log(t[both > 0]) for t in np.broadcast_arrays(*tables))
    nats = float(np.exp(pair) @ (pair + known - one - other))
    return nats if nats > _ROUNDING else 0.0
