"""Reports that a script makes by logging to MLflow: to its trial's run, or to runs that it starts itself."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from meshtune.spec.events import LAUNCH_TAG, Reading, Source
from meshtune.spec.records import TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.tracking.layout import PARENT, key

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Metric

_SINCE = "meshtune.logged_before"

Turn = tuple[int, int]
"""A step, and how many points of the same metric came before at that step."""


def mark_launch(client: MlflowClient, run_id: str, attempt: int, metric: str) -> None:
    """Before a trial runs again, note when it last logged. That is by its own clock, so skew is no matter."""
    if not client.get_run(run_id).data.tags.get(_SINCE, "").startswith(f"{attempt}:"):
        last = max((point.timestamp for point in client.get_metric_history(run_id, key(metric))), default=-1)
        client.set_tag(run_id, _SINCE, f"{attempt}:{last}", synchronous=True)


class Feed:
    """Follows one launch. Earlier launches logged to the trial's run too, up to the time in a tag."""

    def __init__(self, client: MlflowClient, spec: StudySpec, trial: TrialRecord) -> None:
        self._client = client
        self._spec = spec
        self._number, self._run_id, self._first = trial.number, str(trial.run_id), trial.first_epoch
        self._attempt = trial.launches
        self._own_runs: list[str] = []
        self._reads, self._next_search = 0, 0.0
        self._delivered: set[tuple[str, int, int, str]] = set()
        self._given = {spec.objective.metric}

    def read(self, *, final: bool) -> list[Reading]:
        """What is new. If a request fails, nothing counts as delivered, so it may be repeated."""
        self._reads += 1
        if final or self._reads >= self._next_search:
            self._own_runs = self._search()
            self._next_search = 1.25 * self._reads + 2  # Runs mostly start early, and a search is costly.
        runs = [self._run_id, *self._own_runs]
        news = {identity: reading for run in runs for identity, reading in self._news(run, final=final)}
        readings = list(news.values())
        given = self._given.union(*(reading.metrics for reading in readings))
        for run in runs if final else ():
            latest = self._client.get_run(run).data.metrics
            readings.append(self._reading(None, {k: v for k, v in latest.items() if k not in given}))
        self._delivered.update(news)
        self._given = given
        return readings

    @cached_property
    def _since(self) -> int:
        tags = self._client.get_run(self._run_id).data.tags if self._attempt > 1 else {}
        return int(tags.get(_SINCE, "1:-1").partition(":")[2])

    def _search(self) -> list[str]:
        """The runs that the launch started. Nested ones hold its details, such as folds, not its score."""
        experiments = [found.experiment_id for found in self._client.search_experiments(max_results=50_000)]
        query = f"tags.`{LAUNCH_TAG}` = '{self._run_id}/{self._attempt}'"
        runs = self._client.search_runs(experiments, query, order_by=["attributes.start_time"])
        return [run.info.run_id for run in runs if PARENT not in run.data.tags]

    def _news(self, run: str, *, final: bool) -> Iterator[tuple[tuple[str, int, int, str], Reading]]:
        spec, metric = self._spec, self._spec.objective.metric
        points = self._points(run, metric)
        identities = {turn: (run, p.timestamp, p.step, repr(p.value)) for turn, p in points.items()}
        if self._delivered.issuperset(identities.values()):
            return
        others = {name: self._points(run, name) for name in spec.metrics - {metric}}
        stepped = any(step for step, _ in points)
        # Trainers that log at batch steps also log the epoch, as a metric at the same steps.
        counts = self._points(run, spec.trial.progress.counter)
        counts = counts if any(step for step, _ in counts) or not stepped else {}
        for turn, point in points.items():
            if identities[turn] in self._delivered:
                continue
            if counts and turn not in counts and turn > max(counts) and not final:
                return  # Its epoch is about to be logged.
            if counts:
                count = counts.get(turn) or counts.get((point.step, 0))
                position = count.value if count else None
            elif stepped or spec.objective.reduce:
                position = point.step
            else:
                position = self._first - 1 + turn[1]  # Logged without a step, which MLflow stores as 0.
            metrics = {name: at[turn].value for name, at in others.items() if turn in at}
            yield identities[turn], self._reading(position, metrics | {metric: point.value})

    def _reading(self, position: float | None, metrics: dict[str, float]) -> Reading:
        return Reading(self._number, Source.MLFLOW, position, metrics)

    def _points(self, run: str, name: str) -> dict[Turn, Metric]:
        """This launch's points, oldest first."""
        history = self._client.get_metric_history(run, key(name))
        points, earlier = {}, Counter[int]()
        for point in sorted(history, key=lambda point: (point.timestamp, point.step)):
            if run != self._run_id or point.timestamp > self._since:
                points[point.step, earlier[point.step]] = point
                earlier[point.step] += 1
        return points
