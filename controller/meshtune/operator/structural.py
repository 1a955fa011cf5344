"""Pydantic's JSON Schema as the structural schema that a CRD must have.

A structural schema has no references and no unions of objects. A union becomes one object with the fields
of all its members, and CEL rules say which member may have which. Defaults are dropped, because the API
server would write them over a preset's values.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

Schema = dict[str, Any]

RULES = "x-kubernetes-validations"
ANYTHING = "x-kubernetes-preserve-unknown-fields"

_CEL_KEYWORDS = {"as", "else", "for", "function", "if", "import", "in", "loop", "namespace", "package"}
_COPIED = ("description", "enum", "pattern", "required")
_LOWER = ("minimum", "minLength", "minItems", "minProperties")
_UPPER = ("maximum", "maxLength", "maxItems", "maxProperties")


def structural(node: Mapping[str, Any], definitions: Mapping[str, Any]) -> Schema:
    node = _resolve(node, definitions)
    if "discriminator" in node:
        return _union(node, definitions)
    if "anyOf" in node:
        return _widest([structural(each, definitions) for each in node["anyOf"]]) | _described(node)
    if not isinstance(node.get("type"), str):
        return {ANYTHING: True, "nullable": True, **_described(node)}
    schema = {key: node[key] for key in ("type", *_COPIED, *_LOWER, *_UPPER) if key in node} | _bounds(node)
    if "const" in node:
        schema["enum"] = [node["const"]]
    if "items" in node:
        schema["items"] = structural(node["items"], definitions)
    if "properties" in node:
        schema["properties"] = {k: structural(v, definitions) for k, v in node["properties"].items()}
    elif isinstance(values := node.get("additionalProperties"), dict) and values:
        schema["additionalProperties"] = structural(values, definitions)
    elif schema["type"] == "object":
        schema[ANYTHING] = True
    return schema


def _resolve(node: Mapping[str, Any], definitions: Mapping[str, Any]) -> Schema:
    """Without its reference, and without null as an option: the API server drops a null field."""
    node = dict(node)
    if "anyOf" in node:
        options = [option for option in node.pop("anyOf") if option != {"type": "null"}]
        node = options[0] | node if len(options) == 1 else node | {"anyOf": options}
    return definitions[node.pop("$ref").rpartition("/")[2]] | node if "$ref" in node else node


def rule(condition: str, message: str, field: str | None = None) -> Schema:
    return {"rule": condition, "message": message, **({"fieldPath": f".{field}"} if field else {})}


def has(field: str, parent: str = "self") -> str:
    return f"has({parent}.{f'__{field}__' if field in _CEL_KEYWORDS else field})"


def _visible(schema: Schema) -> bool:
    """CEL cannot see a field that has no type, nor a list or mapping of such."""
    inner = schema.get("items") or schema.get("additionalProperties")
    return "type" in schema and (not inner or _visible(inner))


def _union(node: Schema, definitions: Mapping[str, Any]) -> Schema:
    tag, references = node["discriminator"]["propertyName"], node["discriminator"]["mapping"]
    members = {name: structural({"$ref": to}, definitions) for name, to in references.items()}
    implied = next((name for name, member in members.items() if tag not in member.get("required", ())), None)
    summary = " ".join(f"{name}: {member.get('description', '')}" for name, member in members.items())
    properties = {tag: {"type": "string", "enum": list(members), "description": summary}}
    rules = []
    for field in sorted({field for member in members.values() for field in member["properties"]} - {tag}):
        owners = [name for name, member in members.items() if field in member["properties"]]
        properties[field] = _widest([members[name]["properties"][field] for name in owners])
        if len(owners) < len(members) and _visible(properties[field]):
            named = f"self.{tag} in {owners}"
            # With no tag and none implied, a preset supplies it.
            owned = f"{has(tag)} && {named}" if implied not in (None, *owners) else f"!{has(tag)} || {named}"
            rules.append(rule(f"!{has(field)} || {owned}", f"only for {tag} {', '.join(owners)}", field))
    return {"type": "object", "properties": properties, RULES: rules, **_described(node)}


def _widest(options: list[Schema]) -> Schema:
    """One schema that admits whatever any of them does."""
    first, kinds = options[0], {option.get("type") for option in options}
    if all(option | _described(first) == first for option in options):
        return first
    if kinds == {"integer", "number"}:
        kinds = {"number"}
    if len(kinds) > 1 or kinds & {None, "object", "array"}:
        return {ANYTHING: True, "nullable": True, **_described(first)}
    schema = {"type": kinds.pop(), **_described(first)}
    for keys, loosest in ((_LOWER, min), (_UPPER, max)):
        schema |= {k: loosest(o[k] for o in options) for k in keys if all(k in o for o in options)}
    if all("enum" in option for option in options):
        schema["enum"] = sorted({value for option in options for value in option["enum"]})
    return schema


def _bounds(node: Schema) -> Schema:
    """In OpenAPI 3.0's spelling. Pydantic writes `ge` and its like for a bound laid over a validator."""
    schema: Schema = {}
    for bound, short, strict, short_strict in (
        ("minimum", "ge", "exclusiveMinimum", "gt"),
        ("maximum", "le", "exclusiveMaximum", "lt"),
    ):
        if short in node:
            schema[bound] = node[short]
        if (value := node.get(short_strict, node.get(strict))) is not None:
            schema |= {bound: value, strict: True}
    return schema


def _described(node: Mapping[str, Any]) -> Schema:
    return {"description": node["description"]} if "description" in node else {}
