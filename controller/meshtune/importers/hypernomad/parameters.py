"""Reading a HyperNOMAD parameter file."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from meshtune.importers.draft import Draft
from meshtune.spec.base import canonical
from meshtune.spec.errors import BadInput, suggest


@dataclass(frozen=True)
class Variable:
    start: float
    low: float
    high: float
    fixed: bool = False


DEFAULTS = {
    "NUM_CON_LAYERS": Variable(1, 0, 100),
    "NUM_OUTPUT_LAYERS": Variable(6, 1, 1000),
    "KERNELS": Variable(5, 1, 20),
    "STRIDES": Variable(1, 1, 3),
    "PADDINGS": Variable(0, 0, 2),
    "POOLING_SIZE": Variable(2, 1, 5),
    "NUM_FC_LAYERS": Variable(2, 0, 500),
    "SIZE_FC_LAYER": Variable(128, 1, 1000),
    "BATCH_SIZE": Variable(128, 1, 400),
    "OPTIMIZER_CHOICE": Variable(3, 1, 4),
    "OPT_PARAM_1": Variable(0.1, 0, 1),
    "OPT_PARAM_2": Variable(0.9, 0, 1),
    "OPT_PARAM_3": Variable(0.0005, 0, 1),
    "OPT_PARAM_4": Variable(0, 0, 1),
    "DROPOUT_RATE": Variable(0.2, 0, 0.95),
    "ACTIVATION_FUNCTION": Variable(1, 1, 3),
}
"""In the order of a point, in which each count is followed by that many groups of its layers' fields."""
LAYERS = {
    "NUM_CON_LAYERS": {
        "NUM_OUTPUT_LAYERS": "channels",
        "KERNELS": "kernel",
        "STRIDES": "stride",
        "PADDINGS": "padding",
        "POOLING_SIZE": "pool",
    },
    "NUM_FC_LAYERS": {"SIZE_FC_LAYER": "width"},
}
REALS = {"DROPOUT_RATE", "OPT_PARAM_1", "OPT_PARAM_2", "OPT_PARAM_3", "OPT_PARAM_4"}
UNUSED = ("BB_EXE", "SGTE_EXE", "HYPER_DISPLAY", "LH_ITERATION_SEARCH", "NUMBER_OF_CLASSES")

