"""Stops a trial when a model of the learning curves finds its epochs better spent elsewhere."""

from __future__ import annotations

import numpy as np

from meshtune.models.curves.outlook import Outlook
from meshtune.models.gp import one_thread
from meshtune.spec.records import TrialRecord


class AutoStopper:
    """Judges a trial as it passes a rung of the model. Other reports cost next to nothing."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._rungs = outlook.ledger.rungs

    def judge(self, trial: TrialRecord) -> str | None:
        outlook, epochs = self._outlook, reversed(trial.curve)
        now, before = next(epochs, 0), next(epochs, 0)
        if not any(before < rung <= now for rung in self._rungs[:-1].tolist()):
            return None
        with one_thread():
            if not outlook.refresh(but=trial) or not self._outrun(trial):
                return None
            if outlook.competing and outlook.purse.room(without=trial) < self._rungs[-1]:
                return None  # No trial that took its place could finish.
            return outlook.evidence(trial) if outlook.merits([trial])[0] < 1 else None

    def _outrun(self, trial: TrialRecord) -> bool:
        """Whether another trial has come as far. Without one, nothing says that this one is behind."""
        reached = ~np.isnan(self._outlook.ledger.losses)
        return bool(reached[:, reached[trial.number].sum() - 1].sum() > 1)


build = AutoStopper
