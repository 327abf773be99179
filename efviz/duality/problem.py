"""Fenchel's duality with constraints, and a solver that works on its dual side.

    min f(x) subject to ‖Ax − b‖ ≤ ε   =   max ⟨b, θ⟩ − f*(Aᵀθ) − ε‖θ‖_*

The best θ gives the best x = ∇f*(Aᵀθ).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from efviz.duality.feasibility import nearest, row_scales
from efviz.duality.norms import NORMS, Ball, in_plain_norm
from efviz.duality.objectives import Conjugate, Objective
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, finite, frozen, number
from efviz.numerics.newton import last

TOLERANCE = 1e-9
"""How well the optimality conditions must hold, as a share of each constraint's scale."""
_FINISHED = 1e-14
_MAX_STEPS = 300
_MAX_CUTS = 70
_ROUNDING = 1e-13


class Infeasible(EfvizError):
    """No x reaches the ball. `smallest_epsilon` is the least radius at which one does."""

    def __init__(self, epsilon: float, smallest_epsilon: float) -> None:
        super().__init__(epsilon, smallest_epsilon)
        self.epsilon, self.smallest_epsilon = epsilon, smallest_epsilon

    def __str__(self) -> str:
        digits = 6 if self.smallest_epsilon > 1.001 * self.epsilon else 12
        return (
            f"The targets cannot be met to within ε = {self.epsilon:.{digits}g}. "
            f"The smallest ε that can is {self.smallest_epsilon:.{digits}g}."
        )


@dataclass(frozen=True, eq=False)
class DualStep:
    theta: Array
    dual: float
    """The dual objective. It is a lower bound on the answer, whatever θ is."""
    conjugate: Conjugate
    residual: Array
    """Ax − b."""
    fault: float
    """How far the residual is from the point of the ball where optimality puts it."""


@dataclass(frozen=True, eq=False)
class Solution:
    x: Array
    theta: Array
    primal: float
    dual: float
    converged: bool

    @property
    def duality_gap(self) -> float:
        return abs(self.primal - self.dual)


def checked_system(A: ArrayLike, b: ArrayLike) -> tuple[Array, Array]:
    A, b = finite(A, "A"), np.atleast_1d(finite(b, "b"))
    if A.ndim != 2 or not A.size:
        raise EfvizError(f"A must be a matrix with a row for each constraint, got shape {A.shape}.")
    if b.shape != A.shape[:1]:
        raise EfvizError(f"b needs one entry for each of A's {len(A)} rows, got shape {b.shape}.")
    return A, b


