"""The poll and the extended poll of MADS, for when the model has stalled."""

from __future__ import annotations

import numpy as np

from meshtune.models.acquisition import Acquisition
from meshtune.models.features import Features
from meshtune.search.base import Start, is_new
from meshtune.search.mads.mesh import Mesh
from meshtune.search.mads.neighbours import neighbours
from meshtune.search.mads.poll import basis, polled_axes, reach
from meshtune.space import Array
from meshtune.spec.history import History
from meshtune.spec.parameters import Params
from meshtune.spec.records import TrialRecord

_ORIGINS = ("poll", "neighbour")
_PATIENCE, _PERIOD = 10, 4
_TRIES = 3
_MAX_FRAME, _MIN_FRAME = 0.2, 1e-9


class Poll:
    """Around the best trial. Its state is read from the trials since then."""

    def __init__(self, features: Features, history: History) -> None:
        self._features, self._space, self._history = features, features.space, history

    @property
    def due(self) -> bool:
        """It gets a share of the trials once the model stalls, and a larger one while it is winning."""
        if not (best := self._history.best):
            return False
        stalled = (len(self._history.trials) - best.number) // self._history.spec.replicates
        if best.origin in _ORIGINS and stalled < _PATIENCE:
            return stalled % 2 == 0
        return stalled >= _PATIENCE + self._history.spec.parallelism and stalled % _PERIOD == 0

    def __call__(self, acquisition: Acquisition, anchors: Array) -> Start | None:
        """The new point of the poll that the model likes best. A few failures refine the mesh."""
        space, history = self._space, self._history
        best = history.best
        assert best
        failures = sum(trial.origin in _ORIGINS for trial in history.trials[best.number + 1 :])
        turn = failures // _TRIES
        centre = space.encode(best.params)
        axes = polled_axes(space, centre)
        mesh = Mesh.of(space, self._frame(best, centre, anchors))
        for _ in range(turn % 20):  # Starting over keeps a long stall from polling specks.
            mesh = mesh.refined(axes)
        steps = basis(mesh, axes, np.random.default_rng([history.spec.seed, best.number, turn]))
        points = reach(space, mesh, centre, axes, np.vstack([steps, -steps]))
        across: list[Params] = neighbours(space, best.params, turn)
        points = np.vstack([space.snap(points), *map(space.encode, across)])
        if not len(points):
            return None
        sizes = {"frame": mesh.frame, "mesh": mesh.size} if len(axes) else {}
        notes = {name: float(np.median(size[axes])) for name, size in sizes.items()}
        for row in np.argsort(-acquisition(self._features(points)).values):
            if is_new(space, history, params := space.decode(points[row])):
                return Start(params, "poll" if row < 2 * len(axes) else "neighbour", notes)
        return None

    def _frame(self, best: TrialRecord, centre: Array, anchors: Array) -> float:
        """Twice the frame that led to the best trial, or else the scale on which good trials differ."""
        if frame := best.notes.get("frame"):
            return min(2 * float(frame), _MAX_FRAME)
        spans = np.nan_to_num(np.abs(anchors - centre)).max(axis=1)
        return float(np.clip(np.median(spans), _MIN_FRAME, _MAX_FRAME))
