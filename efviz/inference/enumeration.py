"""Inference by writing out the whole joint table. It is the check on every other method."""

import math

import numpy as np

from efviz.errors import EfvizError
from efviz.graphical.network import Evidence, MarkovNetwork
from efviz.inference.beliefs import Beliefs, impossible

MAX_CELLS = 2**24


def by_enumeration(network: MarkovNetwork, evidence: Evidence | None) -> Beliefs:
    """Any network whose unobserved variables have at most `MAX_CELLS` joint states."""
    sizes = network.sizes
    fixed = {i: 0 for i, size in enumerate(sizes) if size == 1} | network.observed(evidence)
    free = [i for i in range(len(sizes)) if i not in fixed]
    cells = math.prod(sizes[i] for i in free)
    if cells > MAX_CELLS:
        raise EfvizError(
            f"Enumeration would need about 10^{math.log10(cells):.0f} states, and its limit is "
            f'{MAX_CELLS:,}. Use method="auto", which takes advantage of the graph.'
        )

    log_joint = np.zeros([sizes[i] for i in free])
    for factor in network.factors:
        scope = network.positions(factor.scope)
        table = factor.log_table[tuple(fixed.get(i, slice(None)) for i in scope)]
        in_order = np.transpose(table, np.argsort([i for i in scope if i not in fixed]))
        log_joint += in_order.reshape([sizes[i] if i in scope else 1 for i in free])

    peak = log_joint.max()
    if peak == -np.inf:
        raise impossible(evidence)
    weights = np.exp(log_joint - peak)
    total = weights.sum()
    marginals = {}
    for i, name in enumerate(network.variables):
        if i in fixed:
            marginals[name] = (np.arange(sizes[i]) == fixed[i]).astype(float)
        else:
            others = tuple(axis for axis, node in enumerate(free) if node != i)
            marginals[name] = weights.sum(axis=others) / total
    return Beliefs.exactly(marginals, peak + math.log(total), "enumeration")
