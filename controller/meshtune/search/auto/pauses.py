"""Which paused trial goes on, how far, and which are given up."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from meshtune.models.curves.outlook import Outlook
from meshtune.search.base import Drop, Move, Resume, Start
from meshtune.space import Array
from meshtune.spec.records import TrialRecord

_KEPT = 20
"""Paused trials, each of which holds a checkpoint."""
_SURE = 5.0


class Pauses:
    """A trial that would be stopped is better paused, since later results may speak for it."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._history = outlook, outlook.history
        spec = outlook.history.spec
        self._stopping = spec.stopping.method == "auto"
        self._pausing = spec.trial.resumable and self._stopping and spec.replicates == 1
        self._seen: dict[int, int] = {}

    def unjudged(self) -> Resume | None:
        """A paused trial of which the model can say nothing. Only more epochs will tell."""
        return next((Resume(trial.number) for trial in self._history.paused), None)

    def urgent(self) -> Move | None:
        """A move that needs no look at new configurations."""
        history, outlook = self._history, self._outlook
        if not (paused := history.paused):
            return None
        if not self._stopping:
            return self.unjudged()
        for trial in paused:
            if trial.epochs not in trial.curve:  # Its script reports too seldom to be judged here.
                return Resume(trial.number)
            if outlook.ledger.broken(trial):
                return self._drop(trial)
        if len(paused) > _KEPT:
            merits = outlook.merits(paused, launch=True)
            return self._drop(paused[np.where([t is history.best for t in paused], np.inf, merits).argmin()])
        # A trial that has only just paused is held to the last hurdle, as if it were still running.
        fresh = [trial for trial in paused if self._seen.get(trial.number) != trial.epochs]
        self._seen = {trial.number: trial.epochs for trial in paused}
        if not fresh or outlook.hurdle is None:
            return None
        return self._best(fresh, outlook.merits(fresh, launch=True), last_call=False)

    def instead_of(self, move: Move) -> Move:
        """What to do, now that the best new configuration is known."""
        history, outlook = self._history, self._outlook
        if paused := history.paused:
            merits = outlook.merits(paused, launch=True)
            if resume := self._best(paused, merits, last_call=outlook.competing):
                return resume
            if not isinstance(move, Start) or history.count >= (history.spec.budget.trials or math.inf):
                return self._drop(paused[merits.argmin()])
        return replace(move, until=self._until(0)) if isinstance(move, Start) else move

    def _best(self, paused: list[TrialRecord], merits: Array, *, last_call: bool) -> Resume | None:
        outlook = self._outlook
        horizon, room = outlook.ledger.rungs[-1], outlook.purse.room()
        # The end of the budget goes to trials that it can still bring close to their last epoch.
        within_reach = np.array([horizon - trial.epochs <= room + horizon / 5 for trial in paused])
        row = np.where(within_reach, merits, -1).argmax()
        last_call = last_call and room < horizon
        if not within_reach[row] or not (merits[row] >= 1 or last_call):
            return None
        return Resume(paused[row].number, None if merits[row] > _SURE else self._until(paused[row].epochs))

    def _until(self, done: int) -> int | None:
        """The next rung that is worth another launch. On the way there, a trial can still be stopped."""
        rungs, start_cost = self._outlook.ledger.rungs, self._outlook.purse.start_cost
        ahead = rungs[rungs > done + 4 * start_cost]
        return int(ahead[0]) if self._pausing and len(ahead) else None

    def _drop(self, trial: TrialRecord) -> Drop:
        return Drop(trial.number, self._outlook.evidence(trial))
