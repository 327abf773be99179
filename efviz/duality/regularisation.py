"""Tikhonov regularisation: `Problem(SquaredNorm(), A, b, epsilon=ε)`, solved in closed form."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.duality.penalised import shrinkage
from efviz.duality.problem import Infeasible, checked_system
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, number


@dataclass(frozen=True, eq=False)
class TikhonovFit:
    """`penalty` and `epsilon` are a matched pair: each form gives this x."""

    x: Array
    penalty: float
    """λ. It is ∞ when the ball holds x = 0."""
    epsilon: float
    """‖Ax − b‖."""
    kept: Array
    """s²/(s² + λ): the share of each singular direction that survives, largest s first."""


def tikhonov(
    A: ArrayLike, b: ArrayLike, *, epsilon: float | None = None, penalty: float | None = None
) -> TikhonovFit:
    """The shortest x with ‖Ax − b‖ ≤ ε, or the x that minimises ‖Ax − b‖² + λ‖x‖².

    Give one of `epsilon` and `penalty`. An ε below the least-squares misfit raises `Infeasible`.
    """
    if epsilon is not None and penalty is None:
        return Spectrum(A, b).constrained(epsilon)
    if penalty is not None and epsilon is None:
        return Spectrum(A, b).penalised(penalty)
    raise EfvizError("Give either epsilon or penalty, and not both.")


class Spectrum:
    """Ax = b in the singular directions of A, where each λ or ε costs almost nothing."""

    def __init__(self, A: ArrayLike, b: ArrayLike) -> None:
        A, b = checked_system(A, b)
        left, s, right = np.linalg.svd(A, full_matrices=False)
        seen = s > s[0] * max(A.shape) * np.finfo(float).eps
        self.singular_values, self._right = s[seen], right[seen]
        self.readings = b @ left[:, seen]
        """The part of b along each direction."""
        self._length = float(np.linalg.norm(b))
        unexplained = b - left[:, seen] @ self.readings
        self.smallest_epsilon = float(np.linalg.norm(unexplained)) if seen.sum() < len(b) else 0.0

    def penalised(self, penalty: float) -> TikhonovFit:
        return self._fit(number(penalty, "The penalty λ", at_least=0))

    def constrained(self, epsilon: float) -> TikhonovFit:
        epsilon, least = number(epsilon, "The radius ε", at_least=0), self.smallest_epsilon
        if epsilon < least - 1e-12 * self._length:
            raise Infeasible(epsilon, least)
        if epsilon >= self._length:
            return self._fit(math.inf)
        if epsilon <= max(least, 1e-100 * self._length):
            return self._fit(0.0)
        spare = math.sqrt(epsilon - least) * math.sqrt(epsilon + least)
        tau = shrinkage(self.readings, self.singular_values**2, spare)
        return self._fit(1 / tau if tau else math.inf)

    def _fit(self, penalty: float) -> TikhonovFit:
        s = self.singular_values
        kept = s**2 / (s**2 + penalty)
        lost = penalty / (s**2 + penalty) if penalty < math.inf else 1.0
        misfit = math.hypot(np.linalg.norm(lost * self.readings), self.smallest_epsilon)
        return TikhonovFit((kept * self.readings / s) @ self._right, penalty, misfit, kept)
