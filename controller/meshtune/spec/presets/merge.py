"""Laying a study over a preset. What the study leaves to the preset gives way to what it states."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from meshtune.spec.errors import suggest

Data = dict[str, Any]

_KINDS = ("type", "metric")
"""When one of these changes, the keys beside it no longer apply: a loss is not to be maximised."""


def remove(preset: Data, paths: Iterable[str]) -> Data:
    """Delete parts such as `space.cutout` from a preset, with the constraints that read them."""
    before = set(preset["space"])
    for path in sorted(set(paths), reverse=True):  # A part before its whole.
        parent, holder = {}, preset
        for key in path.split("."):
            if not isinstance(holder, dict) or key not in holder:
                known = holder if isinstance(holder, dict) else ()
                raise ValueError(f"without: the preset has no {path!r}; {suggest(key, known)}")
            parent, holder = holder, holder[key]
        del parent[key]
    return _forget(preset, before - set(preset.get("space", ())))


def override(preset: Data, own: Mapping[str, Any]) -> Data:
    """Mappings merge, constraints add up, and all else replaces."""
    if isinstance(space := own.get("space"), Mapping) and "space" in preset:
        preset = _drop_unreachable(preset, space)
    merged = _merge(preset, own, path="")
    if isinstance(own.get("constraints"), list):
        merged["constraints"] = list(preset.get("constraints", ()))
        merged["constraints"] += [text for text in own["constraints"] if text not in merged["constraints"]]
    return merged


def _merge(base: Mapping[str, Any], own: Mapping[str, Any], path: str) -> Data:
    if any(key in base and own.get(key, base[key]) != base[key] for key in _KINDS):
        base = {key: base[key] for key in ("when",) if key in base}
    merged = dict(base)
    for key, value in own.items():
        if value is None and key in base:
            raise ValueError(f"{path}{key}: kubectl drops a null; to remove it, write without: [{path}{key}]")
        both = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value, f"{path}{key}.") if both else value
    if "default" in base and "default" not in own:
        with suppress(TypeError, KeyError, ArithmeticError, ValueError):  # Validation names the real fault.
            merged["default"] = _nearest_default(merged)
    return merged


def _nearest_default(parameter: Data) -> Any:
    """The preset's start, moved into the range that the study leaves."""
    default = parameter["default"]
    if "choices" in parameter:
        return default if default in parameter["choices"] else next(iter(parameter["choices"]), None)
    low, high = (parameter[key] for key in (("min", "max") if "space" in parameter else ("low", "high")))
    default = min(max(default, low), high)
    if step := parameter.get("step"):
        default = low + step * min(round((default - low) / step), (high - low) // step)
    return default


def _drop_unreachable(preset: Data, own_space: Mapping[str, Any]) -> Data:
    """A study that rules out an optimiser is rid of that optimiser's parameters."""
    ruled_out = {
        name
        for name, parameter in preset["space"].items()
        for parent, values in parameter.get("when", {}).items()
        if name not in own_space and not any(_offers(own_space.get(parent), value) for value in values)
    }
    return _forget(preset, ruled_out)


def _offers(parameter: Any, value: Any) -> bool:
    match parameter:
        case {"value": constant}:
            return bool(constant == value)
        case {"choices": [*choices]}:
            return value in choices
    return True


def _forget(preset: Data, names: set[str]) -> Data:
    """Without these parameters, those that depend on them, and their constraints."""
    space = preset.get("space", {})
    names = names | {name for name, parameter in space.items() if names & parameter.get("when", {}).keys()}
    # Left in a constraint, the name would be taken for a metric.
    constraints = [
        text for text in preset.get("constraints", ()) if names.isdisjoint(re.findall(r"\w+", text))
    ]
    return preset | {"space": {k: v for k, v in space.items() if k not in names}, "constraints": constraints}
