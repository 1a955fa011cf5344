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
            if not outlook.refresh(but=trial) or self._spared(trial):
                return None
            return outlook.evidence(trial) if outlook.merits([trial])[0] < 1 else None

    def _spared(self, trial: TrialRecord) -> bool:
        """No other trial has come as far, or none that took its place could finish."""
        outlook = self._outlook
        reached = ~np.isnan(outlook.ledger.losses)
        alone = reached[:, reached[trial.number].sum() - 1].sum() < 2
        last = outlook.competing and outlook.purse.room(without=trial) < self._rungs[-1]
        return bool(alone or last) and not outlook.ledger.broken(trial)


build = AutoStopper
