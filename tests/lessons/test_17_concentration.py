"""The claims in the lesson's prose."""

import numpy as np
import pytest
from scipy.stats import entropy

from efviz import exercise
from efviz.explorers.duality.concentration_bound import SIZES, slope
from efviz.explorers.duality.concentration_radius import DIE
from tests.explorers.views import result_of

HUNDRED = SIZES.index(100)


def slope_between(curve, part):
    return np.polyfit(np.log(SIZES[part]), np.log(curve[part]), 1)[0]


def test_signs_bound_the_wobble_and_miss_a_steady_wind():
    presets = None, "Four times the data", "Steady wind"
    first, more, steady = (result_of("concentration-signs", preset) for preset in presets)
    assert first.deviations.mean() <= 2 * first.lengths.mean()
    assert more.lengths.mean() / first.lengths.mean() == pytest.approx(0.5, abs=0.05)
    assert more.deviations.mean() / first.deviations.mean() == pytest.approx(0.5, abs=0.05)
    assert steady.lengths.mean() == pytest.approx(first.lengths.mean(), rel=0.15)
    assert steady.deviations.mean() < first.deviations.mean() / 4


def test_the_rate_is_right_and_the_constant_about_double():
    radii = result_of("concentration-bound")
    assert [*map(slope, radii.curves)] == pytest.approx([-0.5] * 3, abs=0.03)
    assert radii.simulated[HUNDRED] == pytest.approx(0.2)
    assert np.median(radii.bound / radii.simulated) == pytest.approx(2, abs=0.15)
    assert np.all(result_of("concentration-bound", delta=0.005).bound < 1.25 * radii.bound)


def test_a_rare_event_makes_the_bound_loose():
    radii = result_of("concentration-bound", "Rare event")
    assert 10 * radii.simulated[HUNDRED] < radii.bound[HUNDRED] < radii.hilbert[HUNDRED]


def test_copies_break_the_bound_and_many_faces_slow_it():
    copied = result_of("concentration-bound", "Copied data")
    assert np.all(copied.simulated[HUNDRED:] > copied.bound[HUNDRED:])
    faces = result_of("concentration-bound", "Many faces")
    assert np.all(faces.simulated < faces.bound)
    assert slope_between(faces.bound, slice(HUNDRED)) > -0.3 > -0.45 > slope(faces.bound)


def test_a_third_of_the_bound_is_enough_for_the_die():
    full, third, fifth, none = (
        result_of("concentration-radius", share=share) for share in (1, 0.32, 0.2, 0)
    )
    assert third.repeats.coverage(third.epsilon) > 0.95 > fifth.repeats.coverage(fifth.epsilon)
    assert np.abs(third.p - DIE.p).max() < np.abs(full.p - DIE.p).max() / 2
    assert entropy(full.p) >= entropy(DIE.p)
    assert none.p == pytest.approx(none.seen)
    assert none.repeats.coverage(1e-12) < 0.01
    assert result_of("concentration-radius", "Few rolls").p == pytest.approx(1 / 6)


@pytest.mark.parametrize("k", [1, 1.1, 2, 4])
@pytest.mark.parametrize("epsilon", [0.001, 0.1, 10])
def test_the_risk_bounds_hold_for_every_sample(k, epsilon):
    risk = result_of("concentration-risk", k=k, epsilon=epsilon).along
    assert np.all((risk.lower - 1e-14 <= risk.difference) & (risk.difference <= risk.upper + 1e-14))
    assert np.all(risk.excess <= np.minimum(risk.excess_bound, risk.hilbert_bound) + 1e-14)


def test_the_excess_is_a_square_and_its_bounds_lean_on_the_penalty():
    first = result_of("concentration-risk").now
    half = result_of("concentration-risk", sample_mean=0.5).now
    faint = result_of("concentration-risk", "Faint penalty").now
    assert half.excess / first.excess == pytest.approx(0.25, abs=0.03)
    assert 1 < faint.excess / first.excess < 1.6
    assert faint.excess_bound / first.excess_bound == pytest.approx(100)
    fair = result_of("concentration-risk", "Fair coin").along
    assert np.all(fair.difference[fair.deviation > 0] < 0)


def test_the_task_names_a_missing_division():
    verdict = exercise("concentration-write-average").check(
        lambda features, signs: np.linalg.norm(signs @ features, axis=1).mean()
    )
    assert "Divide" in verdict.feedback
