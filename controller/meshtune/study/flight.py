"""One launch as the controller sees it: events go in, and decisions and records come out."""

from __future__ import annotations

from collections.abc import Iterable

from meshtune.spec.events import Exit, Launch, Reading, Source
from meshtune.spec.records import Cause, State, TrialRecord
from meshtune.study.engine import Engine
from meshtune.study.progress import BadReport, Progress, Step
from meshtune.tracking.base import Recorder

LOG_LINES = 20
_SAVE_EVERY = 5.0
_RECENT = 20


class Flight:
    def __init__(self, engine: Engine, recorder: Recorder, trial: TrialRecord) -> None:
        self.trial = trial
        self.launch: Launch | None = None
        """Set once it is with the runner."""
        self.note: str | None = None
        """Why it has not started."""
        self.started: float | None = None
        self.stopping = False
        self.shares_run = False
        """Whether its script can log to the trial's run."""
        self._engine = engine
        self.recorder = recorder
        self._progress = Progress(engine.spec, trial)
        self._launched = self._saved = self._counted = engine.history.elapsed
        self._heard = False
        self._unlogged: list[tuple[int, dict[str, float]]] = []
        for habit in ("own_run", "false_start"):  # What one trial shows of the script holds for the next.
            if any(other.reporting.get(habit) for other in engine.history.trials[-_RECENT:]):
                trial.reporting[habit] = True

    @property
    def wanted(self) -> bool:
        return self.trial.state is State.RUNNING

    @property
    def source(self) -> Source | None:
        return self.trial.reporting.get("source")

    @property
    def may_use_mlflow(self) -> bool:
        listening = self.wanted and self.shares_run and self.trial.run_id is not None
        return listening and (self.source in (None, Source.MLFLOW) or self._progress.tentative)

    def read(self, reading: Reading) -> None:
        if self.wanted:
            self._take(self._progress.read(reading))

    def check_time(self) -> None:
        """End the trial if it has run for too long, or if the study is over."""
        engine, timeout = self._engine, self._engine.spec.trial.timeout
        if not self.wanted:
            return
        if timeout and self.started is not None and engine.history.elapsed - self.started > timeout:
            self._count_time()
            engine.end(self.trial, Cause.TIMEOUT, f"ran past the timeout of {timeout:g} s")
        elif reason := engine.limits.reached():
            self._count_time()
            engine.finish(self.trial, State.STOPPED, reason)

    def end(self, event: Exit, retries: int = 0) -> None:
        trial, engine = self.trial, self._engine
        self._count_time()
        if self.wanted and self._refused_its_run(event):
            trial.reporting["own_run"] = True
            engine.end(trial, Cause.PREEMPTED, "the script starts an MLflow run of its own")
        if self.wanted and not event.cause:
            self._take(self._progress.flush(), closing=True)
        if self.wanted:
            seen = sorted(event.seen | trial.latest.keys())
            hint = f"; seen instead: {', '.join(seen)}" if seen else "; no metric was seen"
            engine.end(trial, event.cause, event.reason if event.cause else hint, retries)
        if not trial.requeued:
            self._log()
        if trial.state is State.FAILED:
            trial.log = "\n".join(event.log.splitlines()[-LOG_LINES:])[-4_000:]
        engine.changed[trial.number] = trial  # Even a stopped trial's script may have ended its run.
        if event.log:
            self.recorder.attach(f"launch-{trial.launches}.log", event.log, trial)

    def _refused_its_run(self, event: Exit) -> bool:
        """After `set_experiment` or `set_tracking_uri`, MLflow will not resume the run in MLFLOW_RUN_ID."""
        if event.cause is not Cause.CRASHED or not self.launch or self.launch.own_run:
            return False
        refusals = f"Cannot start run with ID {self.trial.run_id}", f"id={self.trial.run_id} not found"
        return any(refusal in event.log for refusal in refusals)

    def _take(self, steps: Iterable[Step], *, closing: bool = False) -> None:
        trial, engine = self.trial, self._engine
        try:
            for epoch, metrics in steps:
                if not self.wanted:
                    return
                self._unlogged.append((epoch or trial.epochs, metrics))
                if not self._progress.tentative:
                    self._log()
                if epoch is None:
                    engine.note(trial, metrics)
                else:
                    self._count_time(reported=True)
                    engine.report(trial, epoch, metrics, closing=closing or self._progress.provisional)
        except BadReport as fault:
            if self.wanted:
                engine.end(trial, Cause.BAD_REPORT, str(fault))
        # A resumable trial's record must keep up with its checkpoint.
        if engine.spec.trial.resumable or engine.history.elapsed - self._saved > _SAVE_EVERY:
            self._saved = engine.history.elapsed
            engine.changed[trial.number] = trial

    def _log(self) -> None:
        """Not while the run may yet hold the script's own curve: points of ours would pass for its."""
        if self.shares_run and self.source and "settled" not in self.trial.reporting:
            self.trial.reporting["settled"] = True
            self.recorder.save(self._engine.history, [self.trial])  # The next controller must know too.
        for epoch, metrics in self._unlogged if self.source != Source.MLFLOW else ():
            self.recorder.log(self.trial, epoch, metrics)
        self._unlogged.clear()

    def _count_time(self, *, reported: bool = False) -> None:
        now = self._engine.history.elapsed
        self.trial.seconds += now - max(self._counted, self.started or 0.0)
        self._counted = now
        if reported and not self._heard:
            self._heard, self.trial.startup = True, now - self._launched
