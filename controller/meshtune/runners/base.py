"""The interface that every runner implements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from meshtune.spec.events import Event, Launch

Handle = Callable[[Event], bool]
"""Takes an event, and answers whether its trial is still wanted. Call it only from within `poll`."""


class Runner(ABC):
    """Every launch that is started ends with one `Exit`, stopped or not. No call may block for long."""

    replays = False
    """Whether `start` can adopt a launch of an earlier controller."""
    shares_run = False
    """Whether training code is given the trial's MLflow run, and may report through it."""

    @property
    def trouble(self) -> str | None:
        """Why it cannot see its launches at present. Meanwhile, none is taken to have timed out."""
        return None

    @abstractmethod
    def start(self, launch: Launch) -> None:
        """Start a launch. If an earlier controller did, adopt it and replay its events from the first."""

    @abstractmethod
    def stop(self, launch: Launch) -> None:
        """End a launch. Its `Exit` follows."""

    @abstractmethod
    def poll(self, timeout: float, handle: Handle) -> None:
        """Deliver the events that have come, waiting at most `timeout` seconds for the first."""

    def release(self, launch: Launch) -> None:  # noqa: B027
        """The launch's result is stored, so what remains of it may go."""

    def discard(self, number: int) -> None:  # noqa: B027
        """Delete a trial's checkpoint."""

    def sweep(self, keep: Collection[Launch]) -> None:  # noqa: B027
        """Remove all that earlier controllers launched for this study, except these. Called first."""

    def close(self, *, detach: bool = False) -> None:  # noqa: B027
        """Leave nothing running. With `detach`, leave what the next controller could adopt."""


class Site(Protocol):
    """Where a study runs."""

    @property
    def namespace(self) -> str:
        """With the study's name, its identity."""

    def check(self) -> None:
        """Raise BadInput if the study cannot run here."""

    def lock(self) -> AbstractContextManager[Callable[[], None] | None]:
        """Be the study's only controller, or raise BadInput.

        A lock that can be lost gives a call that returns once it is known to be held, or else raises.
        """

    def runner(self, study_id: str, env: Mapping[str, str]) -> Runner:
        """A runner whose trials get `env`, which tells them where MLflow is."""
