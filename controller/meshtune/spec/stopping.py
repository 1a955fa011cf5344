"""The stopping rules that a study file can name, with their settings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from meshtune.spec.base import Count, Model, Name, Real
from meshtune.spec.method import Method

if TYPE_CHECKING:
    from meshtune.spec.study import StudySpec


class AutoStopping(Method):
    """Stop a trial once a model of the learning curves finds its epochs better spent elsewhere."""

    method: Literal["auto"] = "auto"


class NoStopping(Method):
    """Run every trial to its end."""

    method: Literal["none"]


class Rule(Method):
    """A rule that judges learning curves. It stops trials for good, and never pauses them."""

    @property
    def scales(self) -> bool:
        """Whether any of its constants follows from maxEpochs."""
        return True

    def check(self, spec: StudySpec) -> None:
        if self.scales and not spec.trial.max_epochs:
            raise ValueError(f"{spec.stopping.method} needs trial.maxEpochs; set it, or use method none")


class LastSuccess(Rule):
    """Stop a trial that no longer beats its own best."""

    method: Literal["last-success"]
    patience: Count | None = None
    """Epochs without a new best. By default an eighth of maxEpochs, and at least 3."""

    @property
    def scales(self) -> bool:
        return self.patience is None


class Milestone(Model):
    epoch: Count
    margin: Annotated[Real, Field(gt=0, le=1)]
    """The share of the baseline's score that a trial must have reached."""


class Enveloping(Rule):
    milestones: list[Milestone] | None = Field(None, min_length=1, max_length=100)
    """By default, from 0.5 at a fortieth of maxEpochs to 0.95 at three quarters."""

    def check(self, spec: StudySpec) -> None:
        super().check(spec)
        for milestone in self.milestones or ():
            if milestone.epoch >= (spec.trial.max_epochs or 0):
                raise ValueError(
                    f"a milestone at epoch {milestone.epoch} saves nothing; put it below maxEpochs"
                )


class Scheduling(Rule):
    metric: Name = "lr"
    """The name under which a trial reports its learning rate."""
    min_rate: Annotated[Real, Field(gt=0)] = 1e-8
    """Stop below this rate."""
    drop: Annotated[Real, Field(gt=1)] = 100
    """Also stop once the rate has been divided by this much since the trial's best epoch."""

    @property
    def metrics(self) -> set[str]:
        return {self.metric}


class Envelope(Enveloping):
    """Stop a trial that trails the best trial's curve by too much at a milestone."""

    method: Literal["envelope"]


class Scheduler(Scheduling):
    """Stop a trial once its own scheduler has lowered the learning rate to nothing."""

    method: Literal["scheduler"]


class SchedulerEnvelope(Scheduling, Enveloping):
    """Stop a trial when either the scheduler rule or the envelope would."""

    method: Literal["scheduler-envelope"]


class Median(Rule):
    """Stop a trial whose best so far is worse than the median of the others' at the same epoch."""

    method: Literal["median"]
    min_epochs: Count | None = None
    """No trial is stopped sooner. By default a tenth of maxEpochs, and at least 2."""
    min_trials: Count = 3
    """How many others must have come as far."""

    @property
    def scales(self) -> bool:
        return self.min_epochs is None


class Asha(Rule):
    """Asynchronous successive halving: at each rung, only the best go on."""

    method: Literal["asha"]
    min_epochs: Count | None = None
    """The first rung. By default, the one that leaves three rungs below maxEpochs."""
    reduction: Annotated[Real, Field(ge=1.1, le=100)] = 3
    """One trial in this many passes a rung, and the next rung is this many times as far."""


StoppingSettings = Annotated[
    AutoStopping | NoStopping | LastSuccess | Scheduler | Envelope | SchedulerEnvelope | Median | Asha,
    Field(discriminator="method"),
]
