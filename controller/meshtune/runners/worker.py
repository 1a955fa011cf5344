"""Calls a training function: here, or as `python -m meshtune.runners.worker FILE` in a process of its own."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any, SupportsFloat

from meshtune.trial import Trial, current_trial

Outcome = SupportsFloat | Mapping[str, SupportsFloat] | None
"""A score, several metrics by name, or nothing beyond what was reported."""

Train = Callable[[Trial], Outcome]


def call(train: Train, trial: Trial, metric: str) -> None:
    if metrics := as_metrics(train(trial), metric, trial.reported):
        trial.report(metrics)


def as_metrics(outcome: Outcome, metric: str, reported: Container[str]) -> dict[str, SupportsFloat]:
    """What a function returned. Its score counts only if none was reported on the way."""
    metrics = {} if outcome is None else dict(outcome) if isinstance(outcome, Mapping) else {metric: outcome}
    return {name: value for name, value in metrics.items() if name != metric or metric not in reported}


def pack(train: Train, metric: str) -> bytes:
    """All that another process needs to call the function, be it a closure or a notebook's."""
    import cloudpickle

    return pickle.dumps((sys.path, metric, cloudpickle.dumps(train)))


def main(path: Path) -> None:
    packed: Any = pickle.loads(path.read_bytes())
    sys.path[:], metric, function = packed
    call(pickle.loads(function), current_trial(), metric)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
