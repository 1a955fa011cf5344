"""What the rules read from learning curves.

They compare each trial's best so far, as a loss, so that a spike or a gap in a curve decides nothing.
"""

from __future__ import annotations

import math
from bisect import insort
from collections.abc import Iterable
from itertools import islice

from meshtune.spec.history import History
from meshtune.spec.records import State, TrialRecord


def best_by(history: History, trial: TrialRecord, epoch: int) -> float:
    """The trial's lowest loss up to an epoch. Infinite if it had reported none."""
    sign = history.spec.objective.sign
    return min((sign * score for at, score in trial.curve.items() if at <= epoch), default=math.inf)


def last_report(trial: TrialRecord) -> int:
    """The last epoch at which the trial reported its objective, or 0."""
    return next(reversed(trial.curve), 0)


def just_passed(trial: TrialRecord, marks: Iterable[int]) -> int | None:
    """The highest of these epochs that the trial's last report is the first to reach."""
    last, before = [*islice(reversed(trial.curve), 2), 0, 0][:2]
    if last < trial.epochs:
        return None
    return max((mark for mark in marks if before < mark <= last), default=None)


def share_of_epochs(history: History, share: float) -> int:
    return math.ceil(share * (history.spec.trial.max_epochs or 0))


def show(history: History, loss: float) -> str:
    """A loss as the score that the user knows."""
    return f"{history.spec.objective.sign * loss:.6g}"


class Rivals:
    """The other full trainings. Those that failed or break a constraint set no standard."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._finished: dict[int, tuple[int, list[float]]] = {}
        """By epoch: how many finished trials have been read, and their losses in order."""

    def at(self, epoch: int, judged: TrialRecord) -> list[float]:
        """The best losses by an epoch of those that have come as far, lowest first."""
        read, losses = self._finished.get(epoch, (0, []))
        for loss in self._losses(self._history.finished[read:], epoch):
            insort(losses, loss)
        self._finished[epoch] = len(self._history.finished), losses
        others = (trial for trial in self._history.unfinished.values() if trial is not judged)
        return sorted(losses + self._losses(others, epoch))

    def _losses(self, trials: Iterable[TrialRecord], epoch: int) -> list[float]:
        losses = (
            best_by(self._history, trial, epoch)
            for trial in trials
            if last_report(trial) >= epoch and trial.state is not State.FAILED and not trial.fidelity
            if self._history.allowed(trial)
        )
        return [loss for loss in losses if loss < math.inf]
