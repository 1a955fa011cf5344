"""Where a MADS run stands.

Every trial carries the state in its notes, as it was at the launch. Each proposal starts from the last of
these and takes in the results since, so a study that was interrupted is no different from one that was not.
"""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from meshtune.search.mads.barrier import Barrier
from meshtune.spec.history import History, Result


@dataclass
class Descent:
    """The incumbents, the mesh, and how far the current iteration has come."""

    barrier: Barrier
    rungs: list[int]
    previous: Result | None = None
    """The centre before this one, if the last iteration was a success."""
    stage: int = 0
    tries: int = 0
    """Launches in this stage."""
    awaited: int = 0
    """Launches in this iteration, less the results since it began."""
    polled: list[int] = field(default_factory=list)
    """Which of the 2n directions have been taken."""

    def to_json(self) -> dict[str, Any]:
        data = {f.name: getattr(self, f.name) for f in fields(self)}
        data["barrier"] = [_number(self.barrier.feasible), _number(self.barrier.infeasible)]
        return data | {"previous": _number(self.previous)}

    @classmethod
    def from_json(cls, data: dict[str, Any], history: History, progressive: bool) -> Self:
        barrier = Barrier(progressive, *(result_of(history, number) for number in data["barrier"]))
        previous = result_of(history, data["previous"])
        return replace(cls(**data), barrier=barrier, previous=previous, polled=list(data["polled"]))


@dataclass
class State:
    main: Descent
    side: Descent | None = None
    """The descent from a neighbour, while one is under way."""
    leads: list[int] = field(default_factory=list)
    """The trials of neighbours that came within the trigger, and are yet to be descended from."""
    iteration: int = 0
    turn: int = 0
    """How many extended polls there have been."""
    since: int = 0
    """The first trial after the last restart."""
    seen: int = 0
    """How many results have been taken in."""

    @property
    def descent(self) -> Descent:
        return self.side or self.main

    def to_json(self) -> dict[str, Any]:
        data = {f.name: getattr(self, f.name) for f in fields(self)}
        return data | {"main": self.main.to_json(), "side": self.side and self.side.to_json()}

    @classmethod
    def from_json(cls, data: dict[str, Any], history: History, progressive: bool) -> Self:
        main = Descent.from_json(data["main"], history, progressive)
        side = data["side"] and Descent.from_json(data["side"], history, progressive)
        return replace(cls(**data), main=main, side=side, leads=list(data["leads"]))


def _number(result: Result | None) -> int | None:
    return result.trial.number if result else None


def result_of(history: History, number: int | None) -> Result | None:
    return None if number is None else history.result(history.trials[number].params)
