"""Gibbs sampling of a few spins, one flip at a time. `gibbs.py` redraws many at once."""

from collections.abc import Iterator, Sequence
from operator import mul

import numpy as np

from efviz.graphical.spins import SpinModel
from efviz.inference.mixing import Tally, tally
from efviz.numerics.arrays import Array, Seed


def spin_chain(
    model: SpinModel, start: Sequence[float], sweeps: int, rng: Seed
) -> Iterator[tuple[float, ...]]:
    """Yield the spins after each sweep. With one seed, a longer run extends a shorter one."""
    x, rows = [float(spin) for spin in start], list(enumerate(model.coupling_matrix.tolist()))
    # P(x_i = +) = sigmoid(2(h_i + Σ_j J_ij x_j)), and the sigmoid is the law of logistic noise.
    noise = np.random.default_rng(rng).logistic(size=(sweeps, len(x)))
    for thresholds in (noise / 2 - model.fields).tolist():
        for i, couplings in rows:
            x[i] = 1.0 if sum(map(mul, couplings, x)) > thresholds[i] else -1.0
        yield tuple(x)


def tally_of_spins(samples: Array) -> Tally:
    """The chance of + for each spin, from `samples[chain, sweep, spin]` with an even length."""
    halves = np.array(np.split(samples > 0, 2, axis=1))
    return tally(halves.mean(axis=2), halves.shape[2])
