"""The claims in the lesson's prose."""

import numpy as np
import pytest

from efviz import exercise
from efviz.exercises.bank.loopy import sweep
from efviz.explorers.graphical import _four_spins, loopy_denoise
from efviz.explorers.graphical.loopy_four import _safe_coupling
from efviz.inference import infer
from efviz.inference.ihler import IhlerBound
from tests.explorers.views import opened, outcome, result_of


def first_spin(preset=None, **changes):
    return result_of("loopy-four", preset, **changes).beliefs[:, 0]


def test_from_swinging_through_exact_to_confidently_wrong():
    exact = 1 / (1 + np.exp(-0.2))
    assert sorted(first_spin()[-2:]) == pytest.approx([0.005, 0.997], abs=5e-4)
    assert first_spin(coupling=0) == pytest.approx(exact)
    assert first_spin("Weak")[-1] == pytest.approx(exact, abs=0.005)
    for damping in (0, 0.5):
        assert first_spin("Echo chamber", damping=damping)[-2:] == pytest.approx(0.997, abs=5e-4)
    for coupling in (-1.5, -0.33, 1):
        assert result_of("loopy-four", coupling=coupling).exact[0] == pytest.approx(exact)


def test_damping_and_taking_turns_calm_a_swing():
    assert first_spin("Damped")[-2:] == pytest.approx(0.512, abs=5e-4)
    assert result_of("loopy-four", "Take turns").settled
    assert not result_of("loopy-four", "Take turns", schedule="parallel").settled
    assert not result_of("loopy-four", "Take turns", coupling=-1).settled


def test_all_runs_in_the_green_band_settle():
    assert _safe_coupling() == pytest.approx(0.549, abs=5e-4)
    for coupling in np.arange(-10, 11) / 20:
        fate = result_of("loopy-four", coupling=coupling)
        assert fate.contraction < 1
        assert fate.settled


def test_the_monitor_holds_and_may_be_silent():
    mild, apart, pinned = (
        result_of("loopy-bound", p) for p in (None, "Two answers", "Too cautious")
    )
    assert [each.guaranteed for each in (mild, apart, pinned)] == [True, False, False]
    assert all((each.distances <= each.monitor).all() for each in (mild, apart, pinned))
    assert mild.monitor[-1] < 1e-3
    assert apart.beliefs[:, -1] == pytest.approx([1, 0], abs=0.1)
    assert pinned.monitor[-1] > 1 > 1e-3 > pinned.distances[11]


@pytest.mark.parametrize("preset", [None, "Frustrated", "A bridge", "Strong field"])
def test_the_trees_average_to_the_model_and_bound_g(preset):
    state, split = outcome("loopy-trees", preset)
    average = np.mean([tree.coupling_matrix for tree in split.trees], axis=0)
    assert [average[edge] for edge in state.edges] == pytest.approx(
        [state.coupling] * len(split.rho)
    )
    assert split.exact < split.best <= split.even + 1e-6


def test_the_shares_and_the_gaps_of_the_trees():
    assert len(result_of("loopy-trees").trees) == 16
    assert result_of("loopy-trees").rho == pytest.approx(0.5)
    cut = result_of("loopy-trees", edges=_four_spins.GRAPH.edges[1:])
    assert cut.rho == pytest.approx([5 / 8] * 4 + [1 / 2])
    strong = result_of("loopy-trees", "Strong field")
    assert strong.best < strong.even - 0.2
    assert result_of("loopy-trees", "A bridge").rho == pytest.approx([1, 2 / 3, 2 / 3, 2 / 3])
    frustrated, tree = (result_of("loopy-trees", p) for p in ("Frustrated", "Already a tree"))
    assert (frustrated.exact, frustrated.best) == pytest.approx((3.963, 6.748), abs=5e-4)
    assert (tree.best, tree.even) == pytest.approx((tree.exact, tree.exact), abs=1e-6)


