"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import exercise
from efviz.duality.atoms import guarantee
from tests.explorers.views import result_of


def test_the_path_zigzags_inside_the_edge_at_nearly_the_promised_rate():
    run = result_of("greedy", "Zigzag")
    path, gaps = run.until(100), run.gaps(100)
    assert np.abs(run.best).sum() == pytest.approx(3)
    assert max(np.abs(step.theta).sum() for step in path) < 3
    assert [step.atom for step in path[1:]] == [3, 2] * 50
    assert -1 < np.log2(gaps[100] / gaps[50]) < np.log2(gaps[10] / gaps[5])
    assert np.all(20 * gaps < guarantee(run.loss, 3, range(101)))


def test_a_roomy_ball_is_faster_and_a_tight_one_is_solved_at_once():
    run = result_of("greedy", "Roomy ball")
    assert np.abs(run.best).sum() < 6
    assert run.gaps(50)[50] < run.gaps(50)[25] / 20
    tight = result_of("greedy", radius=1)
    assert tight.until(1)[1].share == 1
    assert tight.gaps(2)[2] < 1e-10


@pytest.mark.parametrize("preset", ["One sign", "Kinked loss"])
def test_theta_never_leaves_zero(preset):
    run = result_of("greedy", preset)
    assert not run.until(20)[-1].theta.any()
    assert run.gaps(20)[-1] > 0.01
    assert np.abs(run.best).sum() <= run.atoms.max() + 1e-9


def test_more_bumps_need_no_more_steps():
    fewer, more = (result_of("greedy-density", preset) for preset in ("Thirty steps", "More bumps"))
    assert more.run.gaps(30)[-1] == pytest.approx(fewer.run.gaps(30)[-1], rel=0.2)
    assert np.count_nonzero(fewer.theta) < 20
    assert np.all(fewer.run.gaps(30) <= fewer.certificates)


def test_a_small_ball_has_a_small_gap_and_a_poor_fit():
    small, large = (result_of("greedy-density", p) for p in ("Small ball", "Thirty steps"))
    assert small.run.gaps(30)[-1] < large.run.gaps(30)[-1] / 4
    assert small.misfit > 4 * large.misfit


@pytest.mark.parametrize(
    ("shrink", "signs", "feedback"), [(0, (1, -1), "Shrink"), (1, (1,), "both signs")]
)
def test_the_task_names_each_mistake(shrink, signs, feedback):
    def attempt(loss, theta, radius, shares):
        atoms = [sign * radius * e for sign in signs for e in np.eye(len(theta))]
        return min(((1 - shrink * s) * theta + s * a for a in atoms for s in shares), key=loss)

    assert feedback in exercise("greedy-write-step").check(attempt).feedback
