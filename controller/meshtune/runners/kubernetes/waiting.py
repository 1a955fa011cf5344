"""Why a launch has not started, and for how long to put up with that."""

from __future__ import annotations

from meshtune.runners.kubernetes import diagnosis
from meshtune.runners.kubernetes.api import Api, Object, Refused, Unavailable, seconds
from meshtune.runners.kubernetes.diagnosis import Kind, Wait

FAULT_TIMEOUT = 180.0
_USUAL = 3.0  # Seconds that a healthy start may take, during which nothing more is asked.
_SLOW_SETUP = 20.0
_LONGEST_PASS = 30.0


class Patience:
    """Counts the time that a launch was seen to wait, so an outage does not count."""

    def __init__(self, timeout: float) -> None:
        self.waited = 0.0
        self._timeout = timeout
        self._charged = self._faulty = 0.0
        self._seen: float | None = None

    def exhausted(self, wait: Wait, now: float, *, others_run: bool) -> bool:
        step = 0.0 if self._seen is None else min(now - self._seen, _LONGEST_PASS)
        self._seen, self.waited = now, self.waited + step
        # Where other trials of the study run, there is room for one, and its turn will come.
        in_line = wait.kind is Kind.QUEUE or (wait.kind is Kind.ROOM and others_run)
        self._charged = 0.0 if in_line else self._charged + step
        self._faulty = self._faulty + step if wait.kind is Kind.FAULT else 0.0
        return self._charged > self._timeout or self._faulty > FAULT_TIMEOUT

    def remarkable(self, wait: Wait) -> bool:
        """Whether to tell the user. Every start waits a little."""
        return self.waited > (_SLOW_SETUP if wait.kind is Kind.SETUP else _USUAL)


def explain(api: Api, thing: Object) -> Wait:
    """Why a Job has no pod, or why a pod has not started."""
    is_job = "template" in thing["spec"]
    if thing["spec"].get("suspend"):
        return Wait(Kind.QUEUE, "its Job is suspended until a queue admits it")
    wait = Wait(Kind.SETUP, "its Job has no pod yet") if is_job else diagnosis.pod_wait(thing)
    if wait.kind is not Kind.SETUP or api.now() - seconds(thing["metadata"]["creationTimestamp"]) < _USUAL:
        return wait
    return (_admission(api, thing) if is_job else _warning(api, thing)) or wait


def _admission(api: Api, job: Object) -> Wait | None:
    """Ask for the Job's pod as a dry run. An Event would tell too, but `pipeline-runner` may not read it."""
    template = job["spec"]["template"]
    pod = template | {"metadata": template["metadata"] | {"name": job["metadata"]["name"]}}
    try:
        api.create("pods", pod, dryRun="All")
    except Refused as refusal:
        if "cannot create resource" not in str(refusal):
            return diagnosis.refusal_wait(str(refusal))
    except Unavailable as error:  # An admission webhook is down.
        return Wait(Kind.MISHAP, str(error))
    return None


def _warning(api: Api, pod: Object) -> Wait | None:
    """Only an Event tells of a volume that cannot be mounted."""
    try:
        events = api.list("events", fieldSelector=f"involvedObject.uid={pod['metadata']['uid']},type=Warning")
    except Refused:
        return None
    events = [event for event in events if event["reason"] != "FailedScheduling"]
    return Wait(Kind.MISHAP, f"{events[-1]['reason']}: {events[-1]['message']}") if events else None
