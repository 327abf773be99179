"""The log-determinant relaxation of Wainwright and Jordan: an upper bound on g for spins.

It maximises ⟨θ, moments⟩ plus the entropy of a Gaussian with nearly those moments, and asks only
that they form a positive semidefinite matrix. We solve the dual, which has one multiplier λ_i for
each constraint E x_i² = 1. Every λ with P = diag λ − J ≻ 0 gives a bound.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from efviz.errors import EfvizError
from efviz.graphical.network import Evidence, MarkovNetwork
from efviz.graphical.spins import SPINS, SpinModel
from efviz.inference.beliefs import Beliefs
from efviz.inference.reduced import ReducedModel, reduced_model
from efviz.numerics.arrays import Array
from efviz.numerics.newton import newton_steps

MAX_SPINS = 1000
_BLUR = 1 / 3
"""The variance of noise that is uniform on (−1, 1). It gives a spin a density."""


@dataclass(frozen=True, eq=False)
class Relaxation:
    bound: float
    means: Array
    products: Array
    """The relaxed E x_i x_j. There may be no distribution of spins that has them."""
    converged: bool


def by_log_determinant(network: MarkovNetwork, evidence: Evidence | None) -> Beliefs:
    """Positive factors on one or two unobserved variables, each with two possible states."""
    model = reduced_model(network, evidence)
    spins, log_constant = _as_spins(model)
    relaxed = relax(spins)
    chances = (1 + np.outer(relaxed.means.clip(-1, 1), SPINS)) / 2
    return Beliefs(
        marginals=model.by_variable(chances.ravel()),
        method="logdet",
        exact=False,
        converged=relaxed.converged,
        log_partition=log_constant + relaxed.bound,
        log_partition_kind="upper_bound",
    )


def relax(model: SpinModel) -> Relaxation:
    h, J = model.fields, model.coupling_matrix
    # Newton's method asks for the value, the slope and the step at the same point.
    dual_at = lru_cache(maxsize=1)(lambda raw: _Dual(np.frombuffer(raw), h, J))
    for step in newton_steps(
        lambda multipliers: dual_at(multipliers.tobytes()).value,
        lambda multipliers: dual_at(multipliers.tobytes()).gradient,
        lambda multipliers, _: dual_at(multipliers.tobytes()).newton_step,
        1 + np.abs(h) + np.abs(J).sum(axis=1),
        max_steps=500,
    ):
        if (error := np.abs(step.gradient).max(initial=0.0)) < 1e-11:
            break
    dual = dual_at(step.point.tobytes())
    products = dual.covariance + np.outer(dual.means, dual.means)
    return Relaxation(dual.value, dual.means, products, bool(error < 1e-7))


class _Dual:
    """The best means and covariance for one λ. The covariance has the eigenvectors of P."""

    def __init__(self, multipliers: Array, h: Array, J: Array) -> None:
        p, self._vectors = np.linalg.eigh(np.diag(multipliers) - J)
        self._p, self.value = p, math.inf
        if (p > 0).all():
            self._variances = c = np.maximum(0, 1 / p - _BLUR)
            self.means = self._vectors @ (h @ self._vectors / p)
            entropy = np.log(2 * np.pi * np.e * (c + _BLUR) / 4).sum()
            self.value = float(multipliers.sum() + h @ self.means - p @ c + entropy) / 2

    @property
    def covariance(self) -> Array:
        return self._with_eigenvalues(self._variances)

    @property
    def gradient(self) -> Array:
        return (1 - self.means**2 - self._vectors**2 @ self._variances) / 2

    @property
    def newton_step(self) -> Array:
        p, gradient = self._p, self.gradient
        hessian = np.outer(self.means, self.means) * self._with_eigenvalues(1 / p)
        # The covariance moves with the divided differences of c(p). That matrix is nearly of low
        # rank, which spares us a sum over all pairs of eigenvectors for each entry.
        clipped = np.minimum(p, 1 / _BLUR)
        apart = np.subtract.outer(p, p)
        tied = np.outer(p == clipped, p == clipped).astype(float)
        shares = np.divide(np.subtract.outer(clipped, clipped), apart, out=tied, where=apart != 0)
        sizes, terms = np.linalg.eigh(shares)
        for size, term in zip(sizes, terms.T, strict=True):
            if abs(size) > 1e-9:
                hessian += size / 2 * self._with_eigenvalues(term / clipped) ** 2
        # Where the covariance is held at zero, the dual can be flat. The ridge bounds the step.
        ridge = 0.01 * np.abs(gradient).max() / p.max() + 1e-9 * np.abs(hessian.diagonal())
        return -np.linalg.solve(hessian + np.diag(ridge), gradient)

    def _with_eigenvalues(self, values: Array) -> Array:
        return self._vectors * values @ self._vectors.T


def _as_spins(model: ReducedModel) -> tuple[SpinModel, float]:
    """Write each log table as a constant, fields and a coupling."""
    model.require_pairs("logdet")
    if len(model.names) > MAX_SPINS:
        raise _refusal(f"at most {MAX_SPINS:,} unobserved variables, got {len(model.names):,}")
    for name, size in zip(model.names, model.sizes, strict=True):
        if size != 2:
            raise _refusal(f"variables with two states, but {name!r} has {size}")
    for scope, table in model.log_factors.items():
        if table.min() == -np.inf:
            raise _refusal(f"positive factors, but the one on {model.named(scope)} holds a zero")
    edges = model.graph.edges
    on_nodes = np.reshape(model.log_node, (-1, 2))
    on_edges = np.reshape([model.log_factors[edge] for edge in edges], (-1, 2, 2))
    fields = on_nodes @ SPINS / 2
    for (i, j), table in zip(edges, on_edges, strict=True):
        fields[i] += SPINS @ table.sum(axis=1) / 4
        fields[j] += SPINS @ table.sum(axis=0) / 4
    log_constant = model.log_constant + on_nodes.sum() / 2 + on_edges.sum() / 4
    return SpinModel(fields, edges, on_edges @ SPINS @ SPINS / 4), float(log_constant)


def _refusal(what: str) -> EfvizError:
    return EfvizError(f'method="logdet" takes {what}. For an upper bound, use "trw".')
