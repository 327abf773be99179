"""One problem, "minimise f(x) subject to ‖Ax − b‖ ≤ ε", and the methods that are cases of it."""

from efviz.duality.conjugates import conjugate
from efviz.duality.densities import regularised_density
from efviz.duality.divergences import Amari, Tsallis
from efviz.duality.maximum_entropy import maxent
from efviz.duality.norms import KernelBall
from efviz.duality.objectives import Csiszar, SquaredNorm
from efviz.duality.problem import Infeasible, Problem
from efviz.duality.regularisation import tikhonov

__all__ = [
    "Amari",
    "Csiszar",
    "Infeasible",
    "KernelBall",
    "Problem",
    "SquaredNorm",
    "Tsallis",
    "conjugate",
    "maxent",
    "regularised_density",
    "tikhonov",
]
