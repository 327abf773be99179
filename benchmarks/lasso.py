"""The graphical lasso beside a tuned scikit-learn: python -m benchmarks.lasso

Both must meet the optimality conditions to 10⁻⁶. The peer gets the inner tolerance and the number
of sweeps that do so soonest. Along a slider, both start from their fit at the penalty 0.11.
"""

import warnings
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.covariance._graph_lasso import _graphical_lasso
from sklearn.datasets import make_sparse_spd_matrix

from benchmarks.turns import best_times
from efviz.graphical import graphical_lasso

SIZES = (5, 10, 20, 50, 100)
PENALTY, EARLIER, ACCURACY = 0.10, 0.11, 1e-6
REPEATS = 9


def correlations(size):
    """Of 200 samples from a Gaussian with a sparse precision."""
    K = make_sparse_spd_matrix(size, alpha=max(0.3, 1 - 4 / size), norm_diag=True, random_state=0)
    x = np.random.default_rng(0).multivariate_normal(np.zeros(size), np.linalg.inv(K), 200)
    return np.corrcoef(x.T)


def residual(S, K):
    """How far K is from the optimality conditions."""
    slope, allowed = np.linalg.inv(K) - S, PENALTY * (1 - np.eye(len(S)))
    zero = np.abs(K) < 1e-12
    return np.where(zero, np.abs(slope) - allowed, np.abs(slope - allowed * np.sign(K))).max()


def tuned_peer(S, start):
    """The public function takes no start, so this is the private one that it calls."""
    accurate = []
    for inner in (1e-6, 1e-7, 1e-8, 1e-10):
        solve = partial(_graphical_lasso, S, PENALTY, cov_init=start, tol=0, enet_tol=inner)
        for sweeps in range(1, 40):
            if residual(S, solve(max_iter=sweeps)[1]) < ACCURACY:
                accurate.append(partial(solve, max_iter=sweeps))
                break
    return accurate[np.argmin(best_times(accurate, 3))]


def ratio(S, start):
    ours = partial(graphical_lasso, S, PENALTY, start=start)
    if not residual(S, ours().precision) < ACCURACY:
        raise RuntimeError("efviz missed the accuracy.")
    mine, theirs = best_times([ours, tuned_peer(S, start and start.covariance)], REPEATS)
    return theirs / mine, 1000 * mine


def main():
    warnings.filterwarnings("ignore", module="sklearn")
    print("| Variables | Cold | Along a slider |\n|--:|---|---|")
    rows = []
    for size in SIZES:
        S = correlations(size)
        rows.append([ratio(S, None), ratio(S, graphical_lasso(S, EARLIER))])
        cells = " | ".join(f"{times:.1f}× ({ms:.2g} ms)" for times, ms in rows[-1])
        print(f"| {size} | {cells} |", flush=True)
    means = (geometric_mean(times for times, _ in column) for column in zip(*rows, strict=True))
    print("| Geometric mean |", " | ".join(f"{mean:.1f}×" for mean in means), "|")


if __name__ == "__main__":
    main()
