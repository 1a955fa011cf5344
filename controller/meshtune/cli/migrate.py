"""The command that brings a study over from another tuner."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument


def import_study(
    file: Annotated[Path, Argument(help="A Katib Experiment or a HyperNOMAD parameter file.")],
) -> None:
    """Print a study file for another tuner's file, and name what has no equivalent."""
    from meshtune.importers import convert

    draft = convert(file)
    sys.stdout.write(draft.text())
    for note in draft.notes:
        print(f"note: {note}", file=sys.stderr)
