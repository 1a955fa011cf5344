"""Finding a launch's reports in its output, and the cause of its exit."""

from __future__ import annotations

import json
import re
import signal
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from meshtune.spec.events import Exit, Reading, Source
from meshtune.spec.records import Cause
from meshtune.spec.study import StudySpec
from meshtune.trial import MARKER

MAX_LINE = 256 * 1024
TAIL_LINES = 2_000
_MAX_SEEN = 40

# Refuses what only starts like a number, such as 0,91 or 9/10 or 12:30.
_NUMBER = r"[-+]?(?>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf(?:inity)?))(?!\w|[.,/:]\d)"
_NAME_START = r"(?<![\w/@.])(?<!\w-)"
_WRAPPER = r"""(?:['"]|[\w.]{1,20}\()?"""  # '0.3', tensor(0.3), np.float64(0.3)
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x08")
_TQDM = re.compile(r"^.*\[\d\d:[\d:]{2,8}[<,][^\]]{0,40}(?:/s|s/)[^\]]*\]")
_STEP_OF = re.compile(r"\s*(\d+)/(\d+) [\[━]")  # Keras: 3/10 [==>....]
OUT_OF_MEMORY = re.compile(r"out of memory|MemoryError|ResourceExhausted|can't allocate memory", re.I)


