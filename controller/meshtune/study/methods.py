"""Builds the search method and the stopping rule that a study names."""

from importlib import import_module
from typing import Any

from meshtune.search.base import Search
from meshtune.space import Space
from meshtune.spec.history import History
from meshtune.stopping.base import Never, Stopper


def build(space: Space, history: History) -> tuple[Search, Stopper]:
    search, stopping = history.spec.search.method, history.spec.stopping.method
    return (
        _builder("search", "random" if search == "auto" else search)(space, history),
        Never() if stopping in ("auto", "none") else _builder("stopping", stopping)(history),
    )


def _builder(package: str, method: str) -> Any:
    """Imported on demand, so that a study pays only for the libraries that it uses."""
    return import_module(f"meshtune.{package}.{method.replace('-', '_')}").build
