"""Stops a trial whose best so far is worse than the median of the others' at the same epoch."""

from statistics import median

from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord
from meshtune.spec.stopping import Median
from meshtune.stopping.curves import Rivals, best_by, last_report, share_of_epochs, show


class MedianRule:
    def __init__(self, history: History) -> None:
        settings = history.spec.stopping
        assert isinstance(settings, Median)
        self._history = history
        self._rivals = Rivals(history)
        self._min_epochs = settings.min_epochs or max(share_of_epochs(history, 0.1), 2)
        self._min_trials = settings.min_trials

    def judge(self, trial: TrialRecord) -> str | None:
        history, epoch = self._history, last_report(trial)
        if epoch < self._min_epochs or len(rivals := self._rivals.at(epoch, trial)) < self._min_trials:
            return None
        own, middle = best_by(history, trial, epoch), median(rivals)
        if own <= middle:
            return None
        return (
            f"median: {history.spec.objective.metric} {show(history, own)} by epoch {epoch} is worse than "
            f"{show(history, middle)}, the median of {len(rivals)} other trials"
        )


build = MedianRule
