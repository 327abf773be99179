"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import exercise
from efviz.duality import maxent, regularised_density
from efviz.duality.divergences import DIVERGENCES
from efviz.exercises.bank.moments import step
from efviz.explorers.duality._humps import TRUTH
from efviz.explorers.duality.moments_ball import NORMAL, RADII
from efviz.explorers.duality.moments_bumps import distance
from efviz.explorers.duality.moments_divergence import X
from efviz.explorers.duality.moments_holdout import RADII as HELD_OUT_RADII
from tests.explorers.views import result_of


def path(norm):
    return np.array([result_of("moments-ball", norm=norm, epsilon=e).theta for e in RADII])


def humps(p):
    return np.sum((p[1:-1] > p[:-2]) & (p[1:-1] > p[2:]))


def test_a_box_drops_the_statistics_at_the_slides_two_errors():
    assert [RADII[i] for i in (np.abs(path("linf")) < 1e-12).argmax(axis=0)] == [0.03, 0.07]
    assert result_of("moments-ball", epsilon=0.07).p == pytest.approx(NORMAL / NORMAL.sum())


def test_a_round_ball_drops_both_together_and_a_diamond_ties_them():
    assert np.array_equal(*(path("l2") == 0).T)
    first, second = path("l1")[np.array(RADII) >= 0.02].T
    assert first == pytest.approx(second, abs=1e-12)


def test_the_sample_prefers_a_small_ball_and_fresh_points_do_not():
    scored = result_of("moments-holdout")
    assert (np.diff(scored.path[:, 0]) > -1e-12).all()
    assert scored.scores[1] < 0 < scored.path[:, 1].max()
    assert not result_of("moments-holdout", "Huge ball").fit.theta.any()


def test_more_data_want_a_smaller_ball():
    best = [result_of("moments-holdout", m=m).path[:, 1].argmax() for m in (40, 160, 640)]
    assert (np.diff(HELD_OUT_RADII[best]) < 0).all()


def test_a_near_miss_counts_in_full_only_for_a_narrow_kernel():
    near, narrow = (result_of("moments-bumps", p).likeness for p in ("Near miss", "Narrow kernel"))
    assert distance(near) < 0.4
    assert distance(narrow) == pytest.approx(2**0.5, abs=1e-3)


def test_the_kernels_width_sets_the_number_of_humps():
    narrow, good, wide = (
        result_of("moments-kernel", p) for p in ("No smoothing", None, "Too wide")
    )
    assert (humps(good.p), humps(wide.p)) == (2, 1)
    assert np.ptp(narrow.p[narrow.sample == 0]) < 1e-6
    assert min((narrow, good, wide), key=lambda fit: np.abs(fit.p - TRUTH).sum()) is good
    assert np.ptp(np.log(good.p) - good.scores) < 1e-9


def test_the_table_of_divergences():
    ratio, u = np.array([0.3, 2.0]), np.array([-3.0, -0.5])
    table = {
        "kl": (ratio * np.log(ratio), np.exp(u - 1)),
        "burg": (-np.log(ratio), -1 / u),
        "amari": (2 * (ratio**0.5 - 1) ** 2, (1 - u / 2) ** -2),
        "tsallis": (ratio**2 - ratio, np.maximum(0, (1 + u) / 2)),
    }
    for name, (h, slope) in table.items():
        assert DIVERGENCES[name].h(ratio) == pytest.approx(h)
        assert DIVERGENCES[name].ratio(u) == pytest.approx(slope)


def test_the_tails_fall_from_burg_to_tsallis():
    names = ("burg", "amari", "kl", "tsallis")
    fits = [result_of("moments-divergence", divergence=name).p for name in names]
    assert (np.diff([p[abs(X) > 3].sum() for p in fits]) < 0).all()
    least_squares = regularised_density(X, [0, 1.5], regulariser="squared_norm").density
    assert fits[-1] == pytest.approx(least_squares)
    assert fits[-1][0] == 0


@pytest.mark.parametrize("divergence", DIVERGENCES)
def test_a_nearly_right_reference_gives_its_shape_to_every_fit(divergence):
    fits, flat = (
        result_of("moments-divergence", reference=q, divergence=divergence)
        for q in ("laplace", "uniform")
    )
    assert abs(fits.p - fits.by_kl).sum() <= abs(flat.p - flat.by_kl).sum() / 5
    assert fits.p.max() == pytest.approx(fits.q.max(), rel=0.1)
    assert fits.p[abs(X) < 5].min() > 1e-3


@pytest.mark.parametrize(("variance", "spikes"), [(2, True), (0.9, False)])
def test_burg_parks_extra_variance_at_the_ends(variance, spikes):
    p = result_of("moments-divergence", "Thin reference", variance=variance).p
    assert (p[-1] > p[-2]) == spikes


def test_the_tasks_step_tends_to_the_answer_of_maxent():
    shares, theta = np.array([3, 6, 2, 1, 4, 4]) / 20, np.zeros(6)
    for _ in range(500):
        theta = step(theta, np.exp(theta) / np.exp(theta).sum() - shares, 1, 0.05)
    assert theta == pytest.approx(maxent(np.eye(6), shares, epsilon=0.05).theta, abs=1e-6)


@pytest.mark.parametrize(
    ("pulled", "feedback"),
    [
        (lambda moved: moved, "plain gradient step"),
        (lambda moved: moved - moved.clip(-0.3, 0.3), "rate · ε"),
        (lambda moved: moved - 0.15 * np.sign(moved), "stop at exactly zero"),
        (lambda moved: 0.85 * moved, "It should be"),
    ],
)
def test_the_task_names_each_mistake(pulled, feedback):
    def attempt(theta, gradient, rate, epsilon):
        return pulled(theta - rate * gradient)

    assert feedback in exercise("moments-shrinking-step").check(attempt).feedback
