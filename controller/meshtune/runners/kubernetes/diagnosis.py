"""What a Job and its pod say about a launch: why it waits, or how it ended. No I/O.

Only the training container counts, so a sidecar that never exits holds nothing up.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from meshtune.runners.kubernetes.api import Object, seconds
from meshtune.spec.pod import CONTAINER
from meshtune.spec.records import Cause

_NODE_IS_GONE = 60.0  # Seconds past the time at which a deleted pod should have been killed.
_BENIGN = {"ContainerCreating", "PodInitializing"}


class Kind(Enum):
    """What a launch waits for."""

    QUEUE = auto()
    """Admission by a queue such as Kueue's."""
    ROOM = auto()
    """A node, or quota."""
    SETUP = auto()
    """The usual steps of a start, such as pulling the image."""
    MISHAP = auto()
    """A step that failed and may yet succeed, such as attaching a volume."""
    FAULT = auto()
    """Something that is missing or wrong."""


@dataclass(frozen=True)
class Wait:
    kind: Kind
    why: str


@dataclass(frozen=True)
class Ending:
    status: int = 0
    cause: Cause | None = None
    reason: str | None = None


def state(pod: Object | None) -> Object:
    """The training container's state, under one of the keys waiting, running and terminated."""
    statuses = pod["status"].get("containerStatuses", []) if pod else []
    return next((status["state"] for status in statuses if status["name"] == CONTAINER), {})


def running_time(pod: Object | None, now: float) -> float | None:
    """For how long the training container has run, or None if it never started."""
    run = state(pod).get("running") or state(pod).get("terminated") or {}
    if not run.get("startedAt") or run.get("reason") == "StartError":
        return None
    return max(
        0.0, (seconds(run["finishedAt"]) if run.get("finishedAt") else now) - seconds(run["startedAt"])
    )


def pod_ending(pod: Object, now: float) -> Ending | None:
    """How the launch ended, once its training container runs no more."""
    status, ended = pod["status"], state(pod).get("terminated")
    deleted = pod["metadata"].get("deletionTimestamp")
    lost = deleted and ("running" not in state(pod) or now > seconds(deleted) + _NODE_IS_GONE)
    if not (ended or lost or status["phase"] == "Failed"):
        return None
    if disruption := condition(pod, "DisruptionTarget"):
        return preempted(_told(disruption))
    if deleted:
        return preempted("its pod was deleted")
    if reason := status.get("reason"):
        # An eviction that is no disruption is for the pod's own excess, such as of disk space.
        own = {"Evicted": Cause.CRASHED, "DeadlineExceeded": Cause.TIMEOUT}
        return Ending(0, own.get(reason, Cause.PREEMPTED), _told(status))
    return _container_ending(ended) if ended else Ending(0, Cause.NOT_STARTED, _failed_init(pod))


def job_ending(job: Object | None) -> Ending | None:
    """How a launch that has no pod ended, if none will come."""
    if job is None or "deletionTimestamp" in job["metadata"]:
        return preempted("its Job was deleted")
    if failure := condition(job, "FailureTarget") or condition(job, "Failed"):
        expired = failure.get("reason") == "DeadlineExceeded"
        return preempted("it had no controller for too long" if expired else "its pod was deleted")
    return preempted("its pod was deleted before it was read") if condition(job, "Complete") else None


def pod_wait(pod: Object) -> Wait:
    """Why a pod's training container has not started."""
    if pod["spec"].get("schedulingGates"):
        return Wait(Kind.QUEUE, "its pod is held by a scheduling gate")
    if unscheduled := condition(pod, "PodScheduled", "False"):
        return Wait(Kind.ROOM, _told(unscheduled))
    for kind in ("initContainerStatuses", "containerStatuses"):
        for status in pod["status"].get(kind, []):
            waiting = status["state"].get("waiting", {})
            if waiting.get("reason", "ContainerCreating") not in _BENIGN:
                return Wait(Kind.FAULT, _told(waiting))
    return Wait(Kind.SETUP, "its pod is being set up, or its image pulled")


def refusal_wait(message: str) -> Wait:
    """Why an object was not admitted. Lack of quota is a 403, like lack of rights."""
    return Wait(Kind.ROOM if "exceeded quota" in message else Kind.FAULT, message)


def preempted(reason: str) -> Ending:
    return Ending(0, Cause.PREEMPTED, reason)


def condition(thing: Object, kind: str, status: str = "True") -> Object | None:
    conditions = thing["status"].get("conditions", [])
    return next((c for c in conditions if (c["type"], c["status"]) == (kind, status)), None)


def _container_ending(ended: Object) -> Ending:
    status, reason = ended["exitCode"], ended.get("reason")
    if status and reason == "OOMKilled":
        return Ending(status, Cause.OUT_OF_MEMORY, "out of memory: the container was OOM-killed")
    if reason in ("StartError", "ContainerCannotRun"):
        return Ending(status, Cause.NOT_STARTED, _told(ended))
    return preempted(_told(ended)) if reason == "ContainerStatusUnknown" else Ending(status)


def _failed_init(pod: Object) -> str:
    for status in pod["status"].get("initContainerStatuses", []):
        if code := status["state"].get("terminated", {}).get("exitCode"):
            return f"the init container {status['name']} exited with status {code}"
    return "its pod failed before training began"


def _told(account: Object) -> str:
    return ": ".join(account[key] for key in ("reason", "message") if account.get(key))[:1_000]
