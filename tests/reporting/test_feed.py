"""Reports that are logged to a real MLflow store, in the patterns that libraries use."""

from itertools import count

import pytest
from mlflow import MlflowClient
from mlflow.entities import Metric

from meshtune.spec.events import LAUNCH_TAG, Exit
from meshtune.spec.records import Cause
from meshtune.study.engine import Engine
from meshtune.study.flight import Flight
from meshtune.tracking.base import Recorder
from meshtune.tracking.feed import Feed, mark_launch
from tests.helpers import parsed
from tests.reporting.scripts import settings

VALUES = [0.1, 0.3, 0.2]


class Script:
    """Logs as a trial would, with the controller reading after each call."""

    def __init__(self, uri, constraints=(), **changes):
        self.client, self.clock = MlflowClient(uri), count(1)
        self.engine = Engine(parsed(**settings(**changes), constraints=list(constraints)))
        self.trial = self.engine.next()
        self.trial.run_id = self.client.create_run("0").info.run_id
        self.listen()

    def listen(self):
        self.flight = Flight(self.engine, Recorder(), self.trial)
        self.feed = Feed(self.client, self.engine.spec, self.trial)

    def start_run(self, **tags):
        return self.client.create_run("0", tags={LAUNCH_TAG: f"{self.trial.run_id}/1", **tags}).info.run_id

    def log(self, step=0, run=None, **metrics):
        points = [Metric(name, value, next(self.clock), step) for name, value in metrics.items()]
        self.client.log_batch(run or self.trial.run_id, points)
        for reading in self.feed.read(final=False):
            self.flight.read(reading)

    def end(self):
        for reading in self.feed.read(final=True):
            self.flight.read(reading)
        self.flight.end(Exit(self.trial.number))
        return self.trial


PATTERNS = {
    "steps from 0": lambda log, i, acc: log(i, acc=acc),
    "steps from 1": lambda log, i, acc: log(i + 1, acc=acc),
    "no step": lambda log, i, acc: log(acc=acc),
    "no step, and the epoch as a metric": lambda log, i, acc: log(acc=acc, epoch=i + 1),
    "the epoch as a metric with no step": lambda log, i, acc: (log(epoch=i + 1), log(i + 1, acc=acc)),
    "Trainer": lambda log, i, acc: (
        log(500 * i + 500, epoch=i + 1),
        log(500 * i + 500, acc=acc, epoch=i + 1),
    ),
    "Lightning": lambda log, i, acc: (log(90 * i + 49, loss=1, epoch=i), log(90 * i + 89, acc=acc, epoch=i)),
}


@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_of_logging_give_one_curve(pattern, store_uri):
    script = Script(store_uri)
    for i, acc in enumerate(VALUES):
        PATTERNS[pattern](script.log, i, acc)
        assert script.trial.epochs == i + 1
    assert script.end().curve == dict(enumerate(VALUES, 1))


@pytest.mark.parametrize(("progress", "score"), [({}, None), ({"perEpoch": 500}, 0.3)])
def test_batch_steps_need_the_setting(progress, score, store_uri):
    script = Script(store_uri, progress=progress)
    for i, acc in enumerate(VALUES, 1):
        script.log(500 * i, acc=acc)
    trial = script.end()
    assert trial.score == score
    assert score or "perEpoch" in trial.reason


@pytest.mark.parametrize(("reduce", "score"), [(None, None), ("mean", 0.5)])
def test_a_run_for_each_fold_is_not_scored_by_the_first(reduce, score, store_uri):
    script = Script(store_uri, epochs=None, reduce=reduce)
    script.log(acc=0.25)
    script.log(run=script.start_run(), acc=0.75)
    trial = script.end()
    assert (trial.score, trial.cause) == (score, None if score else Cause.BAD_REPORT)


def test_nested_runs_are_details(store_uri):
    script = Script(store_uri, epochs=None)
    script.log(run=script.start_run(**{"mlflow.parentRunId": script.trial.run_id}), acc=0.9)
    script.log(acc=0.5)
    assert script.end().score == 0.5


def test_a_constraint_is_judged_at_the_epoch_of_the_score(store_uri):
    script = Script(store_uri, constraints=["gap < 5"])
    for i, acc in enumerate(VALUES, 1):
        script.log(i, acc=acc, gap=i)
    script.log(size=7)
    assert script.end().metrics == {"acc": 0.3, "gap": 2, "size": 7}


def test_what_a_crashed_launch_logged_is_no_conflict(store_uri):
    script = Script(store_uri)
    script.log(1, acc=0.9)
    script.flight.end(Exit(0, Cause.CRASHED, "crashed"), retries=1)
    trial = script.engine.next()
    mark_launch(script.client, trial.run_id, trial.launches, "acc")
    script.listen()
    script.log(1, acc=0.5)
    assert script.end().curve == {1: 0.5}
