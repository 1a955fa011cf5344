"""The Study CustomResourceDefinition, made from the models that validate a study file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from meshtune.operator.admission import MAX_NAME, NO_CSV
from meshtune.operator.status import StudyStatus
from meshtune.operator.structural import ANYTHING, RULES, Schema, has, rule, structural
from meshtune.spec.parameters import MAX_DIMENSIONS, Blocks, Float, Int
from meshtune.spec.study import API_VERSION, StudySpec

GROUP, VERSION = API_VERSION.split("/")
PLURAL = "studies"

MAX_BLOCK_FIELDS = 50
"""The API server refuses rules whose cost it cannot bound, and a block's rules run for each field."""

_COLUMNS = [
    {"name": "Phase", "type": "string", "jsonPath": ".status.phase"},
    {"name": "Trials", "type": "integer", "jsonPath": ".status.trials"},
    {"name": "Running", "type": "integer", "jsonPath": ".status.running"},
    {"name": "Best", "type": "number", "jsonPath": ".status.best.score"},
    {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
    {"name": "Message", "type": "string", "jsonPath": ".status.message", "priority": 1},
]
_RANGE_RULES = [
    rule("!has(self.low) || !has(self.high) || self.low <= self.high", "is above high; swap them", "low"),
    rule(
        "!has(self.log) || !has(self.low) || !self.log || self.low > 0.0",
        "a log scale needs it above 0",
        "low",
    ),
]


def definition() -> dict[str, Any]:
    root = {
        "type": "object",
        "description": "A hyperparameter search.",
        "required": ["spec"],
        "properties": {
            "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": MAX_NAME}}},
            "spec": _spec(),
            "status": _status(),
        },
    }
    version = {
        "name": VERSION,
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "additionalPrinterColumns": _COLUMNS,
        "schema": {"openAPIV3Schema": root},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{PLURAL}.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced",
            "names": {"kind": "Study", "singular": "study", "plural": PLURAL},
            "versions": [version],
        },
    }


def _status() -> Schema:
    source = StudyStatus.model_json_schema()
    return structural(source, source["$defs"])


def _spec() -> Schema:
    source = StudySpec.model_json_schema()
    spec = structural(source, source["$defs"])
    fields = spec["properties"]

    # What a preset can supply is required only of a study that names none.
    spec["required"] = ["budget"]
    stated = [has(name, "self.objective") for name in fields["objective"].pop("required")]
    spec[RULES] = [
        _unless_preset(
            " && ".join([has("objective"), *stated]), "needs a metric and a direction", "objective"
        ),
        _unless_preset(has("space"), "is required", "space"),
        *_whole_parameters(),
        rule("has(self.trial) && has(self.trial.image)", "is required on a cluster", "trial.image"),
        rule("has(self.preset) || !has(self.without)", "removes parts of a preset; name one", "without"),
    ]

    fields["budget"]["anyOf"] = [{"required": [name]} for name in ("trials", "epochs", "time")]
    fields["warmStart"][RULES] = [
        rule("!has(self.csv)", NO_CSV, "csv"),
        rule("has(self.csv) || has(self.study)", "is required", "study"),
    ]
    fields["space"]["maxProperties"] = MAX_DIMENSIONS
    parameter = fields["space"]["additionalProperties"]
    parameter[RULES] += [
        *_RANGE_RULES,
        rule("!has(self.min) || !has(self.max) || self.min <= self.max", "is above max; swap them", "min"),
    ]
    block = parameter["properties"]["space"]
    block["maxProperties"] = MAX_BLOCK_FIELDS
    block["additionalProperties"][RULES] += _RANGE_RULES
    for each in (parameter, block["additionalProperties"]):  # One value may stand for a list of one.
        each["properties"]["when"]["additionalProperties"] = {ANYTHING: True, "nullable": True}
    return spec


def _whole_parameters() -> Iterator[Schema]:
    """CEL cannot see `choices` or `value`, which have no type, so the operator checks for those."""
    each = "self.space[name]"

    def for_all(condition: str, message: str) -> Schema:
        return _unless_preset(f"!has(self.space) || self.space.all(name, {condition})", message, "space")

    yield for_all(has("type", each), "each parameter needs a type")
    for model in (Float, Int, Blocks):
        source = model.model_json_schema()
        kind = source["properties"]["type"]["const"]
        needed = [name for name in source["required"] if name != "type"]
        stated = " && ".join(has(name, each) for name in needed)
        condition = f"!{has('type', each)} || {each}.type != '{kind}' || {stated}"
        yield for_all(condition, f"a parameter of type {kind} needs {' and '.join(needed)}")


def _unless_preset(condition: str, message: str, field: str) -> Schema:
    return rule(f"has(self.preset) || {condition}", message, field)
