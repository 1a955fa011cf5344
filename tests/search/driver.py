"""Runs the real engine on functions, with workers that finish in a seeded order."""

import json
import math
import random

from meshtune.spec.load import validate
from meshtune.spec.records import Cause, TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.study.engine import Engine


def reals(count, low=0, high=1):
    return {f"x{i}": {"type": "float", "low": low, "high": high} for i in range(count)}


def bowl(params):
    return sum((value - 0.3) ** 2 for value in params.values())


def study(search, space, trials=30, **more):
    return validate(
        StudySpec,
        {
            "objective": {"metric": "loss", "direction": "minimize"},
            "space": space,
            "budget": {"trials": trials},
            "search": {"method": search} if isinstance(search, str) else search,
            "stopping": {"method": "none"},
            **more,
        },
    )


def reopened(engine):
    """A new engine that knows only what the store would."""
    stored = json.dumps([trial.to_json() for trial in engine.history.trials], allow_nan=False)
    return Engine(engine.spec, map(TrialRecord.from_json, json.loads(stored)))


def settle(engine, trial, function):
    """The function returns a loss, metrics, or None for a crash."""
    outcome = function(trial.params)
    if outcome is None:
        return engine.end(trial, Cause.CRASHED, "it crashed")
    engine.report(trial, trial.last_epoch or 1, outcome if isinstance(outcome, dict) else {"loss": outcome})
    return None if trial.finished else engine.end(trial)


def run(spec, function, *, reopen_every=math.inf, prior=()):
    """Keeps every worker busy until the study ends, and returns its history."""
    engine, order, steps = Engine(spec, prior=prior), random.Random(0), 0
    while True:
        while len(engine.history.running) < spec.parallelism and engine.next():
            pass
        if not (running := engine.history.running):
            return engine.history
        if len(running) < spec.parallelism:
            assert engine.idle is None or engine.idle.name == "EXHAUSTED", "a worker was left idle"
        settle(engine, order.choice(running), function)
        if (steps := steps + 1) % reopen_every == 0:
            engine = reopened(engine)


def launched(history):
    return [trial.params for trial in history.trials]
