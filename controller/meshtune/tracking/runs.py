"""Changing one MLflow run in as few requests as its limits allow."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from meshtune.tracking import layout

if TYPE_CHECKING:
    from mlflow import MlflowClient


@dataclass
class Update:
    """Writing it twice does no harm."""

    points: list[tuple[str, float, int, int]] = field(default_factory=list)
    """Name, value, time in milliseconds, and step."""
    results: dict[str, float] = field(default_factory=dict)
    """Metrics with one value, which is logged at no time so that a repeat leaves no second point."""
    params: dict[str, str] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    status: str | None = None

    def measure(self, metrics: Mapping[str, float], step: int) -> None:
        now = int(time.time() * 1000)
        self.points += [(name, value, now, step) for name, value in metrics.items()]


def write(client: MlflowClient, run_id: str, update: Update) -> None:
    from mlflow.exceptions import MlflowException

    try:
        _write(client, run_id, update)
    except MlflowException as error:
        if error.error_code not in ("INVALID_PARAMETER_VALUE", "INVALID_STATE"):
            raise
        run = client.get_run(run_id)
        if run.info.lifecycle_stage == "deleted":
            client.restore_run(run_id)
        # Where the script logged a parameter of the same name, its value stands.
        update.params = {name: value for name, value in update.params.items() if name not in run.data.params}
        _write(client, run_id, update)


def _write(client: MlflowClient, run_id: str, update: Update) -> None:
    from mlflow.entities import Metric, Param, RunTag

    metrics = [Metric(layout.key(name), value, at, step) for name, value, at, step in update.points]
    metrics += [Metric(name, value, 0, 0) for name, value in update.results.items()]
    params = [Param(name, value) for name, value in update.params.items()]
    tags = [RunTag(name, value) for name, value in update.tags.items()]
    if metrics or params or tags:
        client.log_batch(run_id, metrics, params, tags, synchronous=True)
    if update.status in ("RUNNING", "SCHEDULED"):
        client.update_run(run_id, update.status)
    elif update.status:
        client.set_terminated(run_id, update.status)
