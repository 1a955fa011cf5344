"""The interface that every search method implements."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from typing import Any, Protocol

import numpy as np

from meshtune.space import Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Params
from meshtune.spec.records import Fidelity

DRAWS = 2_000
SWEEP = 200_000


@dataclass(frozen=True, slots=True)
class Start:
    """Launch a configuration that the space allows and that has not been tried at this fidelity."""

    params: Params
    origin: str
    notes: dict[str, Any] = field(default_factory=dict)
    fidelity: Fidelity | None = None
    until: int | None = None
    """Pause after this epoch. Only for resumable trials."""


@dataclass(frozen=True, slots=True)
class Resume:
    """Launch a paused trial again."""

    number: int
    until: int | None = None


@dataclass(frozen=True, slots=True)
class Drop:
    """Stop a paused trial for good, which frees its checkpoint."""

    number: int
    reason: str


class Idle(Enum):
    WAIT = auto()
    """Nothing to launch until a running trial ends."""
    EXHAUSTED = auto()
    """Nothing is left to try."""


Move = Start | Resume | Drop | Idle


class Search(Protocol):
    """Built with a history, which it reads afresh at each call. It may cache, but stores nothing."""

    def propose(self) -> Move:
        """What a free worker should do. The engine carries it out before it asks again.

        Once `budget.trials` is reached, it is asked only while trials are paused, and `Start` is ignored.
        """


def generator(history: History, *stream: int) -> np.random.Generator:
    """Random numbers for the next proposal: the same whether or not the study was interrupted."""
    return np.random.default_rng([history.spec.seed, len(history.trials), *stream])


def last_note(history: History, key: str, default: Any = None) -> Any:
    """What the latest trial to carry this note says."""
    noted = (trial for trial in reversed(history.trials) if key in trial.notes and not trial.void)
    return next((trial.notes[key] for trial in noted), default)


def first_start(space: Space, history: History) -> Start | None:
    """Where a local method begins if nothing has been launched: the best earlier result, or the middle."""
    if history.count:
        return None
    earlier = sorted((result for result in history.prior if result.feasible), key=lambda result: result.loss)
    candidates = [*(result.params for result in earlier), space.start()]
    return next((Start(params, "start") for params in candidates if space.allows(params)), None)


def is_new(space: Space, history: History, params: Params) -> bool:
    """Whether a configuration may be launched."""
    return not history.tried(params) and space.allows(params)


def draw_new(space: Space, history: History, rng: np.random.Generator, origin: str = "random") -> Move:
    """A uniform draw among the configurations that may be launched."""
    for _ in range(DRAWS):
        if is_new(space, history, params := space.decode(rng.random(len(space)))):
            return Start(params, origin)
    # So few are left, or allowed, that only a sweep or the surroundings of a known one will show them.
    if space.discrete:
        candidates: Iterator[Params] = islice(space.product(), SWEEP)
    else:
        known = [space.origin, *(space.encode(trial.params) for trial in history.trials[-100:])]
        steps = (rng.normal(size=len(space)) * 10 ** rng.uniform(-3, 0) for _ in range(10 * DRAWS))
        candidates = (space.decode(known[rng.integers(len(known))] + step) for step in steps)
    found = next((params for params in candidates if is_new(space, history, params)), None)
    return Idle.EXHAUSTED if found is None else Start(found, origin)
