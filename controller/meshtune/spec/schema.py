"""The JSON Schema of study files, for editors."""

from __future__ import annotations

from typing import Any

from meshtune.spec.study import StudyFile

# Pydantic keeps its own names for a bound that is laid over a validator.
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_PARTIAL = "Partial"


def json_schema() -> dict[str, Any]:
    """A study that names a preset is held to a copy of the schema in which no field is required."""
    source = StudyFile.model_json_schema()
    schema: dict[str, Any] = _rewrite(source, partial=False)
    schema["$defs"] |= {
        name + _PARTIAL: _rewrite(part, partial=True) for name, part in source["$defs"].items()
    }
    whole = schema["properties"]["spec"]["$ref"]
    schema["properties"]["spec"] = {
        "if": {"required": ["preset"]},
        "then": {"$ref": whole + _PARTIAL},
        "else": {"$ref": whole},
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _rewrite(node: Any, *, partial: bool) -> Any:
    if isinstance(node, list):
        return [_rewrite(item, partial=partial) for item in node]
    if not isinstance(node, dict):
        return node
    renamed = _BOUNDS | {"oneOf": "anyOf"}
    dropped = {"discriminator", "required"} if partial else {"discriminator"}
    return {
        renamed.get(key, key): value + _PARTIAL
        if partial and key == "$ref"
        else _rewrite(value, partial=partial)
        for key, value in node.items()
        if key not in dropped
    }
