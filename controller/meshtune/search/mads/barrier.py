"""The extreme and progressive barriers, which say what counts as progress under constraints."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from meshtune.spec.history import Result

_LEAD = 0.1
"""By how much the infeasible incumbent's loss must be lower for the poll to centre on it."""


class Outcome(Enum):
    FAILURE = auto()
    PARTIAL = auto()
    """Nearer to feasible, at a higher loss. The mesh stays as it is."""
    SUCCESS = auto()


def violation(result: Result) -> float:
    """0 if the result is feasible, infinite if its trial failed."""
    if result.loss == math.inf:
        return math.inf
    return math.hypot(*(max(excess, 0.0) for excess in result.excess))


@dataclass(frozen=True, slots=True)
class Barrier:
    """The incumbents. It moves with each result, so its threshold is the infeasible one's violation.

    The extreme barrier keeps an infeasible incumbent only until there is a feasible one.
    """

    progressive: bool = True
    feasible: Result | None = None
    infeasible: Result | None = None

    @property
    def centres(self) -> list[Result]:
        """Where to poll, the primary centre first."""
        centres = [result for result in (self.feasible, self.infeasible) if result]
        return centres[::-1] if centres and centres[-1].loss < centres[0].loss - _LEAD else centres

    def after(self, result: Result) -> tuple[Barrier, Outcome]:
        h, rival = violation(result), self.infeasible
        if h == math.inf or (self.feasible and result.loss >= self.feasible.loss):
            return self, Outcome.FAILURE
        if h == 0:
            kept = rival if self.progressive and rival and rival.loss < result.loss else None
            return replace(self, feasible=result, infeasible=kept), Outcome.SUCCESS
        if self.feasible and not self.progressive:
            return self, Outcome.FAILURE
        if rival and (h, result.loss) >= (violation(rival), rival.loss):
            return self, Outcome.FAILURE
        dominates = result.loss <= rival.loss if rival else not self.feasible
        return replace(self, infeasible=result), Outcome.SUCCESS if dominates else Outcome.PARTIAL
