"""Stops a trial that trails the best trial's curve by too much at a milestone."""

from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord
from meshtune.spec.stopping import Enveloping
from meshtune.stopping.curves import best_by, just_passed, share_of_epochs, show

_MILESTONES = {0.025: 0.5, 0.05: 0.6, 0.125: 0.7, 0.25: 0.8, 0.5: 0.85, 0.625: 0.9, 0.75: 0.95}
"""The margin at each share of maxEpochs."""


class EnvelopeRule:
    def __init__(self, history: History) -> None:
        settings = history.spec.stopping
        assert isinstance(settings, Enveloping)
        self._history = history
        if settings.milestones:
            self._margins = {milestone.epoch: milestone.margin for milestone in settings.milestones}
        else:
            # A first epoch says little. Where short trainings merge milestones, the most lenient stands.
            shares = reversed(_MILESTONES.items())
            self._margins = {max(share_of_epochs(history, share), 2): margin for share, margin in shares}

    def judge(self, trial: TrialRecord) -> str | None:
        history = self._history
        milestone = just_passed(trial, self._margins)
        if milestone is None or (baseline := history.best) is None:
            return None
        own, standard = best_by(history, trial, trial.epochs), best_by(history, baseline, trial.epochs)
        margin = self._margins[milestone]
        # An accuracy under margin * baseline, or a loss over baseline / margin, whatever their signs.
        if own - standard <= (1 - margin) * max(abs(own), abs(standard)):
            return None
        return (
            f"envelope: {history.spec.objective.metric} {show(history, own)} by epoch {trial.epochs} is not "
            f"within a factor {margin:g} of trial {baseline.number}'s {show(history, standard)}"
        )


build = EnvelopeRule
