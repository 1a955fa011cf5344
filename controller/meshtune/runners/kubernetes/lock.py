"""One controller a study: a lease, kept on a suspended Job because `pipeline-runner` may not write a Lease.

The holder renews it every two seconds, and may act only while its last renewal is recent. Another takes it
once that time has surely passed, or at once if the holder was a process on the same machine and has died.
"""

from __future__ import annotations

import logging
import socket
import tempfile
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from meshtune.runners.kubernetes.api import Api, Object, Refused, Unavailable
from meshtune.runners.kubernetes.manifests import RESTRICTED_CONTAINER, RESTRICTED_POD
from meshtune.runners.kubernetes.names import STUDY, label
from meshtune.spec.errors import BadInput, StudyFailed

_HOLDER, _HOST, _RENEWED = "meshtune.dev/holder", "meshtune.dev/host", "meshtune.dev/renewed"
_RENEW_EVERY = 2.0
_GOOD_FOR = 8.0
_FREE_AFTER = 12.0  # The difference covers a write that is under way, and the server's clock's resolution.
_CATCH_UP = 20.0

log = logging.getLogger("meshtune")


class Busy(BadInput):
    """Another controller holds the study."""


class Lock:
    def __init__(self, api: Api, study: str) -> None:
        self._api = api
        self._study = study
        self._name = f"{label(study)}-lock"
        self._path = f"jobs/{self._name}"
        self._token = uuid.uuid4().hex
        self._alive = FileLock(_sign_of_life(self._token), thread_local=False)
        self._good_until = self._shaky_until = 0.0
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep, daemon=True)
        self.lost = False

    def __enter__(self) -> Self:
        self._alive.acquire()
        try:
            self._acquire()
        except BaseException:
            self._die()
            raise
        self._keeper.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._released.set()
        self._keeper.join()
        self._good_until = 0.0
        with suppress(Refused, Unavailable):  # Then it is not ours, or will expire.
            if job := self._renew():
                self._api.delete(self._path, preconditions={"uid": job["metadata"]["uid"]})
        self._die()

    def check(self) -> None:
        """Raise StudyFailed if the study is no longer this controller's."""
        if self.lost:
            raise StudyFailed(
                f"this controller lost the study {self._study!r}: another took it over, or the Job "
                f"{self._name} was deleted"
            )

    @property
    def held(self) -> bool:
        """Whether no other controller can have the study now. During an outage, one might."""
        return not self.lost and time.monotonic() < self._good_until

    @property
    def steady(self) -> bool:
        """Whether renewals have gone through for a while, which shows that the API server answers."""
        return self.held and time.monotonic() >= self._shaky_until

    def confirm(self) -> None:
        """Return once the lock is known to be held."""
        while not self.held:
            self.check()
            if self._released.wait(0.1):
                raise StudyFailed("the lock was given up while Kubernetes was not answering")

    def _acquire(self) -> None:
        first = None
        while True:
            asked, job = time.monotonic(), self._api.get(self._path)
            marks = job["metadata"].get("annotations", {}) if job else {}
            if job and not (_has_died(marks.get(_HOLDER, "")) or self._expired(marks)):
                if (first := first or marks) != marks:
                    raise Busy(
                        f"another controller, on {marks[_HOST]}, is running the study {self._study!r}; "
                        "wait for it, or end it"
                    )
                time.sleep(0.5)
            elif self._take(job):
                self._good_until = asked + _GOOD_FOR
                return

    def _expired(self, marks: Object) -> bool:
        return self._api.now() > float(marks.get(_RENEWED, 0)) + _FREE_AFTER

    def _take(self, job: Object | None) -> bool:
        marks = {_HOLDER: self._token, _HOST: socket.gethostname(), _RENEWED: str(self._api.now())}
        if job and STUDY not in job["metadata"].get("labels", {}):
            raise BadInput(f"the Job {self._name} is not meshtune's; delete it, or rename the study")
        try:
            if job is None:
                return bool(self._api.create("jobs", self._manifest(marks)))
            changes = {"annotations": marks, "resourceVersion": job["metadata"]["resourceVersion"]}
            patch = [{"op": "add", "path": f"/metadata/{k}", "value": v} for k, v in changes.items()]
            return bool(self._api.patch(self._path, patch))
        except Refused as refusal:
            if refusal.status == 409:  # Another was quicker.
                return False
            raise

    def _keep(self) -> None:
        while not self.lost and not self._released.wait(_RENEW_EVERY):
            asked = time.monotonic()
            try:
                self.lost = self._renew() is None
                self._good_until = asked + _GOOD_FOR
            except (Refused, Unavailable) as error:
                if time.monotonic() >= self._shaky_until:
                    log.warning("the study's lock was not renewed, and will be tried again: %.300s", error)
                self._shaky_until = time.monotonic() + _CATCH_UP

    def _renew(self) -> Object | None:
        holder, renewed = (f"/metadata/annotations/{key.replace('/', '~1')}" for key in (_HOLDER, _RENEWED))
        patch = [
            {"op": "test", "path": holder, "value": self._token},
            {"op": "add", "path": renewed, "value": str(self._api.now())},
        ]
        try:
            return self._api.patch(self._path, patch)
        except Refused as refusal:
            if refusal.status == 422:  # The test failed.
                return None
            raise

    def _die(self) -> None:
        self._alive.release()
        _sign_of_life(self._token).unlink(missing_ok=True)

    def _manifest(self, marks: Object) -> Object:
        container = {"name": "lock", "image": "never-run", "securityContext": RESTRICTED_CONTAINER}
        pod = {"restartPolicy": "Never", "securityContext": RESTRICTED_POD, "containers": [container]}
        return {
            "apiVersion": "batch/v1",
            "kind": "Job",
            # It has no owner: collected with one, it would be lost before its holder had recorded the end.
            "metadata": {"name": self._name, "labels": {STUDY: label(self._study)}, "annotations": marks},
            # With no parallelism, it has no pod even if a queue resumes it.
            "spec": {"suspend": True, "parallelism": 0, "template": {"spec": pod}},
        }


def _sign_of_life(token: str) -> Path:
    """A file that its controller keeps locked for as long as it lives."""
    return Path(tempfile.gettempdir(), f"meshtune-{uuid.uuid5(uuid.NAMESPACE_OID, token).hex}.lock")


def _has_died(token: str) -> bool:
    if not (file := _sign_of_life(token)).exists():
        return False
    try:
        with FileLock(file, timeout=0):
            file.unlink(missing_ok=True)
    except (Timeout, PermissionError):
        return False
    return True