class OutputReader:
    """Reads one launch's output, in chunks cut anywhere."""

    def __init__(self, spec: StudySpec, number: int) -> None:
        self._number = number
        self._metric = spec.objective.metric
        self._wanted = spec.metrics
        self._key = spec.trial.progress.counter
        self._pattern = re.compile(spec.objective.pattern) if spec.objective.pattern else None
        names = "|".join(map(re.escape, sorted(self._wanted, key=len, reverse=True)))
        self._pair = re.compile(
            rf"""{_NAME_START}({names}|\w[\w/@.-]{{0,199}}+)['"]? *[=:]\s*{_WRAPPER}({_NUMBER})"""
        )
        self._position = re.compile(
            rf"""{_NAME_START}{re.escape(self._key)}['"]?[ =:]{{0,8}}['"\[]? *(\d+(?:\.\d+)?)(?!\w)""", re.I
        )
        self._partial = b""
        self._overlong = False
        self._tail: deque[str] = deque(maxlen=TAIL_LINES)
        self._seen: set[str] = set()
        self._heading: float | None = None
        self._epochs_from: Literal["line", "heading", "count"] | None = None
        self._interrupted = False
        self._fault: str | None = None

    def feed(self, chunk: bytes) -> list[Reading]:
        *lines, rest = (self._partial + chunk).split(b"\n")
        readings = [reading for line in lines for reading in self._take(line)]
        self._partial = rest[rest.rstrip(b"\r").rfind(b"\r") + 1 :]
        if len(self._partial) > MAX_LINE:
            self._partial, self._overlong = self._partial[-MAX_LINE:], True
        return readings

    def finish(self) -> list[Reading]:
        """What the output ended with, if that was not a line break."""
        return self.feed(b"\n") if self._partial else []

    def exit(self, status: int, cause: Cause | None = None, reason: str | None = None) -> Exit:
        """The launch's end. `status` is negative for a signal. A cause that the runner knows comes first."""
        if cause is None:
            cause, reason = self._diagnose(status)
        if cause is None and self._seen.isdisjoint({self._metric}):
            self._seen.update(name for line in self._tail for name, _ in self._pair.findall(line))
        seen = frozenset(sorted(self._seen)[:_MAX_SEEN])
        return Exit(self._number, cause, reason, "\n".join(self._tail), seen)

    def _diagnose(self, status: int) -> tuple[Cause | None, str | None]:
        if self._interrupted or status in (-signal.SIGTERM, 128 + signal.SIGTERM):
            return Cause.PREEMPTED, "terminated from outside"
        if status == 0:
            return (Cause.BAD_REPORT, self._fault) if self._fault else (None, None)
        last = list(self._tail)[-100:]
        if line := next(filter(OUT_OF_MEMORY.search, reversed(last)), None):
            return Cause.OUT_OF_MEMORY, f"out of memory: {line.strip()[:200]}"
        ended = f"killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return Cause.CRASHED, f"{ended}: {last[-1].strip()[:200]}" if last else ended

    def _take(self, raw: bytes) -> Iterator[Reading]:
        # Only what a terminal would still show: each carriage return starts a redraw.
        line = raw.rstrip(b"\r").rpartition(b"\r")[2].decode(errors="replace")
        overlong, self._overlong = self._overlong or len(line) > MAX_LINE, False
        line, marked, message = _ESCAPE.sub("", line[-MAX_LINE:]).partition(MARKER)
        if line.strip():
            self._tail.append(line[:1_000])
        if marked:
            yield from self._from_trial(message)
        elif not overlong:
            yield from self._from_text(line)
        elif self._metric in line:
            self._fault = f"a line that names {self._metric} is past the limit of {MAX_LINE // 1024} KiB"

    def _from_trial(self, text: str) -> Iterator[Reading]:
        try:
            message = json.loads(text)
            if message.get("interrupted"):
                self._interrupted = True
                return
            reading = Reading(self._number, Source.TRIAL, message["epoch"], message["metrics"])
        except (ValueError, KeyError, AttributeError):
            self._fault = f"a report was garbled by other output: {text[:200]}"
        else:
            self._seen.update(reading.metrics)
            yield reading

    def _from_text(self, line: str) -> Iterator[Reading]:
        telling = self._key.lower() in line.lower() or any(name in line for name in self._wanted)
        if not (telling or self._pattern or "\\u" in line):
            return
        if (step := _STEP_OF.match(line)) and step[1] != step[2]:
            return
        line = _TQDM.sub("", line)
        pairs, position = self._values(line)
        metrics = {name: value for name, value in pairs if name.lower() != self._key.lower()}
        values = list(dict.fromkeys(value for name, value in pairs if name == self._metric))
        if values:
            self._seen.add(self._metric)
            position = self._place(position)
            if len(values) > 1 and position is None:
                self._fault = f"one line gives {self._metric} several values; set objective.pattern"
            for value in values:
                yield Reading(self._number, Source.OUTPUT, position, metrics | {self._metric: value})
        else:
            self._heading = self._heading if position is None else position
            if wanted := {name: metrics[name] for name in self._wanted & metrics.keys()}:
                yield Reading(self._number, Source.OUTPUT, position, wanted)

    def _values(self, line: str) -> tuple[list[tuple[str, float]], float | None]:
        pairs = _from_json(line) or self._pair.findall(line)
        position = found[1] if (found := self._position.search(line)) else None
        if self._pattern:
            pairs = [pair for pair in pairs if pair[0] != self._metric]
            for match in self._pattern.finditer(line):
                pairs.append(self._matched(match))
                position = match.groupdict().get("epoch") or position
        return list(_numbers(pairs)), next((value for _, value in _numbers([("", position)])), None)

    def _matched(self, match: re.Match[str]) -> tuple[str, str]:
        """A group named value; else the only group; else a name and a value, as in Katib."""
        named = match.groupdict()
        if "value" in named:
            return named.get("name") or self._metric, named["value"]
        groups = [match[i + 1] for i in range(match.re.groups) if i + 1 != match.re.groupindex.get("epoch")]
        if len(groups) > 1 and not any(_numbers([("", groups[0])])):
            return (groups[0] or "").strip(), groups[1]
        return self._metric, groups[0] if groups else ""

    def _place(self, position: float | None) -> float | None:
        """The first report shows where epochs are written: on its line, in a heading above, or nowhere."""
        heading, self._heading = self._heading, None
        if self._epochs_from is None:
            self._epochs_from = "line" if position is not None else "count" if heading is None else "heading"
        return heading if position is None and self._epochs_from == "heading" else position


def _from_json(line: str) -> list[tuple[str, object]]:
    with suppress(ValueError, RecursionError):
        data = json.loads(line) if line.startswith("{") else {}
        if not any(isinstance(value, dict) for value in data.values()):
            return list(data.items())
    return []


def _numbers(pairs: list[tuple[str, object]]) -> Iterator[tuple[str, float]]:
    for name, value in pairs:
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            with suppress(ValueError, OverflowError):
                yield name, float(value)
