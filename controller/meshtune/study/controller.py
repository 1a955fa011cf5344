"""Running a study file at a site: what `meshtune run` does, whoever started it."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from meshtune.runners.base import Site
from meshtune.spec.study import StudyFile
from meshtune.study.loop import Loop, Observer, Status
from meshtune.study.session import open_session
from meshtune.study.warm_start import earlier_trials
from meshtune.tracking.store import Store


def run_study(
    file: StudyFile,
    site: Site,
    tracking_uri: str,
    *,
    observers: Sequence[Observer] = (),
    under: str | None = None,
    detach_on_sigterm: Callable[[], bool] = lambda: False,
) -> Status:
    """Run or continue the study, nested in the MLflow run `under` if there is one."""
    if file.spec.warm_start and file.spec.warm_start.csv:
        earlier_trials(file.spec, None)  # A bad file is refused before a store is created.
    with site.lock() as fence:
        store = Store(tracking_uri, create=True)
        name, namespace = file.metadata.name, site.namespace
        with open_session(store, file.spec, name, namespace, under=under, fence=fence) as session:
            runner = site.runner(session.study.id, session.env)
            loop = Loop(session.engine, runner, session.recorder, observers=observers)
            with _interruptible(loop, detach_on_sigterm):
                session.outcome = loop.run()
            return session.outcome


def explain_failure(status: Status) -> str:
    """Why the study failed, with the last failed trial's own account."""
    lines = [f"the study failed: {status.ending}"]
    if trial := next((trial for trial in reversed(status.history.trials) if trial.cause), None):
        lines.append(f"trial {trial.number} ({trial.cause}): {trial.reason}")
        lines += [f"  | {line}" for line in trial.log.splitlines()]
    return "\n".join(lines)


@contextmanager
def _interruptible(loop: Loop, detach_on_sigterm: Callable[[], bool]) -> Iterator[None]:
    """Have signals end the loop between two decisions, rather than in the middle of one."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def leave(number: int, frame: object) -> None:
        loop.interrupt(detach=number == signal.SIGTERM and detach_on_sigterm())

    caught = [signal.SIGINT, signal.SIGTERM]
    caught += [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]  # Under nohup.
    previous = {number: signal.signal(number, leave) for number in caught}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
