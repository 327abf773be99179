"""The forward pass of a chain as the textbook has it: one position at a time, in logarithms.

Time is the last axis. `unary` has shape (k, T), and `pairwise` (k, k, T − 1) or (k, k, 1).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from efviz.numerics.arrays import Array
from efviz.numerics.logspace import Axis, logsumexp


@dataclass(frozen=True, eq=False)
class ChainStep:
    message: Array
    """Log of the sum over all earlier positions, for each state of this one, less its peak."""
    log_scale: float
    """The peak that this step took out."""


@dataclass(frozen=True, eq=False)
class Pass:
    messages: Array
    """What reaches each position from those before it, scaled. The shape is (k, T)."""
    log_scale: float
    """The log of what the scaling took out of the last message."""


def forward_steps(unary: Array, pairwise: Array) -> Iterator[ChainStep]:
    """Yield the flat message into the first position, and then the one into each next."""
    k, length = unary.shape
    message: Array = np.zeros(k)
    yield ChainStep(message, 0.0)
    links = np.broadcast_to(pairwise, (k, k, length - 1)).transpose(2, 0, 1)
    for own, link in zip(unary.T, links, strict=False):
        summed = logsumexp((message + own)[:, np.newaxis] + link, axis=0)
        peak = summed.max()
        message = summed - peak if peak > -math.inf else summed
        yield ChainStep(message, peak)


def one_by_one(unary: Array, pairwise: Array) -> Pass:
    steps = list(forward_steps(unary, pairwise))
    log_scale = float(np.sum([step.log_scale for step in steps]))
    return Pass(np.array([step.message for step in steps]).T, log_scale)


def peak_of(log_weights: Array, axis: Axis) -> Array:
    """The largest entries, but 0 where all are −∞, so that they can be subtracted."""
    peak = log_weights.max(axis=axis)
    return np.where(peak > -np.inf, peak, 0.0)
