"""A network in training. A model family adds its loss, its scores and the form in which it is served."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from meshtune_components.data.split import Rows
from meshtune_components.training.device import best_device, launcher, mixed_precision
from meshtune_components.training.feed import Feed
from meshtune_components.training.optimizers import OPTIMIZERS
from meshtune_components.training.schedules import rate_factor
from meshtune_components.training.settings import Settings

if TYPE_CHECKING:
    from mlflow.types import Schema

ACTIVATIONS = {"relu": nn.ReLU, "sigmoid": nn.Sigmoid, "tanh": nn.Tanh}


@dataclass(frozen=True)
class Servable:
    """A trained network, with what MLflow needs to serve it."""

    module: nn.Module
    inputs: Tensor
    """A few rows as `module` takes them."""
    schema: Schema
    """What a user passes to the model."""
    script: Path
    config: dict[str, Any]


class Learner(ABC):
    """Each epoch draws its random numbers from its own seed, so a resumed run repeats none and skips none."""

    objective: ClassVar[str]
    """The score that plateaus and best epochs are judged by. Higher is better."""

    def __init__(self, settings: Settings, train: Rows, validation: Rows, seed: int) -> None:
        self.device = best_device()
        self.scores: list[float] = []
        """The validation objective of each epoch so far."""
        self._seed = seed
        self._reseed(0)
        self.network = self.build().to(self.device)
        self.optimizer = OPTIMIZERS[settings.optimizer](self.network.parameters(), settings)
        self.train, self.validation = Feed(train, self.device), Feed(validation, self.device)
        self.batch_size = min(settings.batch_size, len(train))
        self._total_loss = torch.zeros((), device=self.device)
        self._precision = mixed_precision(self.device)
        self._launch = launcher(self.device)

    @abstractmethod
    def build(self) -> nn.Module:
        """A new network, on the CPU."""

    @abstractmethod
    def loss(self, *batch: Tensor) -> Tensor: ...

    @abstractmethod
    def score(self, feed: Feed) -> dict[str, float]:
        """Metrics on held-out rows, the objective among them."""

    @abstractmethod
    def test_rows(self) -> Rows:
        """For retraining alone."""

    @abstractmethod
    def servable(self) -> Servable: ...

    def augment(self, inputs: Tensor) -> Tensor:
        return inputs

    def traits(self) -> dict[str, float]:
        """Metrics that training does not change."""
        return {"parameters": sum(p.numel() for p in self.network.parameters())}

    def step(self, *batch: Tensor) -> None:
        with self._precision:
            loss = self.loss(*batch)
        self.optimizer.step(loss)
        self._total_loss += loss.detach()

    def fit(self, rate: float) -> float:
        """One pass over the training rows. Only reading its mean loss makes the host wait for the GPU."""
        self.network.train()
        self.optimizer.rate.fill_(rate)
        self._total_loss.zero_()
        for batch in self.train.shuffled(self.batch_size, self.augment):
            self._launch(self.step, *batch)
        return self._total_loss.item() / (len(self.train) // self.batch_size)

    def evaluate(self, feed: Feed) -> dict[str, float]:
        self.network.eval()
        with torch.no_grad():
            return self.score(feed)

    def epoch(self, max_epochs: int) -> dict[str, float]:
        """Train for the next epoch, and return its metrics."""
        self._reseed(len(self.scores) + 1)
        settings = self.optimizer.settings
        rate = settings.lr * rate_factor(settings.schedule, self.scores, max_epochs)
        loss = self.fit(rate)
        scores = self.evaluate(self.validation)
        self.scores.append(scores[self.objective])
        return {"lr": rate, "train_loss": loss} | {f"val_{name}": value for name, value in scores.items()}

    def state(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "optimizer": self.optimizer.state,
            "scores": self.scores,
        }

    def restore(self, state: dict[str, Any]) -> None:
        """In place, because a graph holds the addresses."""
        self.network.load_state_dict(state["network"])
        for tensor, saved in zip(self.optimizer.state, state["optimizer"], strict=True):
            tensor.copy_(saved)
        self.scores = list(state["scores"])

    def portable_network(self) -> nn.Module:
        """A copy on the CPU that shares no storage with the optimiser."""
        network = self.build()
        network.load_state_dict(self.network.state_dict())
        return network.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload,no-any-return]

    def _reseed(self, epoch: int) -> None:
        torch.manual_seed(int(np.random.SeedSequence([self._seed, epoch]).generate_state(1)[0]))
