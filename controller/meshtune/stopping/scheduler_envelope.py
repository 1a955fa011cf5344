"""Stops a trial that has levelled off, or that trails the best."""

from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord
from meshtune.stopping.envelope import EnvelopeRule
from meshtune.stopping.scheduler import SchedulerRule


class SchedulerEnvelopeRule:
    def __init__(self, history: History) -> None:
        self._scheduler, self._envelope = SchedulerRule(history), EnvelopeRule(history)

    def judge(self, trial: TrialRecord) -> str | None:
        return self._scheduler.judge(trial) or self._envelope.judge(trial)


build = SchedulerEnvelopeRule
