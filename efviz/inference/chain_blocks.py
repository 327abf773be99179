"""The forward pass of a long chain, cut into blocks that all take their steps together.

A Python loop over T positions becomes one over about √T. The catch is that each block needs the
message that enters it. `scaled_pass` guesses those and checks them. `log_pass` computes them.
Arrays have the shapes of `chain_steps`, whose results these must match.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from efviz.inference.chain_steps import Pass, one_by_one, peak_of
from efviz.numerics.arrays import Array
from efviz.numerics.logspace import logsumexp

MOST_STATES_IN_LOGS = 12
"""A block's matrix costs k³ for each position. With more states, the plain loop is quicker."""

_FAINTEST_LOG_ENTRY = -150.0
_FAINTEST_MESSAGE = 1e-100
_RUN_UP = 40
_MOST_SWEEPS = 12
_SETTLED = 1e-13

_Step: TypeAlias = Callable[[Array, Array, Array, Array], Array]
"""Takes every block's message, unary table and link, fills in the next, and returns its scale."""


def safe_floor(log_unary: Array, log_pairwise: Array) -> float | None:
    """How small a scaled message may get before underflow could matter. None if it always could.

    The tables' peaks are 0. If no move is much rarer than the likeliest, each state is refilled
    from the best one at every step, and whatever underflows is far too small to matter again.
    Otherwise no product may underflow at all, so that each zero is a true one.
    """
    if log_pairwise.min() > _FAINTEST_LOG_ENTRY:
        return 0.0
    tables = (log_unary, log_pairwise)
    if any(((table <= _FAINTEST_LOG_ENTRY) & (table > -np.inf)).any() for table in tables):
        return None
    return _FAINTEST_MESSAGE


def scaled_pass(unary: Array, pairwise: Array, floor: float = 0) -> Pass | None:
    """A pass on plain weights.

    None if a message dies out or dips under `floor`, or the chain remembers too far back.
    """
    own, links = _in_blocks(unary, pairwise, padding=1.0)
    flat = np.ones(own.shape[1:])
    # Most chains soon forget their start, so the last steps of a block tell how it ends.
    ends = _sweep(_scaled_step, flat, own[-_RUN_UP:], links[-_RUN_UP:])[0][-1]
    for _ in range(_MOST_SWEEPS):
        starts = np.hstack([flat[:, :1], ends[:, :-1]])
        messages, scales = _sweep(_scaled_step, starts, own, links)
        if not scales.min() > 0 or (floor and ((messages > 0) & (messages < floor)).any()):
            return None
        ends = messages[-1]
        if np.all(np.abs(starts[:, 1:] - ends[:, :-1]) <= _SETTLED * starts[:, 1:]):
            return _joined(messages, np.log(scales), unary.shape[1])
    return None


def log_pass(unary: Array, pairwise: Array) -> Pass:
    """A pass on logarithms, for any chain."""
    own, links = _in_blocks(unary, pairwise, padding=0.0)
    _, k, blocks = own.shape
    # Run each block from each of the k states. It then acts as one link of a much shorter chain.
    across = np.where(np.eye(k), 0.0, -np.inf)[:, :, np.newaxis]
    for here, link in zip(own, links, strict=True):
        across = _through(across + here, link)
        across -= peak_of(across, axis=(0, 1))
    starts = one_by_one(np.zeros((k, blocks)), across[:, :, :-1]).messages
    return _joined(*_sweep(_log_step, starts, own, links), unary.shape[1])


def _scaled_step(message: Array, own: Array, link: Array, following: Array) -> Array:
    if link.shape[-1] == 1:
        np.dot(link[:, :, 0].T, message * own, out=following)
    else:
        np.einsum("ib,ijb->jb", message * own, link, out=following)
    peak = np.maximum.reduce(following)
    following /= peak
    return peak


def _log_step(message: Array, own: Array, link: Array, following: Array) -> Array:
    summed = _through(message + own, link)
    peak = peak_of(summed, axis=0)
    following[...] = summed - peak
    return peak


def _through(log_weights: Array, link: Array) -> Array:
    return logsumexp(log_weights[..., np.newaxis, :] + link, axis=-3)


def _sweep(step: _Step, starts: Array, own: Array, links: Array) -> tuple[Array, Array]:
    """The messages into each step of each block and out of its last, and the scales taken out."""
    messages = np.empty((len(own) + 1, *starts.shape))
    scales = np.empty((len(own), starts.shape[1]))
    messages[0] = starts
    for t in range(len(own)):
        scales[t] = step(messages[t], own[t], links[t], messages[t + 1])
    return messages, scales


def _in_blocks(unary: Array, pairwise: Array, *, padding: float) -> tuple[Array, Array]:
    """Both tables with the step within a block as first axis, and the block as last."""
    length = unary.shape[1]
    # Odd, because strides that are powers of two defeat the processor's cache.
    steps = math.isqrt(length // 4) | 1
    blocks = length // steps + 1

    def cut(table: Array) -> Array:
        *states, width = table.shape
        whole, rest = divmod(width, steps)
        result = np.empty((steps, *states, blocks))
        in_order = np.moveaxis(result, 0, -1)
        in_order[..., :whole, :] = table[..., : width - rest].reshape(*states, whole, steps)
        in_order[..., whole:, :] = padding
        in_order[..., whole, :rest] = table[..., width - rest :]
        return result

    if pairwise.shape[-1] == 1:
        return cut(unary), np.broadcast_to(pairwise.copy(), (steps, *pairwise.shape))
    return cut(unary), cut(pairwise)


def _joined(messages: Array, log_scales: Array, length: int) -> Pass:
    in_order = messages[:-1].transpose(1, 2, 0).reshape(messages.shape[1], -1)
    return Pass(in_order[:, :length], float(log_scales.T.ravel()[: length - 1].sum()))
