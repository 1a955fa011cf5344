"""A Study's status. Its size does not depend on the number of trials."""

from __future__ import annotations

from enum import StrEnum
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

MAX_MESSAGE = 4_000


class Phase(StrEnum):
    PENDING = "Pending"
    RUNNING = "Running"
    SUSPENDED = "Suspended"
    COMPLETE = "Complete"
    FAILED = "Failed"
    INVALID = "Invalid"

    @property
    def ended(self) -> bool:
        return self in (Phase.COMPLETE, Phase.FAILED)


class _Model(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, frozen=True, use_attribute_docstrings=True
    )

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


class Best(_Model):
    """The best trial so far."""

    number: int
    score: float
    params: dict[str, Any] | None = None
    """Left out if they are very large."""


class Progress(_Model):
    """What a controller says of its study."""

    phase: Phase = Phase.PENDING
    message: str = ""
    """Why the study waits, or why it ended."""
    trials: int = 0
    """Those that have finished, stopped and failed ones included."""
    running: int = 0
    stopped: int = 0
    failed: int = 0
    epochs: int = 0
    best: Best | None = None
    mlflow: str | None = None
    """The study's page in MLflow."""

    def idle(self, phase: Phase, message: str) -> Progress:
        """The same counts, while no controller runs."""
        return self.model_copy(update={"phase": phase, "message": message[:MAX_MESSAGE], "running": 0})


class Condition(_Model):
    type: str
    status: Literal["True", "False"]
    reason: str
    message: str
    last_transition_time: str
    observed_generation: int
    """`kubectl wait` ignores a condition that predates an edit."""


class StudyStatus(Progress):
    """What has become of the study."""

    observed_generation: int = 0
    conditions: list[Condition] = []

    def after(self, progress: Progress, fault: str | None, generation: int, now: str) -> StudyStatus:
        """The next status. `fault` is what is wrong with the spec."""
        phase = progress.phase
        facts = [("Valid", not fault, "Invalid" if fault else "Valid", (fault or "")[:MAX_MESSAGE])]
        facts += [
            (kind.value, kind is phase, phase.value, progress.message if kind is phase else "")
            for kind in (Phase.RUNNING, Phase.SUSPENDED, Phase.COMPLETE, Phase.FAILED)
        ]
        since = {(c.type, c.status == "True"): c.last_transition_time for c in self.conditions}
        conditions = [
            Condition(
                type=kind,
                status="True" if holds else "False",
                reason=reason,
                message=message,
                last_transition_time=since.get((kind, holds), now),
                observed_generation=generation,
            )
            for kind, holds, reason, message in facts
        ]
        fields = {name: getattr(progress, name) for name in Progress.model_fields}
        return StudyStatus(**fields, observed_generation=generation, conditions=conditions)

    @property
    def fault(self) -> str | None:
        return next((c.message for c in self.conditions if c.type == "Valid" and c.status == "False"), None)
