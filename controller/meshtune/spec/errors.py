"""The errors that users see: one for each non-zero exit status."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """What was asked for is invalid. Nothing was launched or written."""


class StudyFailed(RuntimeError):
    """The study could not go on. What it had finished is stored."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown word: the nearest known one, or else all of them."""
    known = sorted(known)
    if close := get_close_matches(word, known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"use one of: {', '.join(known)}" if known else "there are none"