_MANUAL = {
    "MAX_BB_EVALS": "MAX_BB_EVAL",
    "OUTPUT_CHANNELS": "NUM_OUTPUT_LAYERS",
    "DO_POOL": "POOLING_SIZE",
    "REMAINING_HYPERPARAMETERS": "REMAINING_HPS",
}
"""Names that HyperNOMAD's manual has and its parser rejects."""
_BOUNDS = {"LOWER_BOUND": "low", "UPPER_BOUND": "high"}
_KEYWORDS = {*DEFAULTS, *UNUSED, *_BOUNDS, "DATASET", "MAX_BB_EVAL", "REMAINING_HPS", "X0"}
_MAX_LAYERS = 2_000
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|(#.*)|([][()]|[^\s\][()#]+)""")


@dataclass(frozen=True)
class Entry:
    line: int
    keyword: str
    words: list[str]

    def fault(self, problem: str) -> BadInput:
        return BadInput(f"line {self.line}: {self.keyword} {problem}")

    def only(self) -> str:
        if len(self.words) != 1:
            raise self.fault(f"takes one value, not {len(self.words)}")
        return self.words[0]

    def number(self, word: str, keyword: str = "") -> float:
        """A value of `keyword`, which may be a fraction only if that is a real."""
        try:
            value: float = canonical(float(word))
        except ValueError:
            raise self.fault(f"has {word!r} where a number such as 3 or 0.5 is due") from None
        if keyword not in REALS and value != math.floor(value):
            raise self.fault(f"has {word} where a whole number is due")
        return value

    def flag(self, word: str) -> bool:
        if word.upper() not in ("FIXED", "VAR"):
            raise self.fault(f"has {word!r} where FIXED or VAR is due")
        return word.upper() == "FIXED"

    def vector(self) -> list[str]:
        if not self.words or self.words[0] + self.words[-1] not in ("()", "[]"):
            raise self.fault("needs its values on one line, in ( ) or [ ]")
        return self.words[1:-1]


class ParameterFile:
    def __init__(self, text: str, draft: Draft) -> None:
        self.entries: dict[str, Entry] = {}
        bounds = []
        for entry in _entries(text, draft):
            if entry.keyword in _BOUNDS:  # Given by index, they take several lines.
                bounds.append(entry)
            elif (first := self.entries.setdefault(entry.keyword, entry)) is not entry:
                raise entry.fault(f"is on line {first.line} too; keep one of the two")
        for keyword in sorted({"DATASET", "MAX_BB_EVAL"} - self.entries.keys()):
            raise BadInput(f"{keyword} is missing; add it")
        self.named = {keyword: self._named(keyword) for keyword in DEFAULTS}
        """What each keyword says, before vectors override it."""
        self.point = self._start()
        for entry in bounds:
            self._bound(entry)
        for keyword, v in self.point:
            if not v.fixed and not v.low <= v.start <= v.high:
                raise BadInput(f"{keyword} starts at {v.start}, outside its bounds {v.low} to {v.high}")

    def variables(self, keyword: str) -> list[Variable]:
        """One for each layer of the starting point, or the only one."""
        return [variable for name, variable in self.point if name == keyword]

    def _named(self, keyword: str) -> Variable:
        if not (entry := self.entries.get(keyword)):
            rest = self.entries.get("REMAINING_HPS")
            return replace(DEFAULTS[keyword], fixed=rest is not None and rest.flag(rest.only()))
        if not 1 <= len(entry.words) <= 4 or {"FIXED", "VAR"} & {word.upper() for word in entry.words[:3]}:
            raise entry.fault("takes a start, two bounds and then FIXED or VAR, as in: 5 - - FIXED")
        given = zip(("start", "low", "high"), entry.words, strict=False)
        values = {field: entry.number(word, keyword) for field, word in given if word != "-"}
        return replace(DEFAULTS[keyword], **values, fixed=any(map(entry.flag, entry.words[3:])))

    def _start(self) -> list[tuple[str, Variable]]:
        x0 = self.entries.get("X0")
        words = iter(x0.vector() if x0 else ())
        point: list[tuple[str, Variable]] = []
        per_layer = {keyword for fields in LAYERS.values() for keyword in fields}
        due = [keyword for keyword in reversed(DEFAULTS) if keyword not in per_layer]
        while due:
            variable = self.named[keyword := due.pop()]
            if x0:
                if (word := next(words, None)) is None:
                    raise x0.fault(f"is too short for its layers: it ends before {keyword}")
                variable = variable if word == "-" else replace(variable, start=x0.number(word, keyword))
            point.append((keyword, variable))
            if keyword in LAYERS:
                if not 0 <= variable.start <= _MAX_LAYERS:
                    raise BadInput(f"{keyword} starts at {variable.start}, outside 0 to {_MAX_LAYERS:,}")
                due += list(reversed(LAYERS[keyword])) * int(variable.start)
        if x0 and next(words, None):
            raise x0.fault(f"is too long: its layers take {len(point)} values")
        return point

    def _bound(self, entry: Entry) -> None:
        for index, word in _indexed(entry, len(self.point)).items():
            keyword, variable = self.point[index]
            if word != "-":
                # One value may be given for reals and whole numbers alike.
                bound = entry.number(word, "DROPOUT_RATE")
                whole = math.ceil(bound) if entry.keyword == "LOWER_BOUND" else math.floor(bound)
                change: dict[str, Any] = {_BOUNDS[entry.keyword]: bound if keyword in REALS else whole}
                self.point[index] = keyword, replace(variable, **change)


def _indexed(entry: Entry, size: int) -> Mapping[int, str]:
    if len(entry.words) == 2 and (span := re.fullmatch(r"\*|(\d{1,9})(?:-(\d{1,9}))?", entry.words[0])):
        first, last = (0, size - 1) if span[0] == "*" else (int(span[1]), int(span[2] or span[1]))
        if not first <= last < size:
            raise entry.fault(f"names {span[0]}, but the starting point's values are 0 to {size - 1}")
        return dict.fromkeys(range(first, last + 1), entry.words[1])
    if len(words := entry.vector()) != size:
        raise entry.fault(f"has {len(words)} values, but the starting point has {size}; give an X0 as long")
    return dict(enumerate(words))


def _entries(text: str, draft: Draft) -> Iterator[Entry]:
    for number, line in enumerate(text.splitlines(), 1):
        if not (words := [match[match.lastindex or 0] for match in _WORD.finditer(line) if not match[3]]):
            continue
        keyword, values = words[0].upper(), words[1:]
        if keyword == "DO_POOL":
            values = [{"0": "1", "1": "2"}.get(word, word) for word in values]
            values += ["-", "2"][len(values) - 1 :]
        if keyword in _MANUAL:
            draft.note(
                keyword, f"HyperNOMAD rejects this name; read as {_MANUAL[keyword]} {' '.join(values)}."
            )
        if (keyword := _MANUAL.get(keyword, keyword)) not in _KEYWORDS:
            raise BadInput(f"line {number}: {words[0]!r:.60} is unknown; {suggest(keyword, _KEYWORDS)}")
        yield Entry(number, keyword, values)
