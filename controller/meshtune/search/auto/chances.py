"""Where trainings fail or break a constraint, as factors of the acquisition."""

from __future__ import annotations

import numpy as np

from meshtune.models.acquisition import Acquisition, holding
from meshtune.models.curves.outlook import Outlook
from meshtune.models.fit import Prior
from meshtune.search.bayes.evidence import Evidence, gather
from meshtune.search.bayes.search import chances
from meshtune.space import Array
from meshtune.spec.records import TrialRecord

_GROWTH = 1.25


class Chances:
    """That a trial neither fails nor breaks a constraint. Fitted again after each one that did."""

    def __init__(self, outlook: Outlook, prior: Prior) -> None:
        self._features, self._history, self._prior = outlook.features, outlook.history, prior
        self._ledger = outlook.ledger
        self._points: dict[TrialRecord, Array] = {}
        self._read = self._fitted = 0
        self._factors: list[Acquisition] = []

    def factors(self) -> list[Acquisition]:
        results = self._history.results
        news = any(not result.feasible for result in results[self._read :])
        self._read, count = len(results), self._history.count
        if news or (self._factors and count > _GROWTH * self._fitted):
            evidence = self._with_paused(gather(self._features, self._history, self._points)).thinned()
            factors, _ = chances(self._prior, evidence, evidence.x[:0])
            self._factors, self._fitted = [holding(factor, [0]) for factor in factors], count
        return self._factors

    def _with_paused(self, results: Evidence) -> Evidence:
        """Failures end at once while good trials wait, so results alone would show too many of them."""
        history, ledger = self._history, self._ledger
        paused = history.paused
        numbers, count = [trial.number for trial in paused], len(paused)
        excess = np.reshape([history.excess(trial) for trial in paused], (count, results.excess.shape[1]))
        waiting = Evidence(
            results=np.full(count, None),
            points=ledger.points[numbers],
            x=np.column_stack([ledger.x[numbers], np.zeros(count)]),
            losses=np.array([history.loss(trial) for trial in paused]),
            excess=excess,
            feasible=np.all(excess <= 0, axis=1),
            failed=np.zeros(count, dtype=bool),
        )
        return Evidence(
            *map(np.concatenate, zip(vars(results).values(), vars(waiting).values(), strict=True))
        )
