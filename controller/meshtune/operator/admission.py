"""What a schema cannot catch, in a study that a controller pod is to run. No I/O."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from meshtune.runners.kubernetes.api import Object
from meshtune.runners.kubernetes.site import check_spec
from meshtune.spec.errors import BadInput
from meshtune.spec.load import validate
from meshtune.spec.study import StudyFile

MAX_NAME = 52
"""With "-controller", a study's name is a Job's, which must fit in a label."""
MAX_BYTES = 200 * 1024
"""The study reaches its controller in an annotation, and those may total 256 KiB."""
BOOLEANS_MEANT = "meshtune.dev/booleans-meant"
NO_CSV = "a controller pod has no file of yours to read; warm-start from a study in the same MLflow"

_NAME = re.compile(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*")


def admit(resource: Object, operator_namespace: str) -> StudyFile:
    """A Study from the API server as a study file. Raises BadInput if it must not run."""
    metadata = resource["metadata"]
    if metadata["namespace"] == operator_namespace:
        # A trial may mount any Secret and volume of its namespace.
        raise BadInput(f"{operator_namespace!r} is the operator's namespace; create the Study in another")
    file = {key: resource[key] for key in ("apiVersion", "kind", "spec")}
    study = validate(StudyFile, file | {"metadata": {"name": metadata["name"]}})
    if metadata.get("annotations", {}).get(BOOLEANS_MEANT) != "true":
        for place in _booleans_among_text(resource["spec"]):
            raise BadInput(
                f"{place} has a boolean where text is likely: kubectl reads an unquoted yes, no, on, off, y "
                f'or n as one. Quote it, or if it is meant, annotate the Study with {BOOLEANS_MEANT}: "true"'
            )
    check(study)
    return study


def check(study: StudyFile) -> None:
    """Raise BadInput if the study can run from a terminal but not from a controller pod."""
    check_spec(study.spec)
    name = study.metadata.name
    if len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise BadInput(f"metadata.name: on a cluster, use at most {MAX_NAME} of a-z, 0-9 and -, as in my-net")
    # Were it read, its path could be that of the controller's token, and an error would quote it.
    if study.spec.warm_start and study.spec.warm_start.csv:
        raise BadInput(f"spec.warmStart.csv: {NO_CSV}")
    if len(as_text(study)) > MAX_BYTES:
        raise BadInput(f"the study is past a controller pod's limit of {MAX_BYTES // 1024} KiB; shorten it")


def as_text(study: StudyFile) -> str:
    """What the controller is given."""
    return json.dumps(study.dump() | {"metadata": {"name": study.metadata.name}}, separators=(",", ":"))


def _booleans_among_text(spec: Mapping[str, Any]) -> Iterator[str]:
    yield from _mixed_choices(spec.get("space", {}), "spec.space")
    trial = spec.get("trial", {})
    if any(isinstance(argument, bool) for argument in trial.get("command", ())):
        yield "spec.trial.command"
    yield from (f"spec.trial.env.{k}" for k, value in trial.get("env", {}).items() if isinstance(value, bool))


def _mixed_choices(space: Mapping[str, Any], path: str) -> Iterator[str]:
    for name, parameter in space.items():
        if {bool, str} <= {type(choice) for choice in parameter.get("choices", ())}:
            yield f"{path}.{name}.choices"
        yield from _mixed_choices(parameter.get("space", {}), f"{path}.{name}.space")
