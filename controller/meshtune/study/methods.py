"""Builds the search method and the stopping rule that a study names."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from meshtune.search.base import Search
from meshtune.space import Space
from meshtune.spec.history import History
from meshtune.stopping.base import Never, Stopper

if TYPE_CHECKING:
    from meshtune.models.curves.outlook import Outlook


def build(space: Space, history: History) -> tuple[Search, Stopper]:
    @cache
    def outlook() -> "Outlook":
        """One model of the learning curves serves both `auto` methods."""
        from meshtune.models.curves.outlook import Outlook

        return Outlook(space, history)

    spec = history.spec
    search = _builder("search", spec.search.method)
    searcher = search(outlook()) if spec.search.method == "auto" else search(space, history)
    match spec.stopping.method:
        case "auto" if spec.trial.max_epochs:
            return searcher, _builder("stopping", "auto")(outlook())
        case "auto" | "none":
            return searcher, Never()
        case rule:
            return searcher, _builder("stopping", rule)(history)


def _builder(package: str, method: str) -> Any:
    """Imported on demand, so that a study pays only for the libraries that it uses."""
    return import_module(f"meshtune.{package}.{method.replace('-', '_')}").build
