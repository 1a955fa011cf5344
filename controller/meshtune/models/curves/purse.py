"""What epochs cost, and how much is left to pay for them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from meshtune.models.curves.ledger import Ledger
from meshtune.space import Array
from meshtune.spec.records import TrialRecord

_RECENT = 200
_RIDGE = 0.1
_TRIALS_PER_TRAINING = 4


class Purse:
    """The budget as it stands. Costs are in the epochs of a typical trial.

    Measured times count only under a time budget. Any other study then depends on its seed alone.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._history = ledger, ledger.history
        history, budget, horizon = ledger.history, ledger.history.spec.budget, int(ledger.rungs[-1])
        self.start_cost = 0.0
        self.timed = False
        """Whether time will run out before the epochs do."""
        self._epochs = self._left = (budget.epochs or math.inf) - history.spent
        self._epochs_each = math.inf
        if budget.time and len(rows := np.flatnonzero(~np.isnan(ledger.pace))[-_RECENT:]):
            pace = self._fit_pace(ledger.x[rows], np.log(ledger.pace[rows]))
            startups = [history.trials[row].startup or 0.0 for row in rows]
            self._epochs_each = (budget.time - history.elapsed) / pace
            if self._epochs_each * history.spec.parallelism < self._left:
                self.timed, self._left = True, self._epochs_each * history.spec.parallelism
                self.start_cost = max(float(np.median(startups - ledger.pace[rows])) / pace, 0.0)
        size = math.prod(axis.levels for axis in ledger.features.space.axes) or math.inf
        self._trials = min(budget.trials or math.inf, size) - history.count
        self.trainings = min(self._left / horizon, self._trials / _TRIALS_PER_TRAINING)
        """How many full ones the rest of the budget is worth."""
        uses = (history.spent, budget.epochs), (history.count, budget.trials), (history.elapsed, budget.time)
        self.share = 1 - max(used / limit for used, limit in uses if limit)
        """Of the budget that is left."""

    @property
    def scarce(self) -> bool:
        """Whether an epoch saved on one trial goes to another. If the trials run out first, it does not."""
        each = self._history.spent / max(self._history.count, 1) + self.start_cost
        return self._left < each * self._trials

    def room(self, without: TrialRecord | None = None) -> float:
        """The epochs that a launch could train now, once the running trials have had theirs."""
        others = (trial for trial in self._history.running if trial is not without)
        promised = sum((trial.last_epoch or 0) - trial.epochs for trial in others)
        return min(self._epochs - promised, self._epochs_each - self.start_cost)

    def pace(self, x: Array) -> Array:
        """The cost of an epoch of each configuration."""
        return np.exp((x - self._centre) @ self._slopes) if self.timed else np.ones(len(x))

    def costs(self, x: Array, done: Sequence[int], *, launch: bool) -> Array:
        """From the epochs that each configuration has done, to each rung: (q, R)."""
        epochs = np.maximum(self._ledger.rungs - np.array(done)[:, None], 1e-3)
        costs: Array = epochs * self.pace(x)[:, None] + launch * self.start_cost
        return costs

    def _fit_pace(self, x: Array, logs: Array) -> float:
        """Run time is about a product of powers of the parameters. Returns the typical pace."""
        self._centre = x.mean(axis=0)
        x = x - self._centre
        self._slopes = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T @ logs)
        return math.exp(logs.mean())
