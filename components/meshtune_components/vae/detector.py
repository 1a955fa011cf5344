"""An autoencoder in training. Labels reach only the scores: not the split, the loss or the threshold."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from meshtune_components.data.split import TEST_SHARE, Rows
from meshtune_components.data.tables import Layout, load_table
from meshtune_components.errors import BadInput
from meshtune_components.training.feed import Feed, joined
from meshtune_components.training.learner import Learner, Servable
from meshtune_components.vae.network import Autoencoder, VaeSettings

SCORING_BATCH = 2**14


class Detector(Learner):
    objective = "f1"
    network: Autoencoder

    def __init__(self, params: Mapping[str, Any], seed: int = 0, data_fraction: float = 1.0) -> None:
        self.settings = settings = VaeSettings.read(params)
        table = load_table(settings.dataset, Layout(settings.label, settings.anomaly, settings.ignore))
        rest, test = Rows.of(table.features).shuffled().hold_out(TEST_SHARE)
        train, validation = rest.hold_out(settings.validation_share)
        if not table.anomalous[validation.index].any():
            raise BadInput(
                f"{settings.dataset} marks {table.anomalous.sum()} anomalies, and none is among the "
                "validation rows; check the parameter anomaly, label more, or raise validation_share"
            )
        (features,) = train.take()
        self._columns, self._mean = table.columns, features.mean(axis=0)
        self._deviation = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), 1)
        # Single precision comes after centring, or it would flatten a column of large, close numbers.
        standard = ((table.features - self._mean) / self._deviation).astype(np.float32)
        self._test = Rows((standard, table.anomalous), test.index)
        super().__init__(
            settings,
            Rows((standard,), train.index).first(data_fraction),
            Rows((standard, table.anomalous), validation.index),
            seed,
        )

    def build(self) -> Autoencoder:
        return Autoencoder(self.settings, len(self._columns))

    def loss(self, *batch: Tensor) -> Tensor:
        return self.network.loss(*batch)

    def score(self, feed: Feed) -> dict[str, float]:
        """In full precision, as the served model computes. It also sets the threshold."""
        (usual,) = self._errors(self.train)
        self.network.threshold.fill_(np.quantile(usual.numpy(), self.settings.alpha))
        errors, anomalous = self._errors(feed)
        flagged = errors > self.network.threshold.item()
        hits, alarms, anomalies = (int(rows.sum()) for rows in (flagged & anomalous, flagged, anomalous))
        return {
            "f1": 2 * hits / max(1, alarms + anomalies) if usual.isfinite().all() else math.nan,
            "precision": hits / max(1, alarms),
            "recall": hits / max(1, anomalies),
            "error": errors.mean().item(),
        }

    def _errors(self, feed: Feed) -> list[Tensor]:
        """Each row's error, and its label if it has one."""
        batches = ((self.network(rows), *labels) for rows, *labels in feed.in_order(SCORING_BATCH))
        return [column.cpu() for column in joined(batches)]

    def test_rows(self) -> Rows:
        return self._test

    def servable(self) -> Servable:
        from mlflow.types.schema import AnyType, ColSpec, Schema

        return Servable(
            self.portable_network(),
            torch.zeros(2, len(self._columns)),
            # MLflow would refuse integers and booleans in a column declared to hold doubles.
            Schema([ColSpec(AnyType(), name) for name in self._columns]),  # type: ignore[no-untyped-call]
            script=Path(__file__).with_name("serve.py"),
            config={
                "columns": self._columns,
                "mean": self._mean.tolist(),
                "deviation": self._deviation.tolist(),
                "threshold": self.network.threshold.item(),
            },
        )
