"""Trials as recorded learning curves on a simulated clock, for benchmarks of the real loop."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from itertools import count

from meshtune.runners.base import Handle, Runner
from meshtune.spec.events import Event, Exit, Launch, Reading, Source, Started
from meshtune.spec.parameters import Params


class ReplayRunner(Runner):
    """Give the loop `runner.clock` as its clock."""

    def __init__(
        self,
        metric: str,
        curve: Callable[[Params], Sequence[float]],
        *,
        start_seconds: float = 0.0,
        epoch_seconds: Callable[[Params], float] = lambda params: 1.0,
    ) -> None:
        self._metric = metric
        self._curve = curve
        self._start_seconds = start_seconds
        self._epoch_seconds = epoch_seconds
        self._now = 0.0
        self._agenda: list[tuple[float, int, Event]] = []
        self._serial = count()

    def clock(self) -> float:
        return self._now

    def start(self, launch: Launch) -> None:
        curve, pace, time = (
            self._curve(launch.params),
            self._epoch_seconds(launch.params),
            self._start_seconds,
        )
        self._plan(0.0, Started(launch.number))
        for epoch in range(launch.first_epoch, (launch.last_epoch or len(curve)) + 1):
            time += pace
            self._plan(
                time, Reading(launch.number, Source.TRIAL, epoch, {self._metric: float(curve[epoch - 1])})
            )
        self._plan(time, Exit(launch.number))

    def stop(self, launch: Launch) -> None:
        self._agenda = sorted(entry for entry in self._agenda if entry[2].number != launch.number)
        self._plan(0.0, Exit(launch.number))

    def poll(self, timeout: float, handle: Handle) -> None:
        if self._agenda:
            self._now, _, event = heapq.heappop(self._agenda)
            handle(event)

    def _plan(self, delay: float, event: Event) -> None:
        heapq.heappush(self._agenda, (self._now + delay, next(self._serial), event))
