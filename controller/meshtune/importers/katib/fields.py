"""Reading an Experiment so that whatever was not read can be named."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from meshtune.spec.base import canonical, spell
from meshtune.spec.errors import BadInput, suggest

_REQUIRED: Any = object()


class Fields:
    """A mapping whose keys are used up as they are read."""

    def __init__(self, data: Any, path: str = "") -> None:
        if not isinstance(data, dict):
            raise BadInput(f"{path}: expected a mapping of keys to values, not {data!r:.60}")
        self.path = path
        self._unread = {str(key): value for key, value in data.items() if value is not None}
        self._parts: list[Fields] = []

    def __contains__(self, key: str) -> bool:
        return key in self._unread

    def at(self, key: str) -> str:
        return f"{self.path}.{key}".lstrip(".")

    def take(self, key: str, default: Any = None) -> Any:
        if default is _REQUIRED and key not in self:
            raise BadInput(f"{self.at(key)}: missing; add it")
        return self._unread.pop(key, default)

    def rest(self) -> dict[str, Any]:
        rest, self._unread = self._unread, {}
        return rest

    def text(self, key: str, default: str = _REQUIRED) -> str:
        return _text(self.take(key, default), self.at(key))

    def texts(self, key: str) -> list[str]:
        return [_text(item, self.at(key)) for item in self._list(key)]

    def choice(self, key: str, choices: tuple[str, ...], default: str = _REQUIRED) -> str:
        if (word := self.text(key, default)) not in choices:
            raise BadInput(f"{self.at(key)}: {word!r} is unknown; {suggest(word, choices)}")
        return word

    def number(self, key: str) -> int | float:
        if (value := as_number(text := self.text(key))) is None:
            raise BadInput(f"{self.at(key)}: {text!r} is not a number")
        return value

    def numbers(self, **renamed: str) -> dict[str, int | float]:
        """Those that are there of the numbers `new="old"`, under their new names."""
        return {new: self.number(old) for new, old in renamed.items() if old in self}

    def part(self, key: str) -> Fields:
        return self.adopt(self.take(key, {}), self.at(key))

    def parts(self, key: str) -> list[Fields]:
        return [self.adopt(item, f"{self.at(key)}[{i}]") for i, item in enumerate(self._list(key))]

    def settings(self, key: str) -> Fields:
        """A list of names and values, as a mapping."""
        return self.adopt({item.text("name"): item.take("value") for item in self.parts(key)}, self.at(key))

    def unread(self) -> Iterator[tuple[str, Any]]:
        yield from ((self.at(key), value) for key, value in self._unread.items())
        for part in self._parts:
            yield from part.unread()

    def adopt(self, data: Any, path: str) -> Fields:
        self._parts.append(Fields(data, path))
        return self._parts[-1]

    def _list(self, key: str) -> list[Any]:
        if not isinstance(items := self.take(key, []), list):
            raise BadInput(f"{self.at(key)}: expected a list, not {items!r:.60}")
        return items


def as_number(text: str) -> int | float | None:
    try:
        return canonical(value) if math.isfinite(value := float(text)) else None
    except ValueError:
        return None


def _text(value: Any, path: str) -> str:
    if not isinstance(value, str | int | float):
        raise BadInput(f"{path}: expected text, not {value!r:.60}")
    return str(spell(value))
