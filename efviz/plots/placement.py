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
_HIDDEN_EDGE_COST = 1000
_CROSSING_COST = 60
_TRIES_PER_NODE = 400
_BENDS = sorted(range(-80, 81, 10), key=abs)


def on_slots(size: int, edges: Sequence[tuple[int, int]]) -> Array:
    """Centres in pixels, on staggered rows. Edges are kept short, uncrossed and off other nodes."""
    rows = max(1, round(_SPARE * size / _COLUMNS), min(4, (size + 1) // 2))
    cells = [(c + r % 2 / 2, r) for r in range(rows) for c in range(_COLUMNS - r % 2)]
    slots = np.array(cells) * _PITCH
    # With heights doubled, a slot is about as far from each of its six neighbours.
    lengths = np.linalg.norm((slots - slots[:, np.newaxis]) * (1, 2), axis=-1)
    first, second = np.array(edges, dtype=int).reshape(-1, 2).T
    hides, sides, random = _hides(slots), _sides(slots), np.random.default_rng(0)

    def stretch(order: np.ndarray) -> float:
        return lengths[order[first], order[second]].sum()

    def clutter(order: np.ndarray) -> float:
        ends = order[first], order[second]
        hidden, side = hides[ends][:, order[:size]].sum(), sides[ends]
        straddles = side[:, ends[0]] * side[:, ends[1]] < 0
        crossings = np.count_nonzero(straddles & straddles.T) / 2
        return stretch(order) + _HIDDEN_EDGE_COST * hidden + _CROSSING_COST * crossings

    # Simulated annealing. The first `size` entries of `order` are the slots of the nodes.
    # Lengths alone come first, since the price of a hidden edge would freeze an early tangle.
    order, tries = np.arange(len(slots)), _TRIES_PER_NODE * size * bool(edges)
    for cost, heat, count in ((stretch, (200, 40), 4 * tries), (clutter, (350, 15), 2 * tries)):
        allowances = np.geomspace(*heat, count) * random.exponential(size=count)
        swaps, current = random.integers((size, len(slots)), size=(count, 2)), cost(order)
        for (i, j), allowance in zip(swaps.tolist(), allowances, strict=True):
            order[i], order[j] = order[j], order[i]
            if (tried := cost(order)) <= current + allowance:
                current = tried
            else:
                order[i], order[j] = order[j], order[i]
    return slots[order[:size]]


def route(centres: Array, edge: tuple[int, int]) -> Array:
    """An edge as points, bent just clear of other nodes. Under one, it would look like two."""
    start, end = centres[list(edge)]
    t, others = np.linspace(0, 1, 41)[:, np.newaxis], np.delete(centres, edge, axis=0)
    bulge = 4 * t * (1 - t) * (end - start)[::-1] * (-1, 1) / np.linalg.norm(end - start)
    low, high = centres[:, 1].min() - NODE[1] / 2, centres[:, 1].max() + NODE[1] / 2

    def unseen(points: Array) -> int:
        covered = (np.abs(points[:, np.newaxis] - others) < np.divide(NODE, 2) + 1).all(axis=-1)
        return int(covered.sum() + np.sum((points[:, 1] < low) | (points[:, 1] > high)))

    return min((start + t * (end - start) + bend * bulge for bend in _BENDS), key=unseen)


def _sides(slots: Array) -> np.ndarray:
    """On which side of the line from one slot to a second lies a third: −1, 0 or 1."""
    x, y = (slots - slots[:, np.newaxis]).transpose(2, 0, 1)
    return np.sign(x[:, :, None] * y[:, None] - y[:, :, None] * x[:, None]).astype(np.int8)


def _hides(slots: Array) -> np.ndarray:
    """Whether the line from one slot to a second passes under a node in a third."""
    scaled = slots / NODE * 2
    start, end, node = scaled[:, None, None], scaled[None, :, None], scaled[None, None]
    along = end - start
    share = ((node - start) * along).sum(-1) / np.maximum((along**2).sum(-1), 1e-9)
    gap = np.abs(start + share[..., np.newaxis] * along - node).max(axis=-1)
    return (gap < 1.15) & (share > 0.01) & (share < 0.99)
