"""The distribution nearest to a reference, among those whose moments are near the targets."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from efviz.duality.divergences import Divergence
from efviz.duality.feasibility import nearest, smallest_face
from efviz.duality.norms import NORMS, Ball
from efviz.duality.objectives import Csiszar
from efviz.duality.problem import TOLERANCE, Problem, Solution
from efviz.errors import EfvizError
from efviz.numerics.arrays import Array, Mask, finite, nonnegative

_ROUNDING = 4 * np.finfo(float).eps
_SOLID_MASS = 1e-7
_HUGE_SCORE = 1e4


@dataclass(frozen=True, eq=False)
class MaxEntFit:
    p: Array
    theta: Array
    """The dual solution. On the edge, the entries that grow without bound are ±∞."""
    moments: Array
    """E_p φ."""
    divergence: float
    """Σ q·h(p/q), the least value."""
    duality_gap: float
    """On the edge it is that of the problem on the points that p may use."""
    on_edge: bool
    """Whether the ball only just reaches what is possible, so that p is a limit."""
    converged: bool

    @property
    def entropy(self) -> float:
        return entropy(self.p)


def entropy(p: Array) -> float:
    """H(p) = −Σ p log p."""
    used = p[p > 0]
    return float(-used @ np.log(used)) + 0.0


def maxent(
    features: ArrayLike,
    targets: ArrayLike,
    *,
    reference: ArrayLike | None = None,
    divergence: str | Divergence = "kl",
    norm: Ball = "linf",
    epsilon: float = 0.0,
    start: MaxEntFit | None = None,
) -> MaxEntFit:
    """Minimise Σ q·h(p/q) over distributions p with ‖E_p φ − targets‖ ≤ ε.

    `features` has a row φ(x) for each point. q is `reference`, scaled to sum to 1, and uniform by
    default. p is zero wherever q is. `start` is an earlier fit, to speed up a nearby problem.
    Targets out of reach raise `Infeasible`, which carries the `smallest_epsilon` that would do.
    """
    features, targets = _checked_moments(features, targets)
    weights = _checked_reference(reference, len(features))
    allowed = weights > 1e-300 * weights.max()
    f = Csiszar(weights[allowed], divergence=divergence)
    # As Σp = 1, the targets can move into A. Then a large offset in the features costs no digits.
    A = np.ascontiguousarray((features[allowed] - targets).T)
    A[np.abs(A) <= _ROUNDING * np.abs(targets)[:, np.newaxis]] = 0
    problem = Problem(f, A, np.zeros_like(targets), norm=norm, epsilon=epsilon)

    solution = problem.attempt(_guess(start, problem))
    limit = None if _surely_inside(problem, solution) else _limit(f, problem, solution)
    solution = limit or solution
    p = np.zeros(len(features))
    p[allowed] = solution.x
    return MaxEntFit(
        p=p,
        theta=solution.theta,
        moments=p @ features,
        divergence=f(solution.x),
        duality_gap=solution.duality_gap,
        on_edge=limit is not None,
        converged=solution.converged,
    )


def _surely_inside(problem: Problem, solution: Solution) -> bool:
    """A cheap test. On the edge θ is huge, or the points with real mass lie on one face."""
    if not solution.converged or np.abs(solution.theta) @ problem.scales > _HUGE_SCORE:
        return False
    solid = solution.x > _SOLID_MASS
    if solid.all():
        return True
    columns = problem.A / problem.scales[:, np.newaxis]
    rank = _affine_rank(columns[:, solid])
    return rank == len(columns) or rank == _affine_rank(columns)


def _affine_rank(columns: Array) -> int:
    return int(np.linalg.matrix_rank(columns - columns[:, :1], tol=TOLERANCE))


def _limit(f: Csiszar, problem: Problem, direct: Solution) -> Solution | None:
    """The solution if the ball only just meets the hull of the features, and otherwise None."""
    A, norm, epsilon = problem.A, problem.norm, problem.epsilon
    closest = A @ problem.nearest_feasible()
    distance = norm(closest)
    if epsilon - distance > TOLERANCE * min(epsilon, problem.scales.max()):
        return None
    # A round ball touches at one point, so the moments are fixed. A flat side may touch at many.
    tangent = epsilon > 0 and norm.order == 2
    if epsilon == 0 or tangent:
        A, epsilon = _without_dust(A - closest[:, np.newaxis], problem.scales), 0.0
    face = smallest_face(A, norm, epsilon and distance)
    if face.points.all() and not tangent:
        return None
    keeps_theta_finite = np.isfinite(f.divergence.slope(np.zeros(1))).all() and not tangent
    if keeps_theta_finite and direct.converged:
        return replace(direct, x=np.where(face.points, direct.x, 0.0))

    on_face = _solved_on_face(f, problem, A[:, face.points], face.points, epsilon)
    p = np.zeros_like(f.q)
    p[face.points] = on_face.x
    outward = -_without_dust(closest[:, np.newaxis], problem.scales)[:, 0] * tangent
    growth = np.where(outward, outward, face.normal)
    return replace(on_face, x=p, theta=np.where(growth, np.copysign(np.inf, growth), on_face.theta))


def _solved_on_face(
    f: Csiszar, problem: Problem, A: Array, points: Mask, epsilon: float
) -> Solution:
    """Rounding can leave the ball just short of the face, so it is moved or widened to reach."""
    zeros = np.zeros(len(A))
    if epsilon:
        epsilon = max(epsilon, problem.norm(A @ nearest(A, zeros, problem.norm, "simplex")))
    else:
        x = nearest(A / problem.scales[:, np.newaxis], zeros, NORMS["l2"], "simplex")
        A = _without_dust(A - (A @ x)[:, np.newaxis], problem.scales)
    return Problem(f.restricted(points), A, zeros, norm=problem.norm, epsilon=epsilon).attempt()


def _without_dust(A: Array, scales: Array) -> Array:
    """A row that holds only rounding errors becomes exactly zero."""
    return A * (np.abs(A).max(axis=1) > TOLERANCE * scales)[:, np.newaxis]


def _guess(start: MaxEntFit | None, problem: Problem) -> Array | None:
    if start is None:
        return None
    if not isinstance(start, MaxEntFit):
        raise EfvizError(f"start must be an earlier result of maxent, got {type(start).__name__}.")
    usable = start.theta.shape == problem.b.shape and np.isfinite(start.theta).all()
    return start.theta if usable else None


def _checked_moments(features: ArrayLike, targets: ArrayLike) -> tuple[Array, Array]:
    features = finite(features, "The features")
    targets = np.atleast_1d(finite(targets, "The targets"))
    features = features[:, np.newaxis] if features.ndim == 1 else features
    if features.ndim != 2 or not features.size:
        raise EfvizError(f"The features must have shape (points, d), got {features.shape}.")
    if targets.shape != features.shape[1:]:
        raise EfvizError(
            f"The targets need one entry for each of the features' {features.shape[1]} columns, "
            f"got shape {targets.shape}."
        )
    return features, targets


def _checked_reference(reference: ArrayLike | None, size: int) -> Array:
    weights = np.ones(size) if reference is None else nonnegative(reference, "The reference")
    if weights.shape != (size,):
        raise EfvizError(f"The reference must have {size} entries, got shape {weights.shape}.")
    if not weights.any():
        raise EfvizError("The reference must give some point a weight above 0.")
    return weights
