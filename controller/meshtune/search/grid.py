"""Grid search, in sequence or in random order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from meshtune.search.base import DRAWS, SWEEP, Idle, Move, Start, generator, is_new
from meshtune.space import Axis, Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Categorical, Params
from meshtune.spec.search import Grid

_POINTS = 5
_MOST_LEVELS = 10_000


class GridSearch:
    """The grid is never held in memory, so it may be far larger than the budget."""

    def __init__(self, space: Space, history: History) -> None:
        settings = history.spec.search
        assert isinstance(settings, Grid)
        self._space, self._history, self._settings = space, history, settings
        self._ticks = {axis: self._coordinates(axis) for axis in space.axes}
        self._sweep = space.product(self._ticks.__getitem__)
        self._void = 0

    def propose(self) -> Move:
        history = self._history
        if self._void != (void := len(history.trials) - history.count):
            # A trial was lost through no fault of its own, so its point is due again.
            self._sweep, self._void = self._space.product(self._ticks.__getitem__), void
        # Draws also find what is left when a constraint rules out a long stretch of the sweep.
        sources = [islice(self._sweep, len(history.trials) + SWEEP), self._draws()]
        for params in chain(*(sources if self._settings.order == "sequential" else reversed(sources))):
            if is_new(self._space, history, params):
                return Start(params, "grid")
        return Idle.EXHAUSTED

    def _draws(self) -> Iterator[Params]:
        rng = generator(self._history)
        for _ in range(DRAWS):
            yield self._space.decode(np.array([t[int(rng.integers(len(t)))] for t in self._ticks.values()]))

    def _coordinates(self, axis: Axis) -> Sequence[float]:
        if not (count := self._count(axis)):
            levels = np.arange(axis.levels)
        elif axis.levels:
            levels = np.unique(
                axis.level(np.linspace(axis.at_level(0), axis.at_level(axis.levels - 1), count))
            )
        else:
            return list(np.linspace(0, 1, count))
        return list(axis.at_level(levels))

    def _count(self, axis: Axis) -> int | None:
        """How many values the axis takes, or None for all that it has."""
        if isinstance(axis.parameter, Categorical) or axis.counts:
            return None
        name = ".".join(part for part in axis.path if isinstance(part, str))
        count = self._settings.points_for.get(name, self._settings.points)
        if count is None and (axis.parameter.log or not 0 < axis.levels <= _MOST_LEVELS):
            count = _POINTS
        return None if count is None or 0 < axis.levels <= count else count


build = GridSearch
