"""Drives a sequential minimiser one evaluation at a time, from as many starts as there are workers.

A minimiser is deterministic, so its state is the results that it has seen. To find its next point, it is
run again from its start, on recorded results, until it asks for one that is missing.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from meshtune.search.base import Move, Start, draw_new, first_start, generator
from meshtune.search.mads.barrier import violation
from meshtune.space import Array, Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Params, identity
from meshtune.spec.search import Local

Minimiser = Callable[[Callable[[Array], float], Array, float], object]
"""Takes a function on the unit cube, a start and a tolerance."""

MAX_EVALUATIONS = 1_000
"""Of one descent, which also bounds the cost of running it again."""

_STARTS = ("start", "warm-start", "restart")
_WALL = 1e60  # Worse than any score, yet finite, since line searches subtract values.


class _Missing(Exception):
    def __init__(self, params: Params) -> None:
        self.params = params


@dataclass(eq=False)
class _Descent:
    start: Params
    awaits: Params | None = None
    values: dict[bytes, float] = field(default_factory=dict)


class Multistart:
    def __init__(self, minimiser: Minimiser, space: Space, history: History) -> None:
        settings = history.spec.search
        assert isinstance(settings, Local)
        self._minimiser, self._space, self._history = minimiser, space, history
        self._tolerance = settings.tolerance
        self._axes = np.flatnonzero([axis.levels != 1 for axis in space.axes])
        self._descents: list[_Descent] = []
        self._begun: set[str] = set()
        self._read = 0

    def propose(self) -> Move:
        space, history = self._space, self._history
        for trial in history.trials[self._read :]:
            if trial.origin in _STARTS and len(self._axes) and identity(trial.params) not in self._begun:
                self._begun.add(identity(trial.params))
                self._descents.append(_Descent(trial.params))
        self._read = len(history.trials)

        for descent in list(self._descents):
            if descent.awaits is None or history.result(descent.awaits):
                descent.awaits = self._replay(descent)
            if descent.awaits is None:
                self._descents.remove(descent)
            elif not history.tried(descent.awaits):
                return Start(descent.awaits, history.spec.search.method)
        return first_start(space, history) or draw_new(space, history, generator(history), "restart")

    def _replay(self, descent: _Descent) -> Params | None:
        """The configuration that a descent needs next, or None if it has ended."""
        start = self._space.encode(descent.start)[self._axes]

        def recorded(x: Array) -> float:
            if (key := x.tobytes()) not in descent.values:
                descent.values[key] = self._value(descent.start if (x == start).all() else self._decode(x))
            return descent.values[key]

        try:
            self._minimiser(recorded, start.copy(), self._tolerance)
        except _Missing as missing:
            return missing.params
        return None

    def _decode(self, x: Array) -> Params:
        point = self._space.origin.copy()
        point[self._axes] = x
        return self._space.decode(point)

    def _value(self, params: Params) -> float:
        """The loss. Beyond a constraint, a wall that slopes back towards it."""
        excess = math.hypot(*(max(constraint.excess(params), 0) for constraint in self._space.constraints))
        if not excess:
            if (result := self._history.result(params)) is None:
                raise _Missing(params)
            if not (excess := violation(result)):
                return result.loss
        return _WALL * (1 + min(excess, _WALL))
