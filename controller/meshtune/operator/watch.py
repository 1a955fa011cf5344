"""The operator's loop. Watches only name the Studies that are due a pass."""

from __future__ import annotations

import copy
import json
import logging
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from meshtune.operator.objects import CONTROLLER, Installation
from meshtune.operator.reconcile import reconcile, settled
from meshtune.runners.kubernetes.api import Api, Object, Refused, Unavailable
from meshtune.spec.study import API_VERSION

Key = tuple[str, str]
"""A Study's namespace and name."""

_RESYNC = 300
_AGAIN = 5.0

log = logging.getLogger("meshtune")


class Agenda:
    """Which Studies are due a pass, and when. Each is on it once, however many events name it."""

    def __init__(self) -> None:
        self._due: dict[Key, float] = {}
        self._changed = threading.Condition()

    def add(self, key: Key, delay: float = 0) -> None:
        with self._changed:
            due = time.monotonic() + delay
            self._due[key] = min(due, self._due.get(key, due))
            self._changed.notify()

    def take(self) -> Key:
        with self._changed:
            while True:
                key = min(self._due, key=self._due.__getitem__, default=None)
                if key and self._due[key] <= time.monotonic():
                    del self._due[key]
                    return key
                self._changed.wait(self._due[key] - time.monotonic() if key else None)


def operate(api: Api, installation: Installation) -> NoReturn:
    """Serve the Studies of all namespaces but the API's own."""
    agenda = Agenda()

    def on_study(study: Object) -> None:
        if not settled(study):
            agenda.add((study["metadata"]["namespace"], study["metadata"]["name"]))

    def on_job(job: Object) -> None:
        agenda.add((job["metadata"]["namespace"], job["metadata"]["labels"][CONTROLLER]))

    for watch in (
        (f"/apis/{API_VERSION}/studies", "", on_study),
        ("/apis/batch/v1/jobs", CONTROLLER, on_job),
    ):
        threading.Thread(target=_watch, args=(api, *watch), daemon=True).start()
    while True:
        namespace, name = key = agenda.take()
        there = copy.copy(api)
        there.namespace = namespace
        try:
            if not reconcile(there, name, installation, api.namespace):
                continue
        except (Refused, Unavailable) as error:
            log.warning("%s/%s will be tried again: %s", namespace, name, error)
        except Exception:  # One Study must not take the operator from all the others.
            log.exception("%s/%s will be tried again", namespace, name)
        agenda.add(key, _AGAIN)


def _watch(api: Api, path: str, selector: str, notice: Callable[[Object], None]) -> None:
    # Each watch opens with all that exists, so one that expires or breaks misses nothing that matters.
    query = {
        "watch": "true",
        "resourceVersion": "0",
        "labelSelector": selector,
        "timeoutSeconds": str(_RESYNC),
    }
    while True:
        try:
            with api.stream(path, query, silence=_RESYNC + 30) as lines:
                for event in map(json.loads, lines):
                    if event["type"] != "ERROR":
                        notice(event["object"])
        except Exception as error:
            log.warning("watching %s failed, and will be tried again: %s", path, error)
        time.sleep(1)
