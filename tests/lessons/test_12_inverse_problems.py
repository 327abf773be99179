"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import exercise
from efviz.duality import Infeasible
from efviz.explorers.duality._blur import SIGNAL
from efviz.explorers.duality.inverse_densities import X, scores
from tests.explorers.views import result_of


def peaks(x):
    """The pixels of the local maxima that stand out."""
    return [i for i in range(1, len(x) - 1) if x[i - 1] < x[i] > x[i + 1] and x[i] > 0.3]


def test_a_closer_fit_wrecks_the_estimate_and_hardly_shows_in_the_data():
    good, close = result_of("inverse-deblur"), result_of("inverse-deblur", "Fit the noise")
    assert good.error < 0.25 < 1 < close.error
    assert np.abs(good.blurred - close.blurred).max() < 0.03


def test_the_blur_wipes_out_the_ripple():
    plain, rival = result_of("inverse-deblur"), result_of("inverse-deblur", "A rival")
    assert np.abs(rival.x - plain.x).max() > 0.39
    assert rival.misfit == pytest.approx(plain.misfit, abs=1e-5)


@pytest.mark.parametrize("noise", [0.01, 0.1, 1])
def test_the_length_of_the_noise_is_a_nearly_best_radius(noise):
    recovery = result_of("inverse-deblur", noise=noise, epsilon=noise)
    assert recovery.error < 1.2 * recovery.path[1].min()


def test_noise_moves_the_crossing_far_and_the_shortest_x_little():
    up, down = (result_of("inverse-lines", "Almost parallel", noise=n) for n in (0.05, -0.05))
    assert up.inverse - down.inverse == pytest.approx(np.array([-1, 1]) * 0.1 / 0.01)
    assert np.abs(up.shortest - down.shortest).max() < 0.03


def test_parallel_lines_with_any_noise_are_refused():
    with pytest.raises(Infeasible):
        result_of("inverse-lines", "Parallel", noise=0.01)


def test_the_inverse_wins_when_the_problem_is_well_posed():
    answers = result_of("inverse-lines", "Well posed")
    assert np.linalg.norm(answers.inverse - 1) < np.linalg.norm(answers.shortest - 1)


def test_the_inverse_is_largest_in_the_finest_directions():
    filtered = result_of("inverse-penalty")
    assert filtered.inverted.argmax() > 58
    assert filtered.inverted.max() > 1e6
    assert (np.diff(filtered.radii) > 0).all()


def test_a_heavy_penalty_halves_the_coarsest_direction():
    assert result_of("inverse-penalty", "Heavy penalty").fit.kept[0] == pytest.approx(0.5, abs=0.01)


def test_heavy_noise_merges_the_two_peaks_and_a_narrow_blur_parts_them():
    merged, close, sharp = (
        result_of("inverse-deblur", noise=1, **changes).x
        for changes in ({"epsilon": 1}, {"epsilon": 0.75}, {"epsilon": 1, "blur": 1})
    )
    assert np.ptp(merged[35:42]) < 0.04
    for x in (close, sharp):
        assert x[38] < min(x[35], x[41]) - 0.15
    assert len(peaks(close)) > len(peaks(SIGNAL))


def test_each_density_wins_its_own_column_and_only_entropy_has_tails():
    densities = result_of("inverse-densities")
    assert list((scores(densities) * [1, 1, -1]).argmin(axis=0)) == [0, 1, 2]
    assert [each.density[np.abs(X) > 3].any() for each in densities] == [False, False, True]
    assert densities[2].density == pytest.approx(np.exp(-(X**2) / 2) / (2 * np.pi) ** 0.5, abs=1e-4)


def test_the_smoothest_very_wide_density_has_two_humps():
    assert len(peaks(3 * result_of("inverse-densities", "Very wide")[1].density)) == 2


@pytest.mark.parametrize(
    ("ridge", "feedback"),
    [
        (lambda penalty: 0, "plain inverse"),
        (lambda penalty: penalty**2 * np.eye(4), "You squared λ"),
        (lambda penalty: penalty, "only there"),
    ],
)
def test_the_task_names_each_mistake(ridge, feedback):
    def attempt(A, b, penalty):
        return np.linalg.solve(A.T @ A + ridge(penalty), A.T @ b)

    assert feedback in exercise("inverse-ridge").check(attempt).feedback