def test_chains_mix_unless_the_spins_stick_together():
    for preset in (None, "Contrary"):
        chains = result_of("loopy-gibbs", preset)
        assert chains.tally.mixed
        assert abs(chains.tally.shares[0] - chains.exact) < 2 * chains.tally.standard_errors[0]
    sticky, patient = (result_of("loopy-gibbs", p) for p in ("Sticky", "Patience"))
    assert sticky.tally.r_hat > 1.5 > patient.tally.r_hat > 1.05
    assert (patient.samples[:, :200] == sticky.samples).all()


def test_no_method_wins_everywhere():
    agree, mild, odds, free = (
        result_of("loopy-compare", p) for p in (None, "Mild", "At odds", "No links")
    )
    assert [agree.truth.log_partition, *agree.log_partitions.values()] == pytest.approx(
        [6.709, 6.112, 6.752, 7.995], abs=5e-4
    )
    assert [odds.truth.log_partition, *odds.log_partitions.values()] == pytest.approx(
        [3.963, 5.377, 6.748, 5.127], abs=5e-4
    )
    assert list(mild.chances.values()) == pytest.approx([0.55] * 4, abs=0.02)
    excess = np.array(list(free.log_partitions.values())) - free.truth.log_partition
    assert excess[:2] == pytest.approx(0, abs=1e-12)
    assert excess[2] > 0.7
    # With no field, each spin counts as a Gaussian of variance 4/3 in place of a coin.
    blank = result_of("loopy-compare", "No links", field=0)
    assert blank.log_partitions["logdet"] == pytest.approx(2 * np.log(2 * np.pi * np.e / 3))
    assert "Not converged: sampling" in opened("loopy-compare")._figure.caption


@pytest.mark.parametrize("coupling", [-1.5, 0.55, 1])
def test_the_comparison_is_what_infer_gives(coupling):
    shown = result_of("loopy-compare", coupling=coupling)
    for method, g in shown.log_partitions.items():
        beliefs = infer(_four_spins.model(coupling, 0.1).network(), method=method)
        assert (shown.chances[method], g) == pytest.approx(
            (beliefs.marginals["x1"][1], beliefs.log_partition), abs=2e-5
        )
        assert (method not in shown.unsettled) == beliefs.converged


def test_the_image_is_cleaned_early_and_can_be_smoothed_too_much():
    wrong = result_of("loopy-denoise").percent_wrong
    assert wrong[-1] < wrong[0] / 3
    assert wrong[0] - wrong[3] > 0.9 * (wrong[0] - wrong[-1])
    smooth = result_of("loopy-denoise", "Too smooth")
    assert smooth.wrong[-1].reshape(64, 64)[6:58, [44, 50, 51]].all()
    assert smooth.percent_wrong[-1] > wrong[-1]
    theta = result_of("loopy-denoise", "Blizzard").wrong[-1].reshape(64, 64)[:, :42]
    assert theta.mean() < 0.12
    first, second, third = result_of("loopy-denoise", "Blizzard").wrong[-3:]
    assert np.count_nonzero((first != second) & (second != third)) > 50
    edges = loopy_denoise.EDGES
    assert IhlerBound(edges, [loopy_denoise.State.coupling] * len(edges)).contraction > 1


def test_the_tasks_sweep_is_the_librarys():
    model = _four_spins.model(-0.7, 0.4)
    u = np.zeros((4, 4))
    for _ in range(3):
        u = sweep(u, model.coupling_matrix, model.fields)
    beliefs = infer(model.network(), method="loopy", damping=0, max_sweeps=3).marginals
    assert np.tanh(model.fields + u.sum(axis=0)) == pytest.approx(
        [p[1] - p[0] for p in beliefs.values()]
    )


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda u, J, h: np.arctanh(np.tanh(J) * np.tanh(h + u.sum(0))[:, None]), "its own news"),
        (lambda u, J, h: np.arctanh(np.tanh(J) * np.tanh(h + u.sum(0) - u)), "swapped"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("loopy-write-sweep").check(attempt).feedback
