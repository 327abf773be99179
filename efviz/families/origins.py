"""Where two families come from: the Poisson from many small chances, the gamma from many waits."""

import math

import numpy as np

from efviz.families.exponential import Exponential
from efviz.numerics.arrays import Array, Seed


def binomial_chances(slots: int, p: float, most: int) -> Array:
    """The chances of 0, 1, …, `most` events, if each slot holds one with chance p."""
    counts = range(min(most, slots) + 1)
    chances = [math.comb(slots, x) * p**x * (1 - p) ** (slots - x) for x in counts]
    return np.pad(chances, (0, most + 1 - len(chances)))


def arrival_times(rate: float, events: int, repeats: int, rng: Seed) -> Array:
    """When each event comes, of shape (events, repeats). The waits between are exponential."""
    waits = Exponential().sample([rate], events * repeats, rng)
    return waits.reshape(events, repeats).cumsum(axis=0)
