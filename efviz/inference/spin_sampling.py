"""Gibbs sampling of a few spins, one flip at a time. `gibbs.py` redraws many at once."""

from collections.abc import Sequence

import numpy as np

from efviz.graphical.spins import SPINS, SpinModel
from efviz.inference.mixing import Tally, tally
from efviz.numerics.arrays import Array, Seed


def spin_chain(model: SpinModel, start: Sequence[float], sweeps: int, rng: Seed) -> Array:
    """A row of spins for each sweep. With one seed, a longer run extends a shorter one."""
    size = len(start)
    bits = [1 << i for i in range(size)]
    # A pattern is a whole number with a bit for each spin, so its fields can be looked up.
    patterns = SPINS[np.sign(np.arange(2**size)[:, np.newaxis] & bits)]
    fields = (model.fields + patterns @ model.coupling_matrix).T.tolist()
    # P(x_i = +) = sigmoid(2 · field), and the sigmoid is the law of logistic noise.
    noise = np.random.default_rng(rng).logistic(size=sweeps * size) / 2
    x, visited = sum(bit for bit, spin in zip(bits, start, strict=True) if spin > 0), []
    for bit, field, threshold in zip(bits * sweeps, fields * sweeps, noise.tolist(), strict=True):
        x = x | bit if field[x] > threshold else x & ~bit
        visited.append(x)
    return patterns[visited[size - 1 :: size]]


def tally_of_spins(samples: Array) -> Tally:
    """The chance of + for each spin, from `samples[chain, sweep, spin]` with an even length."""
    halves = np.array(np.split(samples > 0, 2, axis=1))
    return tally(halves.mean(axis=2), halves.shape[2])
