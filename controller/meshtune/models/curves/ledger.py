"""A study's trials as arrays, kept up to date at the cost of what changed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from meshtune.models.curves.rungs import read_rungs, rung_epochs
from meshtune.models.features import Features
from meshtune.spec.history import History
from meshtune.spec.records import State, TrialRecord


class Ledger:
    """Row i is trial i. Rows from `len(history.trials)` on are spare."""

    def __init__(self, features: Features, history: History) -> None:
        self.features, self.history = features, history
        self.rungs = rung_epochs(history.spec.trial.max_epochs or 1)
        self.points = np.empty((0, len(features.space)))
        self.x = np.empty((0, len(features)))
        self.losses = np.empty((0, len(self.rungs)))
        """NaN on rungs not reached, and throughout for a trial that failed or is only a surrogate."""
        self.pace = np.empty(0)
        """Seconds for an epoch, or NaN."""
        self.has_curves = False
        """Whether any trial has reported more than its result."""
        self._open: dict[int, tuple[int, State] | None] = {}
        self._count = 0
        self._first_metrics: dict[int, dict[str, float]] = {}
        self._fixed: dict[str, bool] = {}

    def update(self) -> set[int]:
        """Catch up with the history. Returns the trials whose losses changed."""
        trials = self.history.trials
        if len(trials) > self._count:
            self._add(trials[self._count :])
        changed = set()
        for number, seen in list(self._open.items()):
            trial = trials[number]
            if seen != (trial.epochs, trial.state):
                self._open[number] = trial.epochs, trial.state
                if self._read(trial):
                    changed.add(number)
            if trial.finished:
                del self._open[number]
                self._first_metrics.pop(number, None)
        return changed

    @property
    def informative(self) -> NDArray[np.intp]:
        """The trials that have reached a rung."""
        return np.flatnonzero(~np.isnan(self.losses[:, 0]))

    @property
    def full_curves(self) -> int:
        return int((~np.isnan(self.losses[:, -1])).sum())

    def broken(self, trial: TrialRecord) -> str | None:
        """A constraint that the trial can never meet, since training has never moved its metrics."""
        for constraint in self.history.spec.metric_constraints:
            fixed = all(self._fixed.get(name) and name in trial.latest for name in constraint.metrics)
            if fixed and constraint.excess(trial.params, trial.latest) > 0:
                return constraint.text
        return None

    def _watch_metrics(self, trial: TrialRecord) -> None:
        if trial.epochs <= self.rungs[0]:
            self._first_metrics[trial.number] = dict(trial.latest)
            return
        for name, value in self._first_metrics.get(trial.number, {}).items():
            if trial.latest.get(name) != value:
                self._fixed[name] = False
            elif trial.state is State.COMPLETE:
                self._fixed.setdefault(name, True)

    def _add(self, trials: list[TrialRecord]) -> None:
        first, self._count = self._count, self._count + len(trials)
        if self._count > len(self.x):
            self.points, self.x, self.losses, self.pace = (
                np.concatenate([table, np.full((self._count, *table.shape[1:]), np.nan)])
                for table in (self.points, self.x, self.losses, self.pace)
            )
        rows = slice(first, self._count)
        self.points[rows] = [self.features.space.encode(trial.params) for trial in trials]
        self.x[rows] = self.features(self.points[rows])
        self._open.update((trial.number, None) for trial in trials if not trial.fidelity)

    def _read(self, trial: TrialRecord) -> bool:
        if trial.launches == 1 and trial.epochs > 1 and trial.startup is not None:
            # The time since the first report, unless that includes a pause.
            since = (trial.updated - trial.started - trial.startup) / (trial.epochs - 1)
            self.pace[trial.number] = max(min(since, trial.seconds / trial.epochs), 1e-6)
        losses = np.full(len(self.rungs), np.nan)
        if trial.score is not None:
            self._watch_metrics(trial)
            self.has_curves |= len(trial.curve) > 1
            curve = self.history.spec.objective.sign * np.fromiter(trial.curve.values(), float)
            losses = read_rungs(np.fromiter(trial.curve, np.intp), curve, self.rungs)
            if trial.state is State.COMPLETE or not np.isnan(losses[-1]):
                losses[-1] = np.nan  # The top rung holds the score, as do any that the script left early.
                losses[np.isnan(losses)] = self.history.loss(trial)
        changed = not np.array_equal(losses, self.losses[trial.number], equal_nan=True)
        self.losses[trial.number] = losses
        return changed
