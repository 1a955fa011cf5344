"""Trials as Jobs. All requests are made on other threads, so the loop never waits for the API server."""

from __future__ import annotations

import json
import logging
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, Queue

from meshtune.runners.base import Handle, Runner
from meshtune.runners.kubernetes.api import Api, Refused, Unavailable
from meshtune.runners.kubernetes.lock import Lock
from meshtune.runners.kubernetes.manifests import Manifests
from meshtune.runners.kubernetes.supervisor import Shared, Supervisor
from meshtune.spec.errors import StudyFailed
from meshtune.spec.events import Event, Exit, Launch

WATCH_SECONDS = 60
_BATCH = 1_000
_CLOSING = 20.0
_CLAIMS = "persistentvolumeclaims"

log = logging.getLogger("meshtune")


class KubernetesRunner(Runner):
    replays = True

    def __init__(self, api: Api, lock: Lock, manifests: Manifests) -> None:
        self.shares_run = "MLFLOW_TRACKING_URI" in manifests.env.keys() | manifests.spec.trial.env.keys()
        self._api = api
        self._lock = lock
        self._names = manifests.names
        self._grace = manifests.spec.trial.grace_period
        # Not a SimpleQueue, whose `get` blocks for ever if a signal handler outlasts its timeout.
        self._events: Queue[Event | Exception] = Queue()
        self._shared = Shared(api, lock, manifests, self._events.put, self._any_running, threading.Event())
        self._supervisors: dict[str, Supervisor] = {}
        self._current: dict[int, Supervisor] = {}
        """Of each trial, the launch whose `Exit` is yet to be delivered."""
        self._claims: set[str] = set()
        self._chores = ThreadPoolExecutor(1)
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def trouble(self) -> str | None:
        if not self._lock.steady:
            return "Kubernetes is not answering: running trials go on, and new ones wait"
        return None

    def start(self, launch: Launch) -> None:
        supervisor = Supervisor(self._shared, launch if self.shares_run else replace(launch, run_id=None))
        self._supervisors = {name: s for name, s in self._supervisors.items() if s.thread.is_alive()}
        self._supervisors[supervisor.name] = self._current[launch.number] = supervisor
        if launch.resumable:
            self._claims.add(self._names.claim(launch.number))
        supervisor.thread.start()

    def stop(self, launch: Launch) -> None:
        if supervisor := self._supervisors.get(self._names.job(launch)):
            supervisor.stop()

    def poll(self, timeout: float, handle: Handle) -> None:
        self._lock.check()
        with suppress(Empty):
            for count in range(_BATCH):
                event = self._events.get(timeout=0 if count else timeout)
                if isinstance(event, Refused):
                    raise StudyFailed(f"Kubernetes refused a request: {event}")
                if isinstance(event, Exception):
                    raise event
                if isinstance(event, Exit):
                    del self._current[event.number]
                handle(event)

    def release(self, launch: Launch) -> None:
        self._supervisors[self._names.job(launch)].release()

    def discard(self, number: int) -> None:
        self._chore(partial(self._discard, self._names.claim(number)))

    def sweep(self, keep: Collection[Launch]) -> None:
        self._chore(partial(self._sweep, {self._names.job(launch) for launch in keep}))

    def close(self, *, detach: bool = False) -> None:
        # A launch that has ended, and whose result may not be stored, stays for the next controller.
        doomed = [] if detach or self._lock.lost else list(self._current.values())
        for supervisor in doomed:
            supervisor.release()
        for supervisor in self._supervisors.values():
            supervisor.leave()
        timer = threading.Timer(_CLOSING, self._shared.closed.set)
        timer.start()
        deadline = time.monotonic() + _CLOSING
        try:
            for supervisor in self._supervisors.values():
                supervisor.thread.join(max(0, deadline - time.monotonic()))
            self._chores.shutdown()
            if not (detach or self._lock.lost):
                self._await_pods(deadline + self._grace)
        finally:
            timer.cancel()
            self._shared.closed.set()

    def _any_running(self) -> bool:
        return any(supervisor.running for supervisor in list(self._supervisors.values()))

    def _chore(self, request: Callable[[], None]) -> None:
        def work() -> None:
            try:
                self._shared.ask(request)
            except Exception as error:
                self._events.put(error)

        if not self._shared.closed.is_set():
            self._chores.submit(work)

    def _sweep(self, keep: set[str]) -> None:
        if self._shared.manifests.spec.trial.resumable:
            claims = self._api.list(_CLAIMS, labelSelector=self._names.trials)
            self._claims.update(claim["metadata"]["name"] for claim in claims)
        for job in self._api.list("jobs", labelSelector=self._names.trials):
            if (name := job["metadata"]["name"]) not in keep and name not in self._supervisors:
                self._api.delete(f"jobs/{name}")

    def _discard(self, claim: str) -> None:
        if claim in self._claims:
            self._api.delete(f"{_CLAIMS}/{claim}")
            self._claims.discard(claim)

    def _await_pods(self, deadline: float) -> None:
        """Return when the GPUs are free, and not merely when they have been asked for."""
        query = {
            "labelSelector": self._names.trials,
            "fieldSelector": "status.phase!=Succeeded,status.phase!=Failed",
        }
        with suppress(Refused, Unavailable):
            while time.monotonic() < deadline:
                if not self._api.list("pods", **query):
                    return
                time.sleep(0.2)
        log.warning("some pods may not have ended yet; they will by themselves, within trial.orphanTimeout")

    def _watch(self) -> None:
        """Have a pod's changes wake its supervisor. No state is kept, so an expired watch loses nothing."""
        query = {"labelSelector": self._names.trials, "watch": "true", "resourceVersion": "0"}
        query["timeoutSeconds"] = str(WATCH_SECONDS)
        while not self._shared.closed.is_set():
            with (
                suppress(Refused, Unavailable),
                self._api.stream("pods", query, WATCH_SECONDS + 10) as response,
            ):
                self._wake_all()  # A pod that was deleted between two watches is in neither.
                for line in response:
                    labels = json.loads(line)["object"].get("metadata", {}).get("labels", {})
                    if supervisor := self._supervisors.get(labels.get("batch.kubernetes.io/job-name")):
                        supervisor.wake()
            self._shared.closed.wait(0.5)

    def _wake_all(self) -> None:
        for supervisor in list(self._supervisors.values()):
            supervisor.wake()
