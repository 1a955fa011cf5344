"""Commands about study files."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from meshtune.cli.options import AsJson, File
from meshtune.spec.errors import BadInput


def init(file: Annotated[Path, Argument(help="Where to write it.")] = Path("study.yaml")) -> None:
    """Write a commented starter study, and beside it the schema that gives editors completion."""
    starter = Path(__file__).with_name("starter.yaml").read_text()
    try:
        with file.open("x") as out:
            out.write(starter)
        file.with_name("meshtune.schema.json").write_text(_schema())
    except OSError as error:
        raise BadInput(f"cannot write {error.filename}: {error.strerror}") from None
    print(f"Wrote {file}. Edit it, then: meshtune run {file}", file=sys.stderr)


def validate(file: File, as_json: AsJson = False) -> None:
    """Check a study file, and print it with its defaults filled in."""
    from meshtune.spec.load import load_study, to_yaml

    data = load_study(file).dump()
    sys.stdout.write(json.dumps(data, indent=2) + "\n" if as_json else to_yaml(data))


def schema() -> None:
    """Print the JSON Schema of study files."""
    sys.stdout.write(_schema())


def _schema() -> str:
    from meshtune.spec.schema import json_schema

    return json.dumps(json_schema(), indent=2) + "\n"
