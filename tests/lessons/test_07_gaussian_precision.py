"""The claims in the lesson's prose."""

from itertools import combinations

import numpy as np
import pytest

from efviz import EfvizError, exercise
from efviz.datasets import EXAM_BUTTERFLY, SLIDE_EDGES
from efviz.explorers.graphical.precision_marks import RAW_PENALTY
from efviz.graphical import gaussian
from tests.explorers.views import click, opened, result_of


def test_strangers_are_correlated():
    assert "K₁₅ = 0. Yet their correlation is 0.24." in opened("precision")._figure.caption


def test_an_edge_and_its_four_cells_all_toggle_it():
    view = opened("precision")
    names = [name for name in view._targets if name.startswith("Edge 2–3")]
    assert len(names) == 5
    for count, name in enumerate(names):
        click(view, name)
        assert ((1, 2) in view.state.edges) == bool(count % 2)


def test_rivals_make_a_chessboard():
    rows, columns = np.indices((5, 5))
    assert (np.sign(result_of("precision", "Rivals").covariance) == (-1) ** (rows + columns)).all()


@pytest.mark.parametrize("coupling", [-0.8, -0.3, 0.4, 0.8])
def test_separation_and_only_separation_gives_zero(coupling):
    for first, second in combinations(range(5), 2):
        rest = sorted({*range(5)} - {first, second})
        for given in (subset for size in range(4) for subset in combinations(rest, size)):
            found = result_of(
                "precision-separation", first=first, second=second, given=given, coupling=coupling
            )
            assert (abs(found.after.correlation) < 1e-12) == (not found.open_path)


def test_the_dots_have_the_exact_partial_correlation():
    covariance = result_of("precision").covariance
    rest = gaussian.unexplained(
        gaussian.draw_samples(covariance, 10**5, 0), covariance, (1, 4), [3]
    )
    r = gaussian.partial_correlation(covariance, 1, 4, [3])
    assert np.cov(rest.T) == pytest.approx(np.array([[1, r], [r, 1]]), abs=0.015)


def test_the_presets_of_separation():
    assert not result_of("precision-separation", "Block the way").open_path
    assert result_of("precision-separation", "Block in vain").open_path
    assert result_of("precision-separation", "Two routes").open_path == [1, 0, 4]


def test_false_edges_go_first_and_then_true_ones():
    graphs = [set(result_of("precision-lasso", penalty=p / 50).lasso.edges) for p in range(1, 51)]
    exact = graphs.index(set(SLIDE_EDGES))
    assert exact > 0
    assert all(graph > set(SLIDE_EDGES) for graph in graphs[:exact])
    assert all(graph <= set(SLIDE_EDGES) for graph in graphs[exact:])
    assert not graphs[-1]


def test_plenty_of_data_gives_no_zero():
    assert result_of("precision-lasso", "Plenty of data").inverse.all()


def test_strong_coupling_adds_false_edges_as_the_penalty_grows():
    low, high = (result_of("precision-lasso", "Strong coupling", penalty=p) for p in (0.05, 0.4))
    assert set(SLIDE_EDGES) < set(low.lasso.edges) < set(high.lasso.edges)


def test_fit_and_mismatch_are_lock_and_key():
    chain, true, full = (result_of("precision-fit", p) for p in (None, "True graph", "Every edge"))
    assert ((chain.precision == 0) != (chain.mismatch == 0)).all()
    assert np.abs(chain.mismatch).max() == chain.mismatch[2, 4]
    gains = np.diff([fit.log_likelihood for fit in (chain, true, full)])
    assert 0 < 5 * gains[1] < gains[0]


def test_the_triangle_needs_four_samples():
    assert np.linalg.eigvalsh(result_of("precision-fit", "Four samples").precision).min() > 0
    with pytest.raises(EfvizError, match="No MLE exists"):
        result_of("precision-fit", "Four samples", m=3)


def test_the_butterfly_shows_on_correlations_and_never_on_raw_marks():
    assert result_of("precision-marks", "Butterfly").edges == EXAM_BUTTERFLY
    for penalty in RAW_PENALTY.stops():
        assert result_of("precision-marks", raw=True, raw_penalty=penalty).edges != EXAM_BUTTERFLY


def test_the_task_names_each_mistake():
    def replaced(K, S, clique):
        K[np.ix_(clique, clique)] = np.linalg.inv(S[np.ix_(clique, clique)])
        return K

    check = exercise("precision-match-clique").check
    assert "You replaced the block" in check(replaced).feedback
    assert "outside the clique" in check(lambda K, S, clique: np.linalg.inv(S)).feedback
    assert "unchanged" in check(lambda K, S, clique: K).feedback
