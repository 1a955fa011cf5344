"""What the page's script draws from, as JSON data of bounded size."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from meshtune.report.importance import Importance, group
from meshtune.report.summary import Mark, kind
from meshtune.space import Axis, Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Categorical
from meshtune.spec.records import TrialRecord

_POINTS = 60_000  # For all curves together: a browser draws this many at once without a pause.
_FEWEST, _MOST = 8, 400
_REASON = 500


def curve_limit(history: History) -> int:
    """The most points that one curve is drawn with. Short curves leave more for the long ones."""
    lengths, left = sorted(len(trial.curve) for trial in history.trials), _POINTS
    for index, length in enumerate(lengths):
        if length > (share := left // (len(lengths) - index)):
            return min(max(share, _FEWEST), _MOST)
        left -= length
    return _MOST


def thin(curve: dict[int, float], limit: int) -> tuple[list[int], list[float]]:
    """At most `limit` points: the two ends, and the lowest and highest of each stretch."""
    epochs, values = list(curve), list(curve.values())
    if len(curve) <= limit:
        return epochs, values
    width = math.ceil(len(curve) / (limit // 2 - 1))
    stretches = np.array(values + values[-1:] * (-len(values) % width)).reshape(-1, width)
    extremes = np.array([stretches.argmin(axis=1), stretches.argmax(axis=1)]) + range(0, len(curve), width)
    kept = sorted({0, len(curve) - 1, *extremes.ravel().tolist()})
    return [epochs[i] for i in kept], [values[i] for i in kept]


def page_data(
    space: Space, history: History, marks: dict[int, Mark], importance: Importance | None
) -> dict[str, Any]:
    limit, shares = curve_limit(history), importance.shares if importance else {}
    # The first item of each block comes before any second one, which is rarer and says much the same.
    varying = sorted(
        (axis for axis in space.axes if axis.levels != 1),
        key=lambda axis: (max(axis.path[1:2], default=0), -shares.get(group(axis), 0)),
    )
    return {
        "metric": history.spec.objective.metric,
        "sign": history.spec.objective.sign,
        "best": history.best and history.best.number,
        "axes": [_axis(axis) for axis in varying],
        "trials": [_trial(history, trial, marks.get(trial.number), limit) for trial in history.trials],
    }


def _axis(axis: Axis) -> dict[str, Any]:
    p = axis.parameter
    scale = {"choices": p.choices} if isinstance(p, Categorical) else {"log": p.log}
    return {"name": axis.name, "path": axis.path, "counts": axis.counts, **scale}


def _trial(history: History, trial: TrialRecord, mark: Mark | None, limit: int) -> dict[str, Any]:
    facts = trial.row() | {
        "reason": trial.reason and trial.reason[:_REASON],
        "kind": kind(trial),
        "cause": trial.cause,
        "infeasible": (trial.score is not None and not history.allowed(trial)) or None,
        "seconds": round(trial.seconds, 3),
        "origin": trial.origin,
        "frame": trial.notes.get("frame"),
        "mesh": trial.notes.get("mesh"),
        "metrics": {name: f"{value:.6g}" for name, value in trial.metrics.items()},  # JSON has no NaN.
        "curve": thin(trial.curve, limit),
    }
    if mark:
        facts |= {"spent": mark.epochs, "at": round(mark.seconds, 3), "improves": mark.improves or None}
    return {name: value for name, value in facts.items() if value is not None}
