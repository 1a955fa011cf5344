"""Katib's `metricsFormat`, in Go's syntax, as a Python pattern that matches the same text."""

from __future__ import annotations

import re

_TOKEN = re.compile(
    r"""\\Q(?P<quoted>.*?)(?:\\E|$)
      | \[(?P<set>\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+)\]
      | \(\?(?P<flags>[a-zA-Z-]+)\)
      | (?P<group>\((?:\?P?<\w+>|(?!\?)))
      | \\[pPx]\{\w+\} | \\[pP]. | \\. | \{, | .""",
    re.X | re.S,
)
_MEMBER = re.compile(r"\[:\w+:\]|\\[pPx]\{\w+\}|\\[pP].|\\.|.", re.S)
_POSIX = {
    "[:alnum:]": "0-9A-Za-z",
    "[:alpha:]": "A-Za-z",
    "[:ascii:]": r"\x00-\x7f",
    "[:blank:]": r"\t ",
    "[:cntrl:]": r"\x00-\x1f\x7f",
    "[:digit:]": "0-9",
    "[:graph:]": "!-~",
    "[:lower:]": "a-z",
    "[:print:]": " -~",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
    "[:word:]": r"\w",
    "[:xdigit:]": "0-9A-Fa-f",
}
_LETTER, _DIGIT = r"(?u:[^\W\d_])", r"(?u:\d)"
_UNICODE = {r"\pL": _LETTER, r"\p{L}": _LETTER, r"\pN": _DIGIT, r"\p{N}": _DIGIT, r"\p{Nd}": _DIGIT}
_SPELLINGS = {r"\z": r"\Z", "{,": r"\{,", **_UNICODE}


def translate(pattern: str, suffix: str = "") -> str:
    """Groups 1 and 2 become `name` and `value`, with the suffix. Raises ValueError if it cannot be done."""
    names = [f"name{suffix}", f"value{suffix}"]
    out: list[str] = []
    scopes: list[list[str]] = [[]]  # Go's (?i) holds to the end of its group, across alternatives.
    for token in _TOKEN.finditer(pattern):
        text = token[0]
        if token["flags"]:
            scopes[-1].append(f"(?{token['flags']}:")
            out.append(scopes[-1][-1])
        elif text.startswith("("):
            scopes.append([])
            out.append(text if not token["group"] else f"(?P<{names.pop(0)}>" if names else "(?:")
        elif text == ")" and len(scopes) > 1:
            out.append(")" * (1 + len(scopes.pop())))
        elif text == "|":
            out.append(")" * len(scopes[-1]) + "|" + "".join(scopes[-1]))
        elif token["set"] is not None:
            out.append(_set(token["set"]))
        else:
            out.append(
                _SPELLINGS.get(text, _escape(text)) if token["quoted"] is None else re.escape(token["quoted"])
            )
    if names:
        raise ValueError("it needs two groups, the name and the value")
    translated = f"(?a:{''.join(out)}{')' * len(scopes[-1])})"  # In Go, \w and \d are ASCII.
    try:
        re.compile(translated)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from None
    return translated


def _set(body: str) -> str:
    members = _MEMBER.findall(body)
    wide = [] if body.startswith("^") else [member for member in members if member in _UNICODE]
    # Python keeps [[, ||, && and ~~ for set operations.
    plain = "".join(_POSIX.get(m, f"\\{m}" if m in "[|&~" else _escape(m)) for m in members if m not in wide)
    options = [_UNICODE[member] for member in wide] + ([f"[{plain}]"] if plain else [])
    return f"(?:{'|'.join(options)})" if wide else f"[{plain}]"


def _escape(text: str) -> str:
    return rf"\U{text[3:-1]:0>8}" if text.startswith(r"\x{") else text
