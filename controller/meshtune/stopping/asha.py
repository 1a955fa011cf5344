"""Asynchronous successive halving, in the form that stops trials rather than pausing them."""

import math
from bisect import bisect_left

from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord
from meshtune.spec.stopping import Asha
from meshtune.stopping.curves import Rivals, best_by, just_passed, show


class AshaRule:
    def __init__(self, history: History) -> None:
        settings = history.spec.stopping
        assert isinstance(settings, Asha)
        self._history = history
        self._rivals = Rivals(history)
        self._reduction = settings.reduction
        full = history.spec.trial.max_epochs or 1
        first = settings.min_epochs or max(full / settings.reduction**3, 1)
        count = math.ceil(math.log(full / first, settings.reduction))
        self._rungs = {round(first * settings.reduction**k) for k in range(count)} - {full}

    def judge(self, trial: TrialRecord) -> str | None:
        if (rung := just_passed(trial, self._rungs)) is None:
            return None
        history = self._history
        own, rivals = best_by(history, trial, trial.epochs), self._rivals.at(trial.epochs, trial)
        ahead, places = bisect_left(rivals, own), math.ceil((len(rivals) + 1) / self._reduction)
        # Until a rung has seen enough trials to pick one from, all pass.
        if ahead < places or len(rivals) + 1 < self._reduction:
            return None
        return (
            f"asha: {history.spec.objective.metric} {show(history, own)} ranks {ahead + 1} "
            f"of {len(rivals) + 1} at the rung of epoch {rung}, "
            f"where going on takes {show(history, rivals[places - 1])}"
        )


build = AshaRule
