"""From reports as scripts make them to one value per epoch, or else to a clear failure."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean

from meshtune.spec.events import Reading, Source
from meshtune.spec.records import TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.spec.trial import MAX_EPOCHS

MAX_REPORTS = 500_000
MAX_METRICS = 200
_MAX_SUMMARIES = 3

_REDUCERS: dict[str, Callable[[list[float]], float]] = {
    "mean": fmean,
    "min": min,
    "max": max,
    "last": lambda values: values[-1],
}

Step = tuple[int | None, dict[str, float]]
"""An epoch and its metrics. With no epoch, they describe the trial as a whole."""


class BadReport(Exception):
    """Reports that could be read in more than one way."""


class Progress:
    """Reads one launch. What it learns of the script's habits goes in the record, for later launches."""

    def __init__(self, spec: StudySpec, trial: TrialRecord) -> None:
        self._objective = spec.objective
        self._settings = spec.trial.progress
        self._limit = spec.trial.max_epochs
        self._trial = trial
        self._habits = trial.reporting
        self._names = set(spec.metrics)
        self._reports = 0
        self._begin()

    def read(self, reading: Reading) -> Iterator[Step]:
        """The steps that a reading completes."""
        self._reports += 1
        if self._reports > MAX_REPORTS:
            raise BadReport(f"it is past the limit of {MAX_REPORTS:,} reports; report once an epoch")
        metrics, position = self._limited(reading.metrics), reading.position
        if self._objective.metric not in metrics:
            yield from self._aside(reading, metrics)
        elif self._follows(reading.source) and (place := self._place(position, reading.source)):
            yield from self._collect(place, metrics)

    def flush(self) -> Iterator[Step]:
        """The epoch that was held back in case more came for it."""
        if self._held:
            (epoch, metrics), self._held = self._held, None
            values = [self._reduced(self._values[place]) for place in self._places[epoch]]
            finite = all(map(math.isfinite, values))
            best = min(values, key=lambda value: self._objective.sign * value)
            value = (best if self._objective.use == "best" else values[-1]) if finite else sum(values)
            yield epoch, metrics | {self._objective.metric: value}

    def _begin(self) -> None:
        self._values: dict[float, list[float]] = {}
        self._places: dict[int, list[float]] = defaultdict(list)
        self._held: tuple[int, dict[str, float]] | None = None
        self._count = self._trial.first_epoch - 1
        self._numbered = False
        self._summaries = 0

    def _limited(self, metrics: dict[str, float]) -> dict[str, float]:
        self._names.update(list(metrics.keys() - self._names)[: MAX_METRICS - len(self._names)])
        return {name: value for name, value in metrics.items() if name in self._names}

    def _follows(self, source: Source) -> bool:
        """The first way of reporting is kept to, unless the trial object, the most exact, is used too."""
        if source is Source.TRIAL and self._habits.get("source", source) != source:
            self._habits.clear()
            self._trial.curve, self._trial.score = {}, None
            self._begin()
        return bool(self._habits.setdefault("source", source) == source)

    def _aside(self, reading: Reading, metrics: dict[str, float]) -> Iterator[Step]:
        """Metrics without the objective, or an epoch that passed with none."""
        exact = reading.source is Source.TRIAL
        if reading.position is None or not (exact or self._values):
            yield None, metrics
        elif exact and not metrics:
            self._count = max(self._count, int(reading.position) - 1)
            yield int(reading.position), metrics
        else:
            epoch = math.ceil(self._in_epochs(reading.position, reading.source))
            yield (
                max(1, min(epoch, self._limit or MAX_EPOCHS, epoch if exact else self._trial.epochs)),
                metrics,
            )

    def _place(self, position: float | None, source: Source) -> float | None:
        """How many epochs into the training a report is, or None for one that is no part of the curve."""
        if position is None:
            if self._numbered or self._count == self._limit:
                return self._summary()
            self._count += 1
            return self._within_limit(self._count, self._count)
        self._numbered = True
        if self._trial.first_epoch == 1:
            self._habits.setdefault("start", int(position != 0 or self._settings.per_epoch != 1))
        place = self._in_epochs(position, source)
        return self._within_limit(place, position) if not place <= 0 else None

    def _in_epochs(self, position: float, source: Source) -> float:
        start = self._habits.get("start", 1) if self._settings.start is None else self._settings.start
        return float(position + 1 - start) / (1 if source is Source.TRIAL else self._settings.per_epoch)

    def _summary(self) -> None:
        """A closing line such as `best accuracy: 0.9` is passed over. Many are something else."""
        self._summaries += 1
        if self._summaries > (_MAX_SUMMARIES if self._numbered else 1):
            raise BadReport(
                f"only some reports of {self._objective.metric} name an epoch; name it in all of them"
                if self._numbered
                else f"{self._objective.metric} was reported more often than maxEpochs ({self._limit}); "
                "report once an epoch, or name the epoch in each report"
            )

    def _within_limit(self, place: float, position: float) -> float:
        limit = self._limit or MAX_EPOCHS
        # A count from 0 may have begun with a check before training, and then ends one later.
        slack = 1 if self._settings.start is None and self._habits.get("start") == 0 else 0.05
        if not place <= limit + slack:
            raise BadReport(
                f"it reported {self._settings.counter} {position:g}, past trial.maxEpochs ({limit}); raise "
                "maxEpochs or, if the script counts steps, set trial.progress.perEpoch"
            )
        return place

    def _collect(self, place: float, metrics: dict[str, float]) -> Iterator[Step]:
        value, reduce = metrics[self._objective.metric], self._objective.reduce
        epoch = min(math.ceil(place - 1e-9), self._limit or MAX_EPOCHS)
        if place in self._values and not reduce and math.isfinite(value):
            if math.isclose(first := self._values[place][0], value, rel_tol=1e-4):
                return
            raise BadReport(
                f"{self._objective.metric} was both {first:g} and {value:g} at epoch {place:g}; "
                "report it once, or set objective.reduce to mean, min, max or last"
            )
        if self._held and self._held[0] != epoch:
            yield from self.flush()
        if reduce and place in self._values and epoch < self._trial.epochs - 1:
            self._habits["revises"] = True  # Folds in turn: an early one says little about the final curve.
        if place not in self._values:
            self._places[epoch].append(place)
        self._values.setdefault(place, []).append(value)
        self._held = epoch, (self._held[1] if self._held else {}) | metrics
        if not math.isfinite(value) or (not reduce and place >= epoch - 1e-9):
            yield from self.flush()

    def _reduced(self, values: list[float]) -> float:
        if not math.isfinite(values[-1]):
            return values[-1]
        return _REDUCERS[self._objective.reduce or "last"](values)
