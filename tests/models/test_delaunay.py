from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from meshtune.models.delaunay import Uncertainty, interpolant


@st.composite
def clouds(draw):
    """The corners of a cube and points in it: scattered, or on a grid, where many share a sphere."""
    rng, n = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(1, 4))
    points = rng.random((draw(st.integers(0, 15)), n))
    points = np.rint(8 * points) / 8 if draw(st.booleans()) else points
    return np.unique(np.vstack([points, list(product((0.0, 1.0), repeat=n))]), axis=0), rng


@given(clouds())
def test_uncertainty_is_zero_at_the_vertices_and_positive_inside(cloud):
    vertices, rng = cloud
    uncertainty = Uncertainty(vertices)
    assert uncertainty(vertices) == pytest.approx(0, abs=1e-8)
    assert (uncertainty(rng.random((20, vertices.shape[1]))) > 0).all()
    assert (uncertainty.at_centroids > 0).all()
    assert uncertainty(uncertainty.centroids) == pytest.approx(uncertainty.at_centroids, abs=1e-8)


@given(clouds())
def test_uncertainty_matches_the_lower_hull_of_the_lifted_points(cloud):
    vertices, rng = cloud
    x = rng.random(vertices.shape[1])
    hull = linprog(
        (vertices**2).sum(axis=1), A_eq=np.vstack([vertices.T, np.ones(len(vertices))]), b_eq=[*x, 1]
    )
    assert Uncertainty(vertices)(x[None])[0] == pytest.approx(hull.fun - x @ x, abs=1e-6)


@given(clouds())
def test_the_interpolant_passes_through_the_data(cloud):
    points, rng = cloud
    values = np.sin(points @ rng.normal(size=points.shape[1]))
    assert interpolant(points, values)(points) == pytest.approx(values, abs=1e-6)
    assert interpolant(points[:2], values[:2])(points[:2]) == pytest.approx(values[:2], abs=1e-6)
