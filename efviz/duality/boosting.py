"""AdaBoost, as coordinate descent on the dual of a maximum entropy problem.

The primal minimises Σ w log w − w, subject to Σ_i w_i y_i h_j(x_i) = 0 for every weak learner
h_j. So b = 0 and ε = 0. The dual minimises Σ exp(−y_i F(x_i)) for the vote F = Σ θ_j h_j, and
w_i is the i-th term of that sum.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from efviz.duality import examples
from efviz.numerics.arrays import Array, frozen, whole
from efviz.numerics.logspace import softmax
from efviz.numerics.newton import last

_NO_EDGE = 1e-12


@dataclass(frozen=True)
class Stump:
    """Says `sign` where one coordinate is above a threshold, and the opposite elsewhere."""

    axis: int
    threshold: float
    """−∞ for the stump that says the same everywhere."""
    sign: int

    def __call__(self, rows: Array) -> Array:
        return self.along(rows[:, self.axis])

    def along(self, coordinates: Array) -> Array:
        return np.where(coordinates > self.threshold, 1.0, -1.0) * self.sign


@dataclass(frozen=True)
class Round:
    stump: Stump
    error: float
    """The share of the weight that lay on the examples which the stump gets wrong."""
    say: float
    """What the round adds to the stump's θ_j."""


@dataclass(frozen=True, eq=False)
class Boosted:
    """The vote after some rounds."""

    x: Array
    rounds: tuple[Round, ...]
    margins: Array
    """y_i F(x_i). It is positive where the vote is right."""
    upcoming: Round | None
    """The next round, or None if no stump can lower the loss."""

    @property
    def weights(self) -> Array:
        """The primal variables w_i, scaled to sum to one."""
        return softmax(-self.margins)

    @property
    def loss(self) -> float:
        """The mean of exp(−y_i F(x_i))."""
        return float(np.exp(-self.margins).mean())

    @property
    def mistakes(self) -> int:
        """How many training examples the vote gets wrong. A tie counts as wrong."""
        return int(np.count_nonzero(self.margins <= _NO_EDGE))

    @property
    def converged(self) -> bool:
        """Whether the weights meet the constraints: no stump beats a coin."""
        return self.upcoming is None

    def score(self, x: ArrayLike) -> Array:
        """The vote F at each input. Its sign is the predicted label."""
        rows = examples.inputs(x, like=self.x)
        return sum((each.say * each.stump(rows) for each in self.rounds), np.zeros(len(rows)))

    def score_on_grid(self, across: Array, up: Array) -> Array:
        """F on a plane, with rows along `up`. Each stump reads one axis, so F is a sum of two."""
        parts = [np.zeros(len(across)), np.zeros(len(up))]
        for each in self.rounds:
            parts[each.stump.axis] += each.say * each.stump.along((across, up)[each.stump.axis])
        return np.add.outer(parts[1], parts[0])


def adaboost(x: ArrayLike, y: ArrayLike, *, rounds: int = 50) -> Boosted:
    """Boost decision stumps on labels y of ±1. It stops early if no stump beats a coin.

    A stump that makes no mistake would get an infinite say. It gets a say of 1 in each round.
    """
    return last(islice(adaboost_steps(x, y), whole(rounds, "The number of rounds") + 1))


def adaboost_steps(x: ArrayLike, y: ArrayLike) -> Iterator[Boosted]:
    """The empty vote, and then the vote after each round. There may be no end."""
    rows, signs = examples.with_signs(x, y)
    stumps = _Stumps(rows, signs)
    rounds: tuple[Round, ...] = ()
    margins = np.zeros(len(rows))
    while True:
        upcoming = stumps.best(softmax(-margins))
        yield Boosted(rows, rounds, frozen(margins), upcoming)
        if upcoming is None:
            return
        rounds += (upcoming,)
        margins = margins + upcoming.say * signs * upcoming.stump(rows)


class _Stumps:
    """Every way to cut the examples in two along one axis."""

    def __init__(self, rows: Array, signs: Array) -> None:
        self._rows, self._signs = rows, signs
        self._order = np.argsort(rows.T, axis=1, kind="stable")
        ranked = np.take_along_axis(rows.T, self._order, axis=1)
        below = np.column_stack([np.full(len(ranked), -np.inf), ranked[:, :-1]])
        halfway = below / 2 + ranked / 2
        # Between two neighbouring floats, halfway may round up to the larger.
        self._thresholds = np.where(halfway < ranked, halfway, below)
        self._splits = below < ranked

    def best(self, weights: Array) -> Round | None:
        """The stump whose constraint Σ w y h = 0 is broken most, and its exact line search."""
        signed = (weights * self._signs)[self._order]
        below = signed.cumsum(axis=1) - signed
        edges = (signed[0].sum() - 2 * below) * self._splits
        largest = np.abs(edges).max()
        if largest <= _NO_EDGE:
            return None
        # The first of the best, so that rounding does not decide ties.
        axis, rank = np.argwhere(np.abs(edges) >= largest * (1 - _NO_EDGE))[0]
        sign = 1 if edges[axis, rank] > 0 else -1
        stump = Stump(int(axis), float(self._thresholds[axis, rank]), sign)
        error = float(weights[stump(self._rows) != self._signs].sum())
        return Round(stump, error, math.log((1 - error) / error) / 2 if error else 1.0)
