"""The interface that every stopping rule implements."""

from typing import Protocol

from meshtune.spec.records import TrialRecord


class Stopper(Protocol):
    """Built with a history, which it reads afresh at each call. It may cache, but stores nothing."""

    def judge(self, trial: TrialRecord) -> str | None:
        """The evidence for stopping a trial that has just reported, or None to let it go on.

        It is not asked at a launch's last epoch, nor about ranking surrogates.
        """


class Never:
    def judge(self, trial: TrialRecord) -> None:
        return None
