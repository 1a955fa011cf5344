"""CSV as spreadsheets save it. What could be read in two ways is refused, with its row and column."""

import csv
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from meshtune_components.data.split import Array
from meshtune_components.errors import BadInput, suggest

MAX_TITLE_ROWS = 50

_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_GROUPING = {".": ",' \u00a0\u202f\u2019", ",": ".' \u00a0\u202f\u2019"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{grouping}]\d{{3}})+)([{mark}]\d*)?(e[-+]?\d+)?"
    )
    for mark, grouping in _GROUPING.items()
}
_PLAIN = {mark: str.maketrans(mark, ".", grouping) for mark, grouping in _GROUPING.items()}

Reader = Callable[[str, str], float]
"""Turns a cell into a number given the decimal mark, or raises ValueError with the fix."""


def number(cell: str, decimal_mark: str) -> float:
    text = cell.lower().replace("\u2212", "-")
    if text in _WORDS:
        return _WORDS[text]
    digits = text.removesuffix("%").rstrip()
    if _NUMBER[decimal_mark].fullmatch(digits):
        value = float(digits.translate(_PLAIN[decimal_mark])) / (1 if digits == text else 100)
        if math.isfinite(value):
            return value
    raise ValueError("is not a number or a boolean; correct it, or list the column in the parameter ignore")


def key(name: str) -> str:
    """A column's name, whatever its case and spacing."""
    return " ".join(name.split()).casefold()


class _BadCell(BadInput):
    def __init__(self, path: Path, row: int, position: int, name: str, fault: str) -> None:
        super().__init__(f"{path}, row {row}, column {position + 1}{name and f' ({name})'}: {fault}")
        self.place = row, position


@dataclass(frozen=True)
class Sheet:
    path: Path
    delimiter: str
    header_row: int
    names: list[str]

    @classmethod
    def find(cls, path: Path, column: str) -> "Sheet":
        """The header is the first row that names `column`, which also settles the delimiter."""
        tops = {mark: list(islice(_rows(path, mark), MAX_TITLE_ROWS)) for mark in ",;\t|"}
        for delimiter, rows in tops.items():
            for row, cells in rows:
                if key(column) in map(key, cells) and sum(map(bool, cells)) > 1:
                    return cls(path, delimiter, row, cells)
        widest = max((cells for rows in tops.values() for _, cells in rows), key=len, default=None)
        if widest is None:
            raise BadInput(f"{path} is empty; give it a header and a row for each sample")
        raise BadInput(f"{path} has no column {column!r} for the parameter label; {suggest(column, widest)}")

    def read(self, readers: dict[int, Reader]) -> Array:
        """The given columns, in that order, under the one decimal mark that fits them all."""
        tables, faults = [], []
        for mark in ".,":
            try:
                tables.append(np.fromiter(self._values(readers, mark), float).reshape(-1, len(readers)))
            except _BadCell as fault:
                faults.append(fault)
        if not tables:
            raise max(faults, key=lambda fault: fault.place)
        # Where commas part the cells, the decimal mark is the point.
        if self.delimiter != "," and (doubts := np.argwhere(tables[0] != tables[-1])).size:
            row, cells = next(islice(self._body(), doubts[0, 0], None))
            position = sorted(readers)[doubts[0, 1]]
            doubt = "may hold decimals or thousands; save the table without thousands separators, with commas"
            raise self._fault(row, position, f"{cells[position]!r} {doubt} between cells")
        return tables[0][:, np.searchsorted(sorted(readers), list(readers))]

    def _values(self, readers: dict[int, Reader], mark: str) -> Iterator[float]:
        for row, cells in self._body():
            for position, cell in enumerate(cells):
                if position in readers:
                    if not cell:
                        raise self._fault(row, position, "the cell is empty; fill it in, or delete the row")
                    try:
                        yield readers[position](cell, mark)
                    except ValueError as error:
                        raise self._fault(row, position, f"{cell[:40]!r} {error}") from None
                elif cell and not self._name(position):
                    raise self._fault(row, position, "the header has no name here; name or delete the column")

    def _body(self) -> Iterator[tuple[int, Sequence[str]]]:
        for row, cells in _rows(self.path, self.delimiter):
            if row > self.header_row and cells != self.names:
                yield row, cells + [""] * (len(self.names) - len(cells))

    def _name(self, position: int) -> str:
        return self.names[position] if position < len(self.names) else ""

    def _fault(self, row: int, position: int, fault: str) -> _BadCell:
        return _BadCell(self.path, row, position, self._name(position), fault)


def _rows(path: Path, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, numbered as a spreadsheet shows them."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row, cells in enumerate(csv.reader(file, delimiter=delimiter, skipinitialspace=True), 1):
                if any(cells := [cell.strip() for cell in cells]):
                    yield row, cells
    except (OSError, UnicodeError, csv.Error) as error:
        raise BadInput(f"cannot read {path} ({error}); save it as CSV UTF-8, or as .parquet") from None
