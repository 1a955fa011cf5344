import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune.models.quadratic import Quadratic, coefficients


def drawn(seed, n):
    rng = np.random.default_rng(seed)
    half = rng.normal(size=(2, n, n))
    return Quadratic(rng.normal(size=2), rng.normal(size=(2, n)), half + half.transpose(0, 2, 1)), rng


@given(st.integers(0, 2**32), st.integers(1, 5), st.sampled_from([1e-3, 1, 50]))
def test_regression_recovers_a_quadratic_at_any_scale(seed, n, scale):
    truth, rng = drawn(seed, n)
    points = scale * rng.uniform(-1, 1, (2 * coefficients(n), n))
    points[0] = 0
    points = points[np.argsort(np.linalg.norm(points, axis=1))]
    model = Quadratic.around(points, truth(points))
    assert model.gradient == pytest.approx(truth.gradient, abs=1e-4)
    assert model.hessian == pytest.approx(truth.hessian, abs=1e-4)


@given(st.integers(0, 2**32), st.integers(2, 5))
def test_too_few_points_are_interpolated_with_the_least_curvature(seed, n):
    truth, rng = drawn(seed, n)
    points = rng.uniform(-1, 1, (n + 3, n))
    model = Quadratic.fit(points, truth(points))
    assert model(points) == pytest.approx(truth(points), abs=1e-6)
    # The least of all interpolants is orthogonal to its difference from any other.
    assert ((truth.hessian - model.hessian) * model.hessian).sum(axis=(1, 2)) == pytest.approx(0, abs=1e-5)


def test_the_minimum_keeps_to_the_box_and_the_constraints():
    box = np.array([-0.5, -2.0]), np.array([2.0, 2.0])
    slope = Quadratic(np.zeros(1), np.ones((1, 2)), np.zeros((1, 2, 2)))
    assert slope.minimise(*box) == pytest.approx([-0.5, -2])
    hessians = np.array([np.zeros((2, 2)), 2 * np.eye(2)])
    in_disc = Quadratic(np.array([0.0, -1]), np.array([[1.0, 1], [0, 0]]), hessians)
    assert in_disc.minimise(*box) == pytest.approx([-0.5, -(0.75**0.5)])
