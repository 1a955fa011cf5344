"""Ready-made studies for the trainers, which a study file names and overrides in part."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML

from meshtune.spec.errors import suggest
from meshtune.spec.presets.merge import override, remove

Preset = Literal["cnn", "hypernomad", "vae"]

_FILES = {
    "cnn": ("images", "optimizers", "cnn"),
    "hypernomad": ("images", "hypernomad"),
    "vae": ("optimizers", "vae"),
}
_SIDES = {"digits": 8, "mnist": 28, "fashion-mnist": 28}
"""Other images are resized to the preset's size, so its constraint is right for any data."""


def expand(spec: Mapping[str, Any]) -> dict[str, Any]:
    """The spec with its preset written out. It then stands alone, whatever becomes of the preset."""
    own = dict(spec)
    name, without = own.pop("preset", None), own.pop("without", None) or []
    if name is None:
        if without:
            raise ValueError("without: it removes parts of a preset; name one in preset, or drop it")
        return own
    if not isinstance(name, str) or name not in _FILES:
        raise ValueError(f"preset: {name!r} is unknown; {suggest(str(name), _FILES)}")
    if not isinstance(without, list | tuple):
        raise ValueError(f"without: expected a list such as [space.cutout], not {without!r:.60}")
    preset = _read(name)
    match own:
        case {"space": {"dataset": {"value": str(dataset)}}} if dataset in _SIDES and name != "vae":
            preset["space"]["image_size"]["value"] = _SIDES[dataset]
    return override(remove(preset, map(str, without)), own)


def _read(name: str) -> dict[str, Any]:
    preset: dict[str, Any] = {}
    for file in _FILES[name]:
        preset = override(preset, YAML(typ="safe", pure=True).load(Path(__file__).with_name(f"{file}.yaml")))
    return preset
