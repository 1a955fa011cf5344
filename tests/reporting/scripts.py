"""Putting a script's output, or a whole script, through the real reader and engine."""

import json
import sys

from meshtune import Study
from meshtune.runners.output import OutputReader
from meshtune.study.engine import Engine
from meshtune.study.flight import Flight
from meshtune.tracking.base import Recorder
from meshtune.trial import MARKER
from tests.helpers import parsed, spec


def settings(metric="acc", epochs=3, progress=None, **objective):
    return {
        "objective": {"metric": metric, "direction": "maximize", **objective},
        "trial": {"maxEpochs": epochs, "progress": progress or {}},
    }


def launch(engine, *chunks, status=0, retries=0):
    trial = engine.next()
    flight, reader = Flight(engine, Recorder(), trial), OutputReader(engine.spec, trial.number)
    for chunk in chunks:
        for reading in reader.feed(chunk.encode() if isinstance(chunk, str) else chunk):
            flight.read(reading)
    for reading in reader.finish():
        flight.read(reading)
    flight.end(reader.exit(status), retries)
    return trial


def hear(*chunks, **changes):
    """The record of a trial that printed this."""
    return launch(Engine(parsed(**settings(**changes))), *chunks)


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


def exact(epoch, **metrics):
    """The line that the trial object prints."""
    return MARKER + json.dumps({"epoch": epoch, "metrics": metrics})


def run(script, tracking_uri=None, trials=1, *, reporting=None, **changes):
    """A study of this Python source, run to its end."""
    given = settings(**reporting or {})
    given["trial"] |= {"command": [sys.executable, "-c", script], **changes.pop("trial", {})}
    study = Study(spec(budget={"trials": trials}, **given, **changes), tracking_uri=tracking_uri)
    study.optimize()
    return study
