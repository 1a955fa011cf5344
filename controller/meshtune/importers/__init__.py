"""Turning another tuner's file into a study file. Nothing in the file is ever run."""

from __future__ import annotations

from pathlib import Path

from meshtune.importers import hypernomad, katib
from meshtune.importers.draft import Draft
from meshtune.spec.errors import BadInput
from meshtune.spec.load import parse_yaml, read_bytes

__all__ = ["Draft", "convert"]


def convert(path: Path) -> Draft:
    """A valid study, with a note on everything that has no equivalent. Raises BadInput if there is none."""
    content = read_bytes(path)
    text = content.decode("utf-8-sig", errors="replace")
    if hypernomad.recognises(text):
        draft = hypernomad.convert(text, path)
    else:
        match parse_yaml(content, str(path)):
            case {"kind": "Experiment"} as experiment:
                draft = katib.convert(experiment, path)
            case {"kind": kind}:
                raise BadInput(f"{path} holds a {kind!r:.60}; give one Katib Experiment")
            case _:
                raise BadInput(
                    f"{path} is neither a Katib Experiment (kind: Experiment) nor a HyperNOMAD parameter "
                    "file (DATASET and MAX_BB_EVAL, saved as UTF-8)"
                )
    draft.check(path)
    return draft
