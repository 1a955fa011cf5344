"""The quadratic search step of MADS, which resolves digits that a Gaussian process cannot."""

from __future__ import annotations

import numpy as np

from meshtune.models.quadratic import Quadratic, coefficients
from meshtune.search.base import Start, is_new
from meshtune.search.mads.poll import polled_axes
from meshtune.search.mads.samples import Samples
from meshtune.space import Space
from meshtune.spec.history import History

_ORIGIN = "quadratic"
_PERIOD = 4
_MAX_AXES = 10
_SURPLUS = 1.5
_MISFIT = 0.02


class Polish:
    """For objectives without epochs. It gets a trial only where a quadratic explains the nearest results."""

    def __init__(self, space: Space, history: History) -> None:
        self._space, self._history = space, history
        self._samples = Samples(space, history.results)

    def propose(self) -> Start | None:
        space, history = self._space, self._history
        if not (best := history.best):
            return None
        stalled = len(history.trials) - best.number
        if stalled % _PERIOD != (1 if best.origin == _ORIGIN else 3):
            return None
        centre = space.encode(best.params)
        axes = np.array([i for i in polled_axes(space, centre) if not space.axes[i].levels], dtype=np.intp)
        if not 0 < len(axes) <= _MAX_AXES:
            return None
        count = round(_SURPLUS * coefficients(len(axes))) + 1
        steps, values = self._samples.near(centre, axes, np.ones(len(axes)), count)
        if len(steps) < count or not (radius := np.abs(steps).max()):
            return None
        values[:, 0] -= values[0, 0]
        model = Quadratic.fit(steps / radius, values)
        if not (model(steps / radius) - values)[:, 0].std() < _MISFIT * values[:, 0].std():
            return None
        low, high = np.clip([-centre[axes] / radius, (1 - centre[axes]) / radius], -1, 1)
        centre[axes] += radius * model.minimise(low, high)
        params = space.decode(centre)
        return Start(params, _ORIGIN) if is_new(space, history, params) else None
