"""One problem, "minimise f(x) subject to ‖Ax − b‖ ≤ ε", and the methods that are cases of it."""

from efviz.duality.atoms import greedy
from efviz.duality.boosting import adaboost
from efviz.duality.concentration import concentration_bound, rademacher_average
from efviz.duality.conjugates import conjugate
from efviz.duality.crf import chain_crf
from efviz.duality.densities import regularised_density
from efviz.duality.divergences import Amari, Tsallis
from efviz.duality.gaussian_process import gp_classify, gp_regress
from efviz.duality.maximum_entropy import maxent
from efviz.duality.norms import KernelBall
from efviz.duality.objectives import Csiszar, SquaredNorm
from efviz.duality.problem import Infeasible, Problem
from efviz.duality.regularisation import tikhonov
from efviz.duality.risk import risk_bounds

__all__ = [
    "Amari",
    "Csiszar",
    "Infeasible",
    "KernelBall",
    "Problem",
    "SquaredNorm",
    "Tsallis",
    "adaboost",
    "chain_crf",
    "concentration_bound",
    "conjugate",
    "gp_classify",
    "gp_regress",
    "greedy",
    "maxent",
    "rademacher_average",
    "regularised_density",
    "risk_bounds",
    "tikhonov",
]
