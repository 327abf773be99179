"""The forward-backward algorithm: g and the marginals of a chain, in time linear in its length."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from efviz.errors import EfvizError
from efviz.inference import chain_blocks
from efviz.inference.chain_steps import Pass, one_by_one, peak_of
from efviz.numerics.arrays import Array, as_array, require
from efviz.numerics.logspace import log, logsumexp, softmax

_SHORTEST_IN_BLOCKS = 200


@dataclass(frozen=True, eq=False)
class ChainBeliefs:
    log_partition: float
    marginals: Array
    """p(x_t), with shape (T, k)."""
    _pairs: Callable[[], Array] = field(repr=False)
    method: str = "forward_backward"
    exact: bool = True

    @cached_property
    def pair_marginals(self) -> Array:
        """p(x_t, x_{t+1}), with shape (T − 1, k, k). It is computed on first use."""
        return self._pairs()


def forward_backward(log_unary: ArrayLike, log_pairwise: ArrayLike) -> ChainBeliefs:
    """g and the marginals of p(x) ∝ exp(Σ_t log_unary[t, x_t] + Σ_t log_pairwise[x_t, x_{t+1}]).

    `log_unary` has shape (T, k). `log_pairwise` is one (k, k) table for every link, or has shape
    (T − 1, k, k). An entry of −∞ rules a state or a move out.
    """
    unary, pairwise = _checked(log_unary, log_pairwise)
    # Users write −1e308 for −∞, and a sum of two of those may well be −∞.
    with np.errstate(over="ignore"):
        shift = _take_out_peaks(unary, pairwise)
        beliefs = _scaled(unary, pairwise, shift) or _in_logs(unary, pairwise, shift)
    if not math.isfinite(beliefs.log_partition):
        raise EfvizError("The log-potentials are so large that their sum overflows.")
    return beliefs


def _checked(log_unary: ArrayLike, log_pairwise: ArrayLike) -> tuple[Array, Array]:
    """Copies with time on the last axis, where numpy is quick however few the states are."""
    unary, pairwise = as_array(log_unary, "log_unary"), as_array(log_pairwise, "log_pairwise")
    if unary.ndim != 2 or unary.size == 0:
        raise EfvizError(
            "log_unary needs a row for each position and a column for each state, "
            f"got shape {unary.shape}."
        )
    length, k = unary.shape
    if pairwise.shape not in ((k, k), (length - 1, k, k)):
        raise EfvizError(
            f"log_pairwise needs shape {(k, k)} or {(length - 1, k, k)}, got {pairwise.shape}."
        )
    require(unary < np.inf, unary, "log_unary must be finite or −∞")
    require(pairwise < np.inf, pairwise, "log_pairwise must be finite or −∞")
    return unary.T.copy(), pairwise.reshape(-1, k, k).transpose(1, 2, 0).copy()


def _take_out_peaks(unary: Array, pairwise: Array) -> float:
    """Lower each table until its largest entry is 0, and return what that takes from g."""
    on_states, on_links = peak_of(unary, axis=0), peak_of(pairwise, axis=(0, 1))
    unary -= on_states
    pairwise -= on_links
    links = unary.shape[1] - 1
    return float(on_states.sum()) + float(np.broadcast_to(on_links, links).sum())


def _reversed(unary: Array, pairwise: Array) -> tuple[Array, Array]:
    """The backward pass is the forward pass of this chain."""
    return unary[:, ::-1], pairwise.swapaxes(0, 1)[:, :, ::-1]


def _scaled(unary: Array, pairwise: Array, shift: float) -> ChainBeliefs | None:
    """The quick way, with plain products. None where it would not be as safe as logarithms."""
    if unary.shape[1] < _SHORTEST_IN_BLOCKS:
        return None
    if (floor := chain_blocks.safe_floor(unary, pairwise)) is None:
        return None
    weights = np.exp(unary), np.exp(pairwise)
    with np.errstate(invalid="ignore"):
        forward = chain_blocks.scaled_pass(*weights, floor)
        backward = forward and chain_blocks.scaled_pass(*_reversed(*weights), floor)
    if forward is None or backward is None:
        return None
    left, right = forward.messages, backward.messages[:, ::-1]
    marginals = left * weights[0]
    g = shift + forward.log_scale + math.log(marginals[:, -1].sum())
    marginals *= right
    marginals /= marginals.sum(axis=0)
    return ChainBeliefs(g, marginals.T, partial(_scaled_pairs, left, unary, pairwise, right))


def _in_logs(unary: Array, pairwise: Array, shift: float) -> ChainBeliefs:
    k, length = unary.shape
    in_blocks = length >= _SHORTEST_IN_BLOCKS and k <= chain_blocks.MOST_STATES_IN_LOGS
    run: Callable[[Array, Array], Pass] = chain_blocks.log_pass if in_blocks else one_by_one
    forward = run(unary, pairwise)
    left = forward.messages
    log_alpha = left + unary
    if log_alpha[:, -1].max() == -np.inf:
        row = np.argmax(log_alpha.max(axis=0) == -np.inf)
        raise EfvizError(
            f"Every sequence is impossible: none has any weight left by row {row} of log_unary."
        )
    right = run(*_reversed(unary, pairwise)).messages[:, ::-1]
    g = shift + forward.log_scale + float(logsumexp(log_alpha[:, -1]))
    marginals = softmax((log_alpha + right).T)
    return ChainBeliefs(g, marginals, partial(_pairs, left, unary, pairwise, right))


def _pairs(left: Array, unary: Array, pairwise: Array, right: Array) -> Array:
    """α_t M_t β_{t+1} / Z, from the logs of the messages that reach each position."""
    with np.errstate(over="ignore"):
        joint = (left + unary)[:, np.newaxis, :-1] + (unary + right)[np.newaxis, :, 1:]
        joint += pairwise
    joint -= joint.max(axis=(0, 1))
    np.exp(joint, out=joint)
    joint /= joint.sum(axis=(0, 1))
    return joint.transpose(2, 0, 1)


def _scaled_pairs(left: Array, unary: Array, pairwise: Array, right: Array) -> Array:
    return _pairs(log(left), unary, pairwise, log(right))
