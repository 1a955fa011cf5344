"""Results as arrays, for the models that MADS fits near its centre."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from meshtune.search.mads.mesh import Indices
from meshtune.space import Array, Space
from meshtune.spec.history import Result


class Samples:
    """Follows a growing list of results. Points compare only if they share their categories and lengths."""

    def __init__(self, space: Space, results: Sequence[Result]) -> None:
        self._space = space
        self._results = results
        self._read = 0
        self._nominal = np.array([axis.nominal or axis.counts for axis in space.axes])
        self._rows: dict[bytes, list[Array]] = defaultdict(list)

    def near(self, centre: Array, axes: Indices, scale: Array, count: int) -> tuple[Array, Array]:
        """The steps to the nearest points, in units of `scale`, and their values. Nearest first.

        Values are the loss, then the excess of each constraint. Trials that failed are left out.
        """
        self._catch_up()
        if not (rows := self._rows[self._structure(centre)]):
            return np.empty((0, len(axes))), np.empty((0, 1))
        table = np.array(rows)
        steps = (table[:, axes] - centre[axes]) / scale
        nearest = np.argsort(np.linalg.norm(steps, axis=1), kind="stable")[:count]
        return steps[nearest], table[nearest, len(centre) :]

    def _catch_up(self) -> None:
        for result in self._results[self._read :]:
            known = [constraint.excess(result.params) for constraint in self._space.constraints]
            values = [result.loss, *result.excess, *known]
            if not result.trial.fidelity and all(map(math.isfinite, values)):
                point = self._space.encode(result.params)
                self._rows[self._structure(point)].append(np.append(point, values))
        self._read = len(self._results)

    def _structure(self, point: Array) -> bytes:
        return np.where(np.isnan(point), -1.0, np.where(self._nominal, point, 0.0)).tobytes()
