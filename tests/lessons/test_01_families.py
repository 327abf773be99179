"""The claims in the lesson's prose."""

import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from efviz import EfvizError, exercise, explore
from efviz.explorers.estimation._zoo import ZOO
from efviz.explorers.estimation.families_own import STATISTICS, WINDOWS
from efviz.families import Dirichlet, FiniteFamily, Gamma, IntervalFamily, Normal, Poisson
from tests.explorers.views import opened, outcome, result_of, send


def dragged(view, rail, share):
    """The view's result after a knob is moved that far along its rail."""
    send(view, kind="nudge", name=rail, x=(share - view._targets[rail].at[0]) / 0.02, y=0)
    return view._result


def test_the_dial_at_zero_is_fair_and_no_setting_rules_a_face_out():
    assert_allclose(result_of("families-tilt", "Fair die").p, 1 / 6)
    assert result_of("families-tilt", theta=0.5).p.min() > 0


def test_of_the_three_ways_to_widen_the_bell_only_theta_moves_the_mean():
    view = opened("families-zoo")
    assert_allclose(dragged(view, "θ₂ = −½/variance", 0.875).theta, [1, -0.25])
    assert (view.state.mean, view.state.variance) == (2, 2)
    view = opened("families-zoo")
    dragged(view, "μ₂ = E x²", 4 / 13)
    assert (view.state.mean, view.state.variance) == (1, 3)


@pytest.mark.parametrize("name", ZOO)
def test_every_knob_moves_its_own_entry_and_leaves_the_others(name):
    species, view = ZOO[name], opened("families-zoo", family=name)
    for field, rails in (("theta", species.natural), ("mu", species.mean)):
        for i, rail in enumerate(rails):
            before = getattr(view._result, field)[species.shown]
            place = view._targets[rail.name].at[0]
            after = getattr(dragged(view, rail.name, place + 0.01), field)[species.shown]
            assert after[i] > before[i], rail.name
            if field == "theta" or name not in ("bernoulli", "multinomial"):
                assert_allclose(np.delete(after, i), np.delete(before, i), atol=2e-3)
            for end in (0, 1, place):
                dragged(view, rail.name, end)
                assert not view._figure.notes, rail.name


def test_a_constant_added_to_theta_leaves_the_coin_alone():
    plain, shifted = (result_of("families-zoo", "A coin", shift=c) for c in (0, 2))
    assert_allclose(shifted.mu, plain.mu)
    assert shifted.log_partition == pytest.approx(plain.log_partition + 2)


def test_wishart_shapes_agree_more_as_df_grows():
    few, many = (result_of("families-zoo", "Ellipses", df=df).samples for df in (3, 20))
    assert (many[:, 0, 1] / many[:, 0, 0]).std() < (few[:, 0, 1] / few[:, 0, 0]).std() / 2


def test_the_binomial_is_scipys_and_ten_times_the_slots_give_a_tenth_of_the_gap():
    coarse, fine = result_of("families-rain", "Fine slots"), result_of("families-rain", slots=1000)
    assert_allclose(coarse.binomial, stats.binom.pmf(range(13), 100, 0.03))
    assert fine.gap == pytest.approx(coarse.gap / 10, rel=0.05)
    assert result_of("families-rain", slots=3).binomial[3] == 1


@pytest.mark.parametrize("k", [1, 3, 8])
def test_the_total_wait_is_a_gamma(k):
    totals = result_of("families-waiting", k=k).arrivals[-1]
    assert stats.kstest(totals, stats.gamma(k, scale=1 / 2).cdf).pvalue > 0.01


def test_the_builder_finds_the_normal_and_the_gamma_again():
    normal, gamma = (result_of("families-own", f"{name} again") for name in ("Normal", "Gamma"))
    assert_allclose(normal.heights, stats.norm.pdf(WINDOWS["line"].x, 1))
    assert_allclose(gamma.heights, stats.gamma.pdf(WINDOWS["half"].x, 3, scale=1 / 2))


def test_too_much_weight_has_two_repairs():
    assert result_of("families-own", "Too much weight").log_partition == math.inf
    for repair in ({"domain": "interval"}, {"measure": "bell"}):
        assert math.isfinite(result_of("families-own", "Too much weight", **repair).log_partition)


@pytest.mark.parametrize("measure", ["flat", "bell"])
def test_the_builder_calls_g_infinite_exactly_when_the_integral_diverges(measure):
    powers = {"x": 1, "abs": 1, "square": 2, "cube": 3, "fourth": 4}
    for names in itertools.combinations(STATISTICS, 2):
        for theta in itertools.product([-3, -0.25, 0.5, 3], repeat=2):
            terms = dict(zip(names, theta, strict=True))
            by_power = np.array([0, 0, -(measure == "bell") / 3, 0, 0])
            for name in terms.keys() & powers.keys():
                by_power[powers[name]] += terms[name]
            leading = by_power[by_power != 0][-1:]
            finite = leading.size == 1 and leading[0] < 0 and terms.get("log", 0) > -1
            settings = dict(zip(("phi1", "phi2", "theta1", "theta2"), names + theta, strict=True))
            built = result_of("families-own", domain="half", measure=measure, **settings)
            assert math.isfinite(built.log_partition) == finite, terms


@pytest.mark.parametrize(
    "family",
    [
        Normal(),
        Gamma(),
        Poisson(),
        FiniteFamily(lambda x: (x, x % 2), [1, 2, 4, 7]),
        IntervalFamily(lambda x: (np.log(x), x), 0, np.inf),
    ],
    ids=repr,
)
def test_any_family_of_numbers_gets_a_picture(family):
    view = explore("families-yours", family)
    send(view, kind="resize", width=960, ratio=1)
    for x in (0, 1):
        send(view, kind="drag", name="θ₁", x=x, y=0.5)
    assert_allclose(view._result.mu, family.mean(view.state.theta))


@pytest.mark.parametrize(("data", "cause"), [(Dirichlet(3), "single number"), (3, "a family")])
def test_what_cannot_be_pictured_is_refused(data, cause):
    with pytest.raises(EfvizError, match=cause):
        explore("families-yours", data)


def test_the_challenge_wants_a_deep_valley():
    state = outcome("families-own", phi1="square", phi2="fourth", theta1=0.5, theta2=-0.5)[0]
    assert "valley" in exercise("families-two-humps").check(state).feedback


@pytest.mark.parametrize(
    ("attempt", "feedback"),
    [
        (lambda phi, theta: np.exp(phi @ theta), "Divide by the total"),
        (lambda phi, theta: np.exp(phi @ theta) / np.exp(phi @ theta).sum(), "overflows"),
        (lambda phi, theta: phi @ theta / (phi @ theta).sum(), "we expect"),
    ],
)
def test_the_task_names_each_mistake(attempt, feedback):
    assert feedback in exercise("families-recipe").check(attempt).feedback
