"""A CNN in training."""

import math
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from meshtune_components.cnn.augment import augment
from meshtune_components.cnn.network import build_network
from meshtune_components.cnn.settings import CnnSettings
from meshtune_components.data.images import load_images
from meshtune_components.data.split import Rows
from meshtune_components.training.feed import CHUNK_VALUES, Feed, joined
from meshtune_components.training.learner import Learner, Servable

SETTLING_STEPS = 100
"""Until then, running averages trail the weights so far that a good network scores like a poor one."""


class Classifier(Learner):
    objective = "accuracy"

    def __init__(self, params: Mapping[str, Any], seed: int = 0, data_fraction: float = 1.0) -> None:
        self.settings = settings = CnnSettings.read(params)
        self.images = load_images(
            settings.dataset, settings.data_dir, settings.image_size, settings.validation_share
        )
        train = self.images.train
        enough = max(2, CHUNK_VALUES // 4 // train.arrays[0][0].size)  # For each channel's mean and spread.
        self._sample = torch.from_numpy(train.take(slice(enough))[0])
        super().__init__(settings, train.first(data_fraction), self.images.validation, seed)
        self._scoring_batch = 3 * self.batch_size  # No gradients are kept, so more images fit.

    def build(self) -> nn.Module:
        return build_network(self.settings, self._sample, len(self.images.classes))

    def augment(self, inputs: Tensor) -> Tensor:
        return augment(inputs, self.settings.crop, self.settings.flip, self.settings.cutout)

    def loss(self, *batch: Tensor) -> Tensor:
        images, labels = batch
        return cross_entropy(self.network(images), labels)

    def fit(self, rate: float) -> float:
        loss = super().fit(rate)
        if (len(self.scores) + 1) * (len(self.train) // self.batch_size) < SETTLING_STEPS:
            self._measure_statistics()
        return loss

    def _measure_statistics(self) -> None:
        """Replace batch normalisation's running averages with those of one large batch."""
        self.network.eval()
        norms = [m for m in self.network.modules() if isinstance(m, nn.BatchNorm1d | nn.BatchNorm2d)]
        momenta = [norm.momentum for norm in norms]
        for norm in norms:
            norm.train().momentum = 1.0
        with torch.no_grad(), self._precision:
            self.network(next(self.train.in_order(self._scoring_batch))[0])
        for norm, momentum in zip(norms, momenta, strict=True):
            norm.momentum = momentum

    def score(self, feed: Feed) -> dict[str, float]:
        with self._precision:
            batches = feed.in_order(self._scoring_batch)
            logits, labels = joined((self.network(images), labels) for images, labels in batches)
        loss = cross_entropy(logits.float(), labels).item()
        correct = (logits.argmax(1) == labels).sum().item()
        # The argmax of NaNs is a class like any other, and would pass a diverged network off as a poor one.
        return {"accuracy": correct / len(feed) if math.isfinite(loss) else math.nan, "loss": loss}

    def traits(self) -> dict[str, float]:
        self.network.eval()
        image = self._sample[:1].to(self.device)
        with torch.no_grad(), self._precision:
            seconds = min(self._seconds_to_classify(image) for _ in range(10))
        return super().traits() | {"inference_ms": 1000 * seconds}

    def _seconds_to_classify(self, image: Tensor) -> float:
        start = time.perf_counter()
        self.network(image).cpu()
        return time.perf_counter() - start

    def test_rows(self) -> Rows:
        return self.images.test

    def servable(self) -> Servable:
        from mlflow.types import Schema, TensorSpec

        inputs = torch.zeros_like(self._sample[:2])
        pixels = inputs.squeeze(3).numpy()
        return Servable(
            nn.Sequential(self.portable_network(), nn.Softmax(dim=1)),
            inputs,
            Schema([TensorSpec(pixels.dtype, (-1, *pixels.shape[1:]))]),
            script=Path(__file__).with_name("serve.py"),
            config={"classes": self.images.classes},
        )
