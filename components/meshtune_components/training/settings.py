"""The parameters that both trainers take."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from meshtune_components.errors import BadInput, suggest

Amount = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Decay = Annotated[float, Field(ge=0, lt=1)]
Count = Annotated[int, Field(ge=1)]
Pixels = Annotated[int, Field(ge=0)]


class Section(BaseModel):
    """An unknown key is an error: ignored, a misspelt parameter would be searched to no effect."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Settings(Section):
    """Each optimiser has its own four parameters, so that each has its own ranges and defaults."""

    dataset: str
    validation_share: Annotated[float, Field(gt=0, lt=1)] = 0.2
    batch_size: Annotated[int, Field(ge=2)] = 128
    activation: Literal["relu", "sigmoid", "tanh"] = "relu"
    dropout: Share = 0.1
    schedule: Literal["constant", "cosine", "plateau"] = "cosine"
    optimizer: Literal["sgd", "adam", "adagrad", "rmsprop"] = "adam"

    sgd_lr: Amount = 0.05
    sgd_momentum: Share = 0.9
    sgd_dampening: Share = 0
    sgd_weight_decay: Amount = 5e-4

    adam_lr: Amount = 3e-3
    adam_beta1: Decay = 0.9
    adam_beta2: Decay = 0.999
    adam_weight_decay: Amount = 1e-5

    adagrad_lr: Amount = 0.03
    adagrad_lr_decay: Amount = 1e-6
    adagrad_initial_accumulator: Amount = 1e-6
    adagrad_weight_decay: Amount = 1e-5

    rmsprop_lr: Amount = 1e-3
    rmsprop_momentum: Share = 0.5
    rmsprop_smoothing: Decay = 0.99
    rmsprop_weight_decay: Amount = 1e-5

    @property
    def lr(self) -> float:
        return float(getattr(self, f"{self.optimizer}_lr"))

    @property
    def weight_decay(self) -> float:
        return float(getattr(self, f"{self.optimizer}_weight_decay"))

    @classmethod
    def read(cls, params: Mapping[str, Any]) -> Self:
        """A trial's parameters, with defaults for those that the study leaves out."""
        for name in sorted(params.keys() - cls.model_fields.keys()):
            raise BadInput(f"the trainer has no parameter {name!r}; {suggest(name, cls.model_fields)}")
        try:
            return cls.model_validate(params)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise BadInput(f"fix these parameters in the study's space: {'; '.join(faults)}") from None