class Problem:
    """Minimise f(x) subject to ‖Ax − b‖ ≤ ε. `norm` is "l2", "linf", "l1" or a `KernelBall`."""

    def __init__(
        self, f: Objective, A: ArrayLike, b: ArrayLike, *, norm: Ball = "l2", epsilon: float = 0.0
    ) -> None:
        if not isinstance(f, Objective):
            raise EfvizError(f"f must be an objective, such as SquaredNorm(), got {f!r}.")
        A, b, self.norm = in_plain_norm(*checked_system(A, b), norm)
        if f.size not in (None, A.shape[1]):
            raise EfvizError(f"f takes {f.size} numbers, but A has {A.shape[1]} columns.")
        self.f, self.A, self.b = f, frozen(A), frozen(b)
        self.epsilon = number(epsilon, "The radius ε", at_least=0)
        self.scales = row_scales(A)

    def dual(self, theta: ArrayLike) -> float:
        """⟨b, θ⟩ − f*(Aᵀθ) − ε‖θ‖_*. No x in the ball has a smaller f(x)."""
        return self.at(self._checked(theta)).dual

    def solve(self, *, start: ArrayLike | None = None) -> Solution:
        """Raises `Infeasible` if the ball is out of reach. `start` is a guess at θ."""
        solution = self.attempt(start)
        if not solution.converged:
            self.nearest_feasible()
        return solution

    def attempt(self, start: ArrayLike | None = None) -> Solution:
        """Climb the dual as far as it goes, without asking whether the problem is feasible."""
        step = last(self.steps(start))
        if start is not None and step.fault > TOLERANCE:
            step = last(self.steps())
        x = step.conjugate.x
        with np.errstate(all="ignore"):
            return Solution(x, step.theta, self.f(x), step.dual, step.fault <= TOLERANCE)

    def nearest_feasible(self) -> Array:
        """The x in f's domain that goes deepest into the ball. Raises if it stays outside."""
        A, b, domain = self.A, self.b, self.f.domain
        if self.epsilon == 0:
            # Every norm agrees on what is exact, so each constraint can have its own scale.
            x = nearest(A / self.scales[:, np.newaxis], b / self.scales, NORMS["l2"], domain)
            if self._share(A @ x - b, x) <= TOLERANCE:
                return x
        x = nearest(A, b, self.norm, domain)
        distance = self.norm(A @ x - b)
        excess = (A @ x - b) * (1 - self.epsilon / distance) if distance > self.epsilon else 0 * b
        if self._share(excess, x) > TOLERANCE:
            raise Infeasible(self.epsilon, distance)
        return x

    def steps(self, start: ArrayLike | None = None) -> Iterator[DualStep]:
        """Newton's method on the dual. Each step treats f* as quadratic and ε‖θ‖_* exactly."""
        here: DualStep | None = self.at(
            np.zeros_like(self.b) if start is None else self._checked(start)
        )
        for _ in range(_MAX_STEPS):
            if here is None:
                return
            yield here
            if here.fault <= _FINISHED or self._runs_away(here.theta):
                return
            with np.errstate(all="ignore"):
                here = self._climbed(here)

    def at(self, theta: Array) -> DualStep:
        """Everything that follows from one θ."""
        with np.errstate(all="ignore"):
            conjugate = self.f.conjugate(theta @ self.A)
            residual = self.A @ conjugate.x - self.b
            dual = self.b @ theta - conjugate.value - self.epsilon * self.norm.dual(theta)
            # At the optimum, b − Ax is in the ball, and as far along θ as the ball allows.
            if theta.any():
                fault = residual + self.norm.contact(theta, -residual, self.epsilon)
            else:
                fault = residual * max(0, 1 - self.epsilon / (self.norm(residual) or 1))
            share = self._share(fault, conjugate.x)
        return DualStep(theta, float(dual), conjugate, residual, share)

    def _runs_away(self, theta: Array) -> bool:
        """Whether the dual rises for ever along θ, which proves that no distribution will do."""
        if self.f.domain != "simplex":
            return False
        rate = self.b @ theta - self.epsilon * self.norm.dual(theta) - (theta @ self.A).max()
        return bool(rate > 0 and rate > TOLERANCE * np.abs(theta) @ self.scales)

    def _climbed(self, here: DualStep) -> DualStep | None:
        """Cut Newton's step until the dual rises. None when floating point allows no more."""
        theta, norm = here.theta, self.norm
        try:
            goal = self._newton_goal(here)
        except np.linalg.LinAlgError:
            return None
        relief = self.epsilon * (norm.dual(theta) - norm.dual(goal))
        promised = relief - here.residual @ (goal - theta)
        if not np.isfinite(promised):
            return None
        size = np.abs(theta) @ (self.scales * np.abs(here.conjugate.x).sum() + np.abs(self.b))
        noise = _ROUNDING * (abs(here.dual) + size + (self.f.domain == "simplex"))
        length = 1.0
        for cut in range(_MAX_CUTS):
            there = self.at(goal if length == 1 else theta + length * (goal - theta))
            rise = there.dual - here.dual
            if length * promised > noise:
                if 1e-4 * length * promised <= rise < np.inf:
                    return there
            # The dual is flat to rounding here, but the optimality conditions have digits to gain.
            elif rise >= -noise and there.fault < (1 - length / 10) * here.fault:
                return there
            elif here.fault < TOLERANCE / 100 or length * promised < 1e-3 * noise * (cut > 8):
                return None
            length /= 2 if cut < 3 else 8
        return None

    def _newton_goal(self, here: DualStep) -> Array:
        H = here.conjugate.curvature(self.A)
        # Redundant constraints make H singular. A ridge mends the step, and moves no answer.
        relative = (H.diagonal() / self.scales**2).max()
        ridge = 1e-13 * H.diagonal() + 1e-18 * (relative or 1.0) * self.scales**2
        H = H + np.diag(ridge)
        if self.epsilon == 0:
            return here.theta - np.linalg.solve(H, here.residual)
        c = here.residual - H @ here.theta
        if self.norm(c) <= self.epsilon:
            return np.zeros_like(c)
        return self.norm.penalised_minimum(H, c, self.epsilon, here.theta)

    def _share(self, error: Array, x: Array) -> float:
        """The worst error in a constraint, as a share of the size of that constraint's terms."""
        sizes = self.scales * np.abs(x).sum() + np.abs(self.b)
        worst = float((np.abs(error) / np.maximum(sizes, np.finfo(float).tiny)).max())
        return worst if np.isfinite(worst) else np.inf

    def _checked(self, theta: ArrayLike) -> Array:
        theta = np.atleast_1d(finite(theta, "θ"))
        if theta.shape != self.b.shape:
            raise EfvizError(f"θ must have {len(self.b)} entries, got shape {theta.shape}.")
        return theta
