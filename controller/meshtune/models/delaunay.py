"""The two models of Delta-DOGS: an interpolant of the scores, and an uncertainty between their points."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import Delaunay

from meshtune.space import Array

_FLAT = 1e-7


def interpolant(points: Array, values: Array) -> Callable[[Array], Array]:
    """The cubic polyharmonic spline; the linear one while the points lie in a subspace."""
    spanning = np.linalg.matrix_rank(points - points[0], tol=1e-9) == points.shape[1]
    # The trace of smoothing keeps points that all but coincide from making the system singular.
    return RBFInterpolator(points, values, kernel="cubic" if spanning else "linear", smoothing=1e-13)


class Uncertainty:
    """R² - |x - z|², where z and R are the circumcentre and circumradius of the simplex that holds x.

    Attributes:
        simplices: The indices of each simplex's vertices. Flat simplices are left out.
        centroids: The middle of each.
        at_centroids: The uncertainty there.
    """

    def __init__(self, vertices: Array) -> None:
        simplices = _triangulate(vertices)
        edges = vertices[simplices[:, 1:]] - vertices[simplices[:, :1]]
        lengths = np.linalg.norm(edges, axis=2)
        solid = np.abs(np.linalg.det(edges)) > _FLAT * lengths.prod(axis=1)
        self.simplices = simplices[solid]

        # From a simplex's first vertex v to its circumcentre z. Then R² - |x - z|² is affine in x, less |x|².
        radius = np.linalg.solve(edges[solid], lengths[solid, :, None] ** 2 / 2)[..., 0]
        first = vertices[self.simplices[:, 0]]
        self._slopes = 2 * (first + radius)
        self._offsets = -(first * (first + 2 * radius)).sum(axis=1)
        self.centroids: Array = vertices[self.simplices].mean(axis=1)
        self.at_centroids: Array = ((self._slopes - self.centroids) * self.centroids).sum(
            axis=1
        ) + self._offsets

    def __call__(self, points: Array) -> Array:
        """A point's own simplex gives it the highest value of all, so none has to be looked for."""
        highest = (points @ self._slopes.T + self._offsets).max(axis=1)
        return np.asarray(np.maximum(highest - (points**2).sum(axis=1), 0))


def _triangulate(vertices: Array) -> np.ndarray:
    if vertices.shape[1] == 1:
        order = np.argsort(vertices[:, 0])
        return np.column_stack([order[:-1], order[1:]])
    # Grid points share circumspheres, which Qhull resolves fastest by joggling them.
    return Delaunay(vertices, qhull_options="QJ Qbb").simplices
