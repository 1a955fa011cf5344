"""How a trainer fails: with a last line that names the cause."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

# PyTorch's allocator raises OutOfMemoryError. CUDA, cuBLAS, cuDNN and the host only say so in words.
_NO_MEMORY = ("out of memory", "ALLOC_FAILED", "ALLOCATION_FAILED", "can't allocate memory")


class BadInput(ValueError):
    """The data or a setting cannot be used. The message names the fix."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown word: the nearest known one, or else the first few."""
    known = list(known)
    if close := get_close_matches(word, known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"use one of: {', '.join(known[:40])}"


@contextmanager
def naming_lack_of_memory() -> Iterator[None]:
    """Turn every way of running out of memory into the one that a study recognises."""
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        # A failure inside a graph capture is buried under the error of ending that capture.
        cause: BaseException | None = error
        while cause is not None:
            if isinstance(cause, MemoryError) or any(sign in str(cause) for sign in _NO_MEMORY):
                detail = str(cause).partition("\n")[0]
                raise MemoryError(f"out of memory: {detail}") from error
            cause = cause.__context__
        raise


@contextmanager
def exiting_on_bad_input() -> Iterator[None]:
    """For commands: the message alone, and exit status 2."""
    try:
        yield
    except BadInput as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
