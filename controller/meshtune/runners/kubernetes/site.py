"""A namespace as the site of a study: what is checked before anything runs, the lock, and the runner."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from meshtune.runners.kubernetes.api import Api, Object, Refused, Unavailable
from meshtune.runners.kubernetes.diagnosis import Kind, refusal_wait
from meshtune.runners.kubernetes.lock import Lock
from meshtune.runners.kubernetes.manifests import Manifests
from meshtune.runners.kubernetes.names import Names
from meshtune.runners.kubernetes.runner import KubernetesRunner
from meshtune.spec.errors import BadInput
from meshtune.spec.events import Launch
from meshtune.spec.study import StudySpec

_JOBS = {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["create", "delete", "get", "list", "patch"]}
_PODS = {"apiGroups": [""], "resources": ["pods"], "verbs": ["delete", "get", "list", "watch"]}
_LOGS = {"apiGroups": [""], "resources": ["pods/log"], "verbs": ["get"]}
_CLAIMS = {
    "apiGroups": [""],
    "resources": ["persistentvolumeclaims"],
    "verbs": ["create", "delete", "get", "list"],
}
_TO_EXPLAIN_WAITS = [
    {"apiGroups": [""], "resources": ["pods"], "verbs": ["create"]},  # Only ever as a dry run.
    {"apiGroups": [""], "resources": ["events"], "verbs": ["list"]},
]
RULES = [_JOBS, _PODS, _LOGS, _CLAIMS, *_TO_EXPLAIN_WAITS]
"""The rules of a Role for a controller."""

_THIS_MACHINE = re.compile(r"localhost|127(\.\d+){3}|0\.0\.0\.0|::1?")

log = logging.getLogger("meshtune")


def check_spec(spec: StudySpec) -> None:
    """Raise BadInput if the study lacks what any cluster would need."""
    if not spec.trial.command:
        raise BadInput("spec.trial.command: missing; add the command that trains one configuration")
    if not spec.trial.image:
        raise BadInput("spec.trial.image: missing; on Kubernetes, name the image that holds the command")


def for_pods(env: Mapping[str, str]) -> dict[str, str]:
    """Pods are told only of an MLflow server that they can reach, and never of its credentials."""
    address = urlsplit(env["MLFLOW_TRACKING_URI"])
    if address.scheme not in ("http", "https") or _THIS_MACHINE.fullmatch(address.hostname or ""):
        return {}
    return {**env, "MLFLOW_TRACKING_URI": address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()}


class Cluster:
    def __init__(self, spec: StudySpec, name: str, api: Api, owner: Object | None = None) -> None:
        """`owner` is an owner reference for the trials' Jobs and claims."""
        self.namespace = api.namespace
        self._spec = spec
        self._name = name
        self._api = api
        self._owner = owner
        self._lock = Lock(api, name)

    def check(self) -> None:
        """Raise BadInput if the study cannot run here. Nothing is created."""
        check_spec(self._spec)
        resumable = self._spec.trial.resumable
        manifests = Manifests(self._spec, Names(self._name, "check"), {}, self._owner)
        launch = Launch(0, 1, dict.fromkeys(self._spec.space, "x"), resumable=resumable)
        with self._explained():
            self._check_rights([_JOBS, _PODS, _LOGS, *([_CLAIMS] if resumable else [])])
            self._rehearse("jobs", manifests.job(launch))
            if resumable:
                self._rehearse("persistentvolumeclaims", manifests.claim(0))

    @contextmanager
    def lock(self) -> Iterator[Callable[[], None]]:
        with ExitStack() as stack:
            with self._explained():
                stack.enter_context(self._lock)
            yield self._lock.confirm

    def runner(self, study_id: str, env: Mapping[str, str]) -> KubernetesRunner:
        manifests = Manifests(self._spec, Names(self._name, study_id), for_pods(env), self._owner)
        runner = KubernetesRunner(self._api, self._lock, manifests)
        if not runner.shares_run:
            log.warning(
                "pods cannot reach this MLflow store, so trials must print their metrics or use the trial "
                "object; to let them log to it, set MLFLOW_TRACKING_URI under trial.env"
            )
        return runner

    def _check_rights(self, rules: list[dict[str, list[str]]]) -> None:
        missing = [
            f"{verb} {rule['resources'][0]}"
            for rule in rules
            for verb in rule["verbs"]
            if not self._may(verb, rule["apiGroups"][0], rule["resources"][0])
        ]
        if missing:
            raise BadInput(
                f"this account may not {', '.join(missing)} in the namespace {self.namespace!r}; "
                "bind it to a Role that allows that, or use another --namespace"
            )

    def _may(self, verb: str, group: str, resource: str) -> bool:
        resource, _, subresource = resource.partition("/")
        asked = {"verb": verb, "group": group, "resource": resource, "subresource": subresource}
        review = {"spec": {"resourceAttributes": asked | {"namespace": self.namespace}}}
        answer = self._api.create("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review)
        return bool(answer["status"]["allowed"])

    def _rehearse(self, kind: str, manifest: Object) -> None:
        try:
            self._api.create(kind, manifest, dryRun="All", fieldValidation="Strict")
        except Refused as refusal:
            if refusal.status in (400, 422):
                raise BadInput(f"spec.trial: Kubernetes finds it invalid: {refusal}") from None
            if refusal_wait(str(refusal)).kind is not Kind.ROOM:
                raise

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as error:
            raise Unanswered(
                f"cannot use the cluster; check --context and its credentials: {error}"
            ) from None
        except Refused as refusal:
            raise BadInput(f"the cluster refuses the study: {refusal}") from None


class Unanswered(BadInput):
    """The API server did not answer at start-up."""
