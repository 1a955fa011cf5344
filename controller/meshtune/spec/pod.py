"""What a study file may say about a trial's pod."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import AfterValidator

from meshtune.spec.base import Argument, Model, Name, Value

CONTAINER = "trial"
"""The name of the training container."""

_OURS = {
    "restartPolicy": "set trial.retries instead",
    "activeDeadlineSeconds": "set trial.timeout instead",
    "terminationGracePeriodSeconds": "set trial.gracePeriod instead",
}


class Checkpoints(Model):
    """The volume that each resumable trial keeps its checkpoint on."""

    size: Argument = "5Gi"
    storage_class: Name | None = None
    """By default, the cluster's."""


def _check_template(template: dict[str, Any]) -> dict[str, Any]:
    _only(template, "", "metadata", "spec")
    _only(_mapping(template, "metadata"), "metadata.", "labels", "annotations")
    _mapping(_mapping(template, "metadata"), "labels")
    pod = _mapping(template, "spec")
    _mapping(pod, "securityContext")
    for field in _OURS.keys() & pod.keys():
        raise ValueError(f"spec.{field} is meshtune's to set; {_OURS[field]}")
    sources = (
        s for volume in _objects(pod, "volumes") for s in _objects(_mapping(volume, "projected"), "sources")
    )
    if pod.get("automountServiceAccountToken", False) is not False or any(
        "serviceAccountToken" in source for source in sources
    ):
        raise ValueError(
            "a trial gets no API token; remove automountServiceAccountToken and projected tokens"
        )
    for container in (*_objects(pod, "containers"), *_objects(pod, "initContainers")):
        _check_container(container)
    return template


def _check_container(container: dict[str, Any]) -> None:
    _mapping(container, "securityContext")
    for field in ("env", "envFrom", "volumeMounts"):
        _objects(container, field)
    if container.get("name") != CONTAINER:
        if not {"name", "image"} <= container.keys():
            raise ValueError(f"name a container {CONTAINER!r} to add to the trial's, or give it an image")
    elif taken := sorted(container.keys() & {"image", "command", "args"}):
        raise ValueError(
            f"the container {CONTAINER!r} cannot set {taken[0]}; use trial.image and trial.command"
        )


def _only(mapping: dict[str, Any], path: str, *allowed: str) -> None:
    for key in mapping.keys() - allowed:
        raise ValueError(f"{path}{key} cannot be set; use {' and '.join(path + name for name in allowed)}")


def _mapping(parent: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(value := parent.get(key, {}), dict):
        raise ValueError(f"{key} must be a mapping")
    return value


def _objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    if not isinstance(items := parent.get(key, []), list) or not all(isinstance(i, dict) for i in items):
        raise ValueError(f"{key} must be a list of mappings")
    return items


PodTemplate = Annotated[dict[str, Value], AfterValidator(_check_template)]
