"""The sums α and β themselves, for lessons to show, and two ways to lose them to underflow.

The arguments are those of `forward_backward`, with one table for all links.
"""

import numpy as np

from efviz.inference.chain_steps import forward_steps
from efviz.numerics.arrays import Array


def log_alphas(log_unary: Array, log_pairwise: Array) -> Array:
    """α_t(x): the weight of all paths from the start to state x at t, with its own factor."""
    return _log_messages(log_unary, log_pairwise) + log_unary


def log_betas(log_unary: Array, log_pairwise: Array) -> Array:
    """β_t(x): the weight of all paths from state x at t to the end, without its own factor."""
    return _log_messages(log_unary[::-1], log_pairwise.T)[::-1]


def plain_alphas(log_unary: Array, log_pairwise: Array, *, rescale: bool) -> Array:
    """α in ordinary floats, which underflow. `rescale` divides each by its sum."""
    alphas, link = np.exp(log_unary), np.exp(log_pairwise)
    for t in range(len(alphas)):
        if t:
            alphas[t] *= alphas[t - 1] @ link
        if rescale:
            alphas[t] /= alphas[t].sum()
    return alphas


def _log_messages(log_unary: Array, log_pairwise: Array) -> Array:
    steps = list(forward_steps(log_unary.T, log_pairwise[:, :, np.newaxis]))
    log_scales = np.cumsum([step.log_scale for step in steps])
    return np.array([step.message for step in steps]) + log_scales[:, np.newaxis]
