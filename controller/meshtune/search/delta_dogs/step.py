"""One step of Delta-DOGS in the unit cube: where the search function is lowest."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

from meshtune.models.delaunay import Uncertainty
from meshtune.space import Array

_SUPPORT_ROUNDS = 2
_RUNNERS_UP = 50
_PRECISION = 2.0**-12


def capacity(dimensions: int) -> int:
    """How many points can be triangulated in a fraction of a second."""
    return {4: 200, 5: 100, 6: 60}.get(dimensions, 300)


@dataclass(frozen=True)
class SearchFunction:
    """Low where the interpolant is low, or the uncertainty high."""

    interpolant: Callable[[Array], Array]
    target: float | None = None
    weight: float = 0.0
    """Of the uncertainty, when there is no target."""

    def __call__(self, points: Array, uncertainty: Array) -> Array:
        if self.target is None:
            return self.interpolant(points) - self.weight * uncertainty
        gap = self.interpolant(points) - self.target
        return np.where(gap < 0, gap, gap / np.maximum(uncertainty, 1e-100))


def candidates(search: SearchFunction, visited: Array, incumbent: Array) -> Array:
    """The point to evaluate next, and after it the runners-up in case it cannot be.

    `visited` holds the points that have been launched, the incumbent among them. Unevaluated support
    points, at first the corners, stretch the triangulation over the whole cube.
    """
    support = np.array(list(product((0.0, 1.0), repeat=len(incumbent))))
    for _ in range(_SUPPORT_ROUNDS + 1):
        vertices = np.unique(np.vstack([visited, support]), axis=0)
        best, runners_up = _minimise(search, vertices, incumbent)
        nearest = vertices[cdist([best], vertices).argmin()]
        bounded = (best == 0) | (best == 1)
        if (nearest[bounded] == best[bounded]).all():
            break
        # Uncertainty swells along bare stretches of the boundary. A support point deflates it for free.
        support = np.vstack([support, best])

    options = np.vstack([best, support])
    distance = cdist(options, visited).min(axis=1)
    if search.target is not None and distance[0] > 0:
        options, distance = options[distance > 0], distance[distance > 0]
        best = options[search(options, distance).argmin()]
    return np.vstack([best, runners_up])


def _minimise(search: SearchFunction, vertices: Array, incumbent: Array) -> tuple[Array, Array]:
    """Descends from the best centroid of all, and from the best next to the incumbent."""
    uncertainty = Uncertainty(vertices)
    scores = search(uncertainty.centroids, uncertainty.at_centroids)
    adjoining = (uncertainty.simplices == cdist([incumbent], vertices).argmin()).any(axis=1)
    starts = uncertainty.centroids[np.unique([scores.argmin(), np.where(adjoining, scores, np.inf).argmin()])]
    found = [_compass(lambda x: search(x, uncertainty(x)), start) for start in starts]
    best, _ = min(found, key=lambda pair: pair[1])
    return best, uncertainty.centroids[np.argsort(scores, kind="stable")[:_RUNNERS_UP]]


def _compass(function: Callable[[Array], Array], point: Array) -> tuple[Array, float]:
    """A local search that needs no gradient: the search function has kinks between simplices."""
    moves = np.vstack([np.zeros(len(point)), np.eye(len(point)), -np.eye(len(point))])
    size = 0.125
    for _ in range(100):
        points = np.clip(point + size * moves, 0, 1)
        values = function(points)
        point = points[best := values.argmin()]
        if best == 0 and (size := size / 2) < _PRECISION:
            break
    return point, float(values[best])
