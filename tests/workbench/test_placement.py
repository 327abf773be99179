"""Nodes get slots of their own, and no edge passes for two by running under a node."""

import numpy as np
from scipy.spatial.distance import pdist

from efviz.plots.placement import NODE, on_slots, route


def test_a_chain_is_laid_on_neighbouring_slots():
    centres = on_slots(6, [(i, i + 1) for i in range(5)])
    assert pdist(centres / NODE, "chebyshev").min() > 1
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1).max() < 1.2 * NODE[0]


def test_an_edge_bends_only_round_a_node():
    centres = np.array([[0, 0], [118, 0], [236, 0], [59, 52]], dtype=float)
    assert not route(centres, (0, 1))[:, 1].any()
    points = route(centres, (0, 2))
    assert points[[0, -1]].tolist() == centres[[0, 2]].tolist()
    assert not (np.abs(points - centres[1]) < np.divide(NODE, 2)).all(axis=1).any()
