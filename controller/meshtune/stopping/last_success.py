"""Stops a trial that no longer beats its own best."""

from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord
from meshtune.spec.stopping import LastSuccess
from meshtune.stopping.curves import last_report, share_of_epochs


class LastSuccessRule:
    def __init__(self, history: History) -> None:
        settings = history.spec.stopping
        assert isinstance(settings, LastSuccess)
        self._objective = history.spec.objective
        self._patience = settings.patience or max(share_of_epochs(history, 1 / 8), 3)

    def judge(self, trial: TrialRecord) -> str | None:
        if not trial.curve:
            return None
        success = min(trial.curve, key=lambda epoch: self._objective.sign * trial.curve[epoch])
        waited = last_report(trial) - success
        # Where reports are far apart, one bad report is not yet a plateau.
        if waited < self._patience or sum(epoch > success for epoch in trial.curve) < min(self._patience, 2):
            return None
        best = f"{self._objective.metric} {trial.curve[success]:.6g}"
        return f"last-success: no new best in the {waited} epochs since {best} at epoch {success}"


build = LastSuccessRule
