import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad

from meshtune.models import acquisition as acq
from meshtune.models.climb import climb
from meshtune.models.feasibility import constraint_model, failure_model, holds, succeeds
from meshtune.models.fit import Prior
from meshtune.models.gp import GP, Hyperparameters

DRAWS = 400_000
RULES = [acq.log_ei, acq.log_pi, acq.log_lcb]


def make_gp(rng, length=0.4):
    x = rng.random((8, 3))
    return GP(Hyperparameters(length * np.array([1, 1.5, 2]), 1.3, 0.02, 0.2), x, np.sin(5 * x).sum(axis=1))


def within_monte_carlo_error(values, draws):
    error = draws.std(axis=0) / np.sqrt(len(draws)) + 1 / len(draws)  # Rarer events are never drawn.
    return np.all(np.abs(values - draws.mean(axis=0)) < 4 * error)


def test_rules_match_monte_carlo():
    rng = np.random.default_rng(0)
    gp, x, best = make_gp(rng), rng.random((6, 3)), 0.8
    mean, deviation, _ = gp.predict(x)
    draws = rng.normal(mean, deviation, (DRAWS, len(x)))
    ei, pi, lcb = (np.exp(acq.improvement(gp, best, rule)(x).values) for rule in RULES)
    assert within_monte_carlo_error(ei, np.maximum(best - draws, 0))
    assert within_monte_carlo_error(pi, draws < best)
    # Two standard deviations down is the 2.275% quantile.
    assert lcb == pytest.approx(np.maximum(best - np.quantile(draws, 0.02275, axis=0), 0), abs=0.02)


def test_noise_discounts_a_point_by_how_little_is_left_to_learn_there():
    gain, deviation = np.zeros(3), np.array([0.01, 0.75, 100])
    discounts = acq.despite_noise(acq.log_ei, 1.0)(gain, deviation)[0] - acq.log_ei(gain, deviation)[0]
    assert np.exp(discounts) == pytest.approx([5e-5, 0.2, 0.99], rel=1e-3)


def test_fantasies_match_joint_monte_carlo():
    rng = np.random.default_rng(1)
    gp, pending, x, best = make_gp(rng), rng.random((3, 3)), rng.random((4, 3)), 0.8
    futures = gp.fantasise(pending, rng.standard_normal((3, DRAWS)))
    bests = np.minimum(futures.y[-3:].min(axis=0), best)
    ours = np.exp(acq.improvement(futures, bests)(x).values)

    both = np.vstack([pending, x])
    draws = rng.multivariate_normal(gp.predict(both).mean, gp.covariance(both), DRAWS // 4)
    seen = draws[:, :3] + rng.normal(0, gp.hyper.noise**0.5, (len(draws), 3))
    gains = np.minimum(seen.min(axis=1), best)[:, None] - draws[:, 3:]
    assert within_monte_carlo_error(ours, np.maximum(gains, 0))


def test_factors_multiply_and_samples_average():
    rng = np.random.default_rng(2)
    models, limit, cost, x = [make_gp(rng), make_gp(rng, 0.8)], make_gp(rng), make_gp(rng), rng.random((4, 3))
    parts = [acq.improvement(gp, 1.5) for gp in models]
    ours = np.exp(acq.product([acq.average(parts), holds(limit), acq.per_cost(cost)])(x).values)

    def draw(gp):
        return rng.normal(*gp.predict(x)[:2], (DRAWS, len(x)))

    values = np.where(rng.random((DRAWS, 1)) < 0.5, *map(draw, models))
    worths = np.maximum(1.5 - values, 0) * (draw(limit) <= 0) / np.exp(cost.predict(x).mean)
    assert within_monte_carlo_error(ours, worths)


@pytest.mark.parametrize("z", [-1e6, -2e4, -5e3, -40, -3, 0, 2])
def test_log_ei_is_exact_where_ei_underflows(z):
    # EI = φ(z) ∫ t exp(z t - t² / 2) dt over t > 0, whose integrand lives on the scale 1 / |z|.
    integral = quad(lambda t: t * np.exp(z * t - t**2 / 2), 0, 60 / max(-z, 1), epsabs=0)[0]
    value, by_gain, _ = acq.log_ei(np.array([float(z)]), np.ones(1))
    assert value == pytest.approx(np.log(integral / np.sqrt(2 * np.pi)) - z**2 / 2, rel=1e-10)
    assert by_gain > max(-z, 0) * (1 - 1e-6)


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.sampled_from([*RULES, acq.despite_noise(acq.log_ei, 0.1)]), st.floats(-8, 3))
def test_gradients_match_finite_differences(seed, rule, best):
    rng = np.random.default_rng(seed)
    futures = make_gp(rng).fantasise(rng.random((2, 3)), rng.standard_normal((2, 5)))
    parts = [acq.improvement(futures, best + rng.random(5), rule), acq.improvement(make_gp(rng), best, rule)]
    factors = [acq.average(parts), holds(make_gp(rng)), succeeds(make_gp(rng)), acq.per_cost(make_gp(rng))]
    acquisition, x = acq.holding(acq.product(factors), [0.3]), rng.random((4, 2))
    expected = [(acquisition(x + d).values - acquisition(x - d).values) / 2e-6 for d in 1e-6 * np.eye(2)]
    assert acquisition(x).gradient() == pytest.approx(np.transpose(expected), rel=1e-4, abs=1e-5)


@pytest.mark.parametrize(
    "excess", [lambda u: u - 0.6, lambda u: 10 ** (8 * u) - 10**4.8, lambda u: 1.0 * (u > 0.6)]
)
def test_a_constraint_is_learned_whether_linear_steep_or_yes_and_no(excess):
    x = np.random.default_rng(0).random((40, 2))
    model = constraint_model(Prior(np.arange(2), 2), x, excess(x[:, 0]))
    inside, outside = np.exp(holds(model)(np.array([[0.4, 0.5], [0.8, 0.5]])).values)
    assert inside > 0.95
    assert outside < 0.05


def test_failures_rule_out_a_region_unless_they_are_scattered():
    rng = np.random.default_rng(0)
    x, queries, prior = rng.random((60, 3)), rng.random((200, 3)), Prior(np.arange(3), 3)
    regional = np.exp(succeeds(failure_model(prior, x, x[:, 1] > 0.7))(queries).values)
    scattered = np.exp(holds(failure_model(prior, x, rng.random(60) < 0.15))(queries).values)
    assert np.median(regional[queries[:, 1] > 0.8]) < 1e-6
    assert regional[queries[:, 1] < 0.6].min() > 0.9
    assert np.mean(scattered > 0.5) > 0.9


def test_climb_reaches_the_top_within_bounds_and_leaves_fixed_coordinates():
    rng = np.random.default_rng(0)
    top, steepness = np.array([0.3, 0.6, 1.4, 0.5]), np.array([3_000, 100, 30, 500])
    starts, free = rng.random((5, 4)), np.tile([True, True, True, False], (5, 1))
    ends = climb(lambda x: (-((x - top) ** 2) @ steepness, -2 * (x - top) * steepness), starts, free, 30)
    assert ends[:, :3] == pytest.approx(np.tile([0.3, 0.6, 1], (5, 1)), abs=0.01)
    assert np.array_equal(ends[:, 3], starts[:, 3])
