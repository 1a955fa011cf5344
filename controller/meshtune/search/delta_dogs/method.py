"""Delta-DOGS on a grid that is halved whenever it proposes a point twice."""

from __future__ import annotations

import numpy as np

from meshtune.models.delaunay import interpolant
from meshtune.search.base import DRAWS, Move, Start, draw_new, generator, is_new, last_note
from meshtune.search.delta_dogs.step import SearchFunction, candidates, capacity
from meshtune.space import Array, Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Params
from meshtune.spec.search import DeltaDogs

_CELLS = 8
_HALVINGS = 8
_WEIGHT = 6
"""Of the uncertainty at first, in ranges of the scores."""


class DeltaDogsSearch:
    def __init__(self, space: Space, history: History) -> None:
        settings = history.spec.search
        assert isinstance(settings, DeltaDogs)
        self._space, self._history = space, history
        objective = history.spec.objective
        target = objective.goal if settings.target is None else settings.target
        self._target = None if target is None else objective.sign * target
        self._axes = np.flatnonzero([axis.levels != 1 for axis in space.axes])
        self._rows = np.empty((0, len(self._axes) + 1))
        """For each result its point, then its loss: infinite unless it is feasible."""

    def propose(self) -> Move:
        self._catch_up()
        rng = generator(self._history)
        if len(self._rows) < 2 * len(self._axes) or not np.isfinite(self._rows[:, -1]).any():
            draws = (self._on_grid(rng.random(len(self._axes)), 0) for _ in range(DRAWS // 10))
            start = next((Start(params, "initial") for params in draws if self._is_new(params)), None)
        else:
            start = self._search() if len(self._axes) else None
        return start or draw_new(self._space, self._history, rng)

    def _search(self) -> Start | None:
        rows = self._kept()
        points, losses = rows[:, :-1], rows[:, -1]
        # The interpolant must pass through something where a trial failed, or it would lead back there.
        losses = np.minimum(losses, losses[np.isfinite(losses)].max())
        pending = [self._point(trial.params) for trial in self._history.unfinished.values()]
        visited = np.vstack([points, *pending[-len(rows) :]])
        model, incumbent = interpolant(points, losses), points[rows[:, -1].argmin()]

        for level in range(last_note(self._history, "halvings", 0), _HALVINGS + 1):
            weight = _WEIGHT * 2**level * (np.ptp(losses) or 1)
            ranked = candidates(SearchFunction(model, self._target, weight), visited, incumbent)
            if not self._history.result(self._on_grid(ranked[0], level)):
                break
        notes = {"halvings": level, "mesh": 1 / (_CELLS * 2**level)}
        options = (self._on_grid(point, level) for point in ranked)
        return next((Start(p, "delta-dogs", notes) for p in options if self._is_new(p)), None)

    def _kept(self) -> Array:
        """As many results as can be triangulated: those nearest to the best, and the latest."""
        rows, half = self._rows, capacity(len(self._axes)) // 2
        if len(rows) <= 2 * half:
            return rows
        distance = np.linalg.norm(rows[:, :-1] - rows[rows[:, -1].argmin(), :-1], axis=1)
        return rows[np.union1d(np.argsort(distance, kind="stable")[:half], np.arange(len(rows))[-half:])]

    def _catch_up(self) -> None:
        fresh = self._history.results[len(self._rows) :]
        rows = [np.append(self._point(r.params), r.loss if r.feasible else np.inf) for r in fresh]
        self._rows = np.vstack([self._rows, *rows])

    def _point(self, params: Params) -> Array:
        return self._space.encode(params)[self._axes].round(10)

    def _on_grid(self, coordinates: Array, level: int) -> Params:
        cells, point = _CELLS * 2**level, self._space.origin.copy()
        point[self._axes] = np.rint(coordinates * cells) / cells
        return self._space.decode(point)

    def _is_new(self, params: Params) -> bool:
        return is_new(self._space, self._history, params)
