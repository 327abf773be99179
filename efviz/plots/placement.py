"""Places for the nodes of a graph whose names are too long for discs."""

from collections.abc import Sequence

import numpy as np

from efviz.numerics.arrays import Array

NODE = (104, 20)
"""The width and height of a node, in pixels."""
_PITCH = (118, 52)
_COLUMNS = 8
_SPARE = 1.45
"""Slots for each node. The empty ones leave room for edges."""
_HIDDEN_EDGE_COST = 400
_TRIES_PER_NODE = 500


def on_slots(size: int, edges: Sequence[tuple[int, int]]) -> Array:
    """Centres in pixels, on staggered rows. Edges are kept short and clear of other nodes."""
    rows = max(1, round(_SPARE * size / _COLUMNS), min(4, (size + 1) // 2))
    cells = [(c + r % 2 / 2, r) for r in range(rows) for c in range(_COLUMNS - r % 2)]
    slots = np.array(cells) * _PITCH
    lengths = np.linalg.norm((slots - slots[:, np.newaxis]) * (1, 1.5), axis=-1)
    first, second = np.array(edges, dtype=int).reshape(-1, 2).T
    hides, random = _hides(slots), np.random.default_rng(0)

    def cost(order: np.ndarray) -> float:
        ends = order[first], order[second]
        return lengths[ends].sum() + _HIDDEN_EDGE_COST * hides[ends][:, order[:size]].sum()

    # Simulated annealing. The first `size` entries of `order` are the slots of the nodes.
    order, tries = np.arange(len(slots)), _TRIES_PER_NODE * size * bool(edges)
    allowances = np.geomspace(250, 8, tries) * random.exponential(size=tries)
    swaps, current = random.integers((size, len(slots)), size=(tries, 2)), cost(order)
    for (i, j), allowance in zip(swaps.tolist(), allowances, strict=True):
        order[i], order[j] = order[j], order[i]
        if (tried := cost(order)) <= current + allowance:
            current = tried
        else:
            order[i], order[j] = order[j], order[i]
    return slots[order[:size]]


def _hides(slots: Array) -> np.ndarray:
    """Whether the line from one slot to a second passes under a node in a third."""
    scaled = slots / NODE * 2
    start, end, node = scaled[:, None, None], scaled[None, :, None], scaled[None, None]
    along = end - start
    share = ((node - start) * along).sum(-1) / np.maximum((along**2).sum(-1), 1e-9)
    gap = np.abs(start + share[..., np.newaxis] * along - node).max(axis=-1)
    return (gap < 1.15) & (share > 0.01) & (share < 0.99)
