"""Reports that a script makes by logging to its MLflow run."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from meshtune.spec.events import Reading, Source
from meshtune.spec.records import TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.tracking.layout import key

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Metric

_SINCE = "meshtune.logged_before"


def mark_launch(client: MlflowClient, run_id: str, attempt: int, metric: str) -> None:
    """Before a trial runs again, note when it last logged. That is by its own clock, so skew is no matter."""
    if not client.get_run(run_id).data.tags.get(_SINCE, "").startswith(f"{attempt}:"):
        last = max((point.timestamp for point in client.get_metric_history(run_id, key(metric))), default=-1)
        client.set_tag(run_id, _SINCE, f"{attempt}:{last}", synchronous=True)


class Feed:
    """Follows one launch. Earlier launches logged to the same run, up to the time in a tag."""

    def __init__(self, client: MlflowClient, spec: StudySpec, trial: TrialRecord) -> None:
        self._client = client
        self._spec = spec
        self._number, self._run_id, self._first = trial.number, str(trial.run_id), trial.first_epoch
        self._attempt = trial.launches
        self._delivered: set[tuple[int, int, str]] = set()

    @cached_property
    def _since(self) -> int:
        tags = self._client.get_run(self._run_id).data.tags if self._attempt > 1 else {}
        return int(tags.get(_SINCE, "1:-1").partition(":")[2])

    def read(self, *, final: bool) -> list[Reading]:
        spec, metric = self._spec, self._spec.objective.metric
        points = self._points(metric)
        readings = []
        if any(_identity(point) not in self._delivered for point in points):
            others = {name: _by_step(self._points(name)) for name in spec.metrics - {metric}}
            # Trainers that log at batch steps also log the epoch, as a metric.
            counts = _by_step(self._points(spec.trial.progress.counter))
            stepless = not spec.objective.reduce and not counts and not any(point.step for point in points)
            for index, point in enumerate(points):
                if counts and point.step > max(counts) and not final:
                    break
                if _identity(point) not in self._delivered:
                    self._delivered.add(_identity(point))
                    position = counts.get(point.step) if counts else point.step
                    metrics = {name: at[point.step] for name, at in others.items() if point.step in at}
                    position = self._first - 1 + index if stepless else position
                    readings.append(self._reading(position, metrics | {metric: point.value}))
        if final:
            given = {metric}.union(*(reading.metrics for reading in readings))
            latest = self._client.get_run(self._run_id).data.metrics
            readings.append(self._reading(None, {k: v for k, v in latest.items() if k not in given}))
        return readings

    def _reading(self, position: float | None, metrics: dict[str, float]) -> Reading:
        return Reading(self._number, Source.MLFLOW, position, metrics)

    def _points(self, name: str) -> list[Metric]:
        points = self._client.get_metric_history(self._run_id, key(name))
        return sorted((p for p in points if p.timestamp > self._since), key=lambda p: (p.timestamp, p.step))


def _identity(point: Metric) -> tuple[int, int, str]:
    return point.timestamp, point.step, repr(point.value)


def _by_step(points: list[Metric]) -> dict[int, float]:
    return {point.step: point.value for point in points}
