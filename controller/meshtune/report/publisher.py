"""Keeps the page up to date among the artifacts of the study's run."""

from __future__ import annotations

import logging
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.tracking.layout import REPORT

if TYPE_CHECKING:
    from meshtune.study.loop import Status
    from meshtune.tracking.base import Recorder

_EVERY = 30.0
_REST = 20  # Times as long as a refresh took, so that refreshes use under 5% of a core.
_TIMEOUT = 600

log = logging.getLogger("meshtune")


class Publisher:
    """An observer. A refresh runs in a process of its own, where it cannot hold the loop's GIL."""

    def __init__(self, name: str, *, clock: Callable[[], float] = time.monotonic) -> None:
        self._name = name
        self._clock = clock
        self._due = clock() + _EVERY
        self._shown: tuple[int, int, float] | None = None
        self._lock = threading.Lock()
        self._ended = False

    def __call__(self, status: Status) -> None:
        history = status.history
        if status.ending:
            self._conclude(status)
        elif self._clock() >= self._due:
            progress = len(history.trials), len(history.finished), history.spent
            if progress != self._shown:
                self._shown, self._due = progress, float("inf")
                trials = [trial if trial.finished else deepcopy(trial) for trial in history.trials]
                snapshot = self._name, history.spec.dump(), trials, history.elapsed
                threading.Thread(target=self._refresh, args=(status.recorder, snapshot), daemon=True).start()

    def _refresh(self, recorder: Recorder, snapshot: Any) -> None:
        started = self._clock()
        try:
            with tempfile.TemporaryFile() as file:
                pickle.dump(snapshot, file)  # Unlike `dumps`, it lets go of the GIL at each write.
                file.seek(0)
                # -P: a file in the user's folder must not pass for a library.
                command = [sys.executable, "-P", "-m", __name__]
                done = subprocess.run(command, stdin=file, capture_output=True, timeout=_TIMEOUT)
        except (OSError, subprocess.TimeoutExpired) as error:
            log.warning("%s was not refreshed: %s", REPORT, error)
        else:
            with self._lock:
                if done.returncode > 0 and not self._ended:
                    log.warning(
                        "%s was not refreshed: %s", REPORT, done.stderr[-300:].decode(errors="replace")
                    )
                elif done.returncode == 0 and not self._ended:
                    recorder.attach(REPORT, done.stdout.decode())
        self._due = self._clock() + max(_EVERY, _REST * (self._clock() - started))

    def _conclude(self, status: Status) -> None:
        with self._lock:
            self._ended = True  # A refresh that is still under way must not replace the last page.
        state = "paused" if status.interrupted else "failed" if status.failed else "complete"
        try:
            from meshtune.report.page import render

            status.recorder.attach(REPORT, render(self._name, status.history, state, status.ending or ""))
        except Exception as error:  # The study's result matters more than its picture.
            log.warning("%s was not written: %r", REPORT, error)


def _render_snapshot() -> None:
    os.nice(10)
    from meshtune.report.page import render

    trials: list[TrialRecord]
    name, settings, trials, elapsed = pickle.load(sys.stdin.buffer)
    history = History(StudySpec.model_validate(settings), trials)
    history.elapsed = elapsed
    sys.stdout.buffer.write(render(name, history, "running").encode())


if __name__ == "__main__":
    _render_snapshot()
