"""Results as text, JSON or CSV. What users wrote stays text in each."""

from __future__ import annotations

import csv
import json
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from meshtune.spec.base import spell
from meshtune.spec.load import to_yaml

Row = Mapping[str, Any]


def print_json(data: Any) -> None:
    print(json.dumps(data))


def print_trial(row: Row, *, as_json: bool) -> None:
    if as_json:
        print_json(row)
    else:
        sys.stdout.write(to_yaml(json.loads(json.dumps({k: v for k, v in row.items() if v is not None}))))


def print_table(rows: Sequence[Row], columns: Sequence[str]) -> None:
    """Aligned, with a line for each row however narrow the terminal, so that grep and sort work."""
    lines = [
        [name.upper() for name in columns],
        *([plain(_cell(row[name])) for name in columns] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def print_csv(rows: Sequence[Row], columns: Sequence[str]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(row[name]) for name in columns] for row in rows)


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.6g}"


def brief(params: Row) -> str:
    return " ".join(f"{name}={_cell(value)}" for name, value in params.items())


def plain(text: str) -> str:
    """Without the control characters with which a script's output could take over the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return brief(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_cell, value))}]"
    return number(value) if value is None or isinstance(value, float) else spell(value)


def _inert(value: Any) -> str:
    """A spreadsheet takes a cell that starts with one of these signs for a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if value is None else spell(value)
