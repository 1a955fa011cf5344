"""A study's results as the arrays that models learn from."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from statistics import fmean, median, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshtune.models.features import Features
from meshtune.models.fit import subset
from meshtune.space import Array
from meshtune.spec.history import History, Result
from meshtune.spec.records import State, TrialRecord

MAX_ROWS = 300  # A fit costs the cube of this.


@dataclass(frozen=True)
class Evidence:
    """A row for each result."""

    results: NDArray[np.object_]
    points: Array
    x: Array
    """The features, and then a column that is 1 for a result from `warmStart`.

    That column has its own lengthscale, through which a model learns how far the earlier study carries over.
    """
    losses: Array
    """Infinite where there is none, like `excess`, which has a column for each constraint on metrics."""
    excess: Array
    feasible: NDArray[np.bool_]
    failed: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.losses)

    def __getitem__(self, rows: NDArray[Any]) -> Evidence:
        return Evidence(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def own(self) -> NDArray[np.bool_]:
        own: NDArray[np.bool_] = self.x[:, -1] == 0
        return own

    @property
    def scored(self) -> Evidence:
        return self[np.isfinite(self.losses)]

    def thinned(self) -> Evidence:
        """At most `MAX_ROWS` of the study's own, and half as many earlier ones."""
        merits = np.where(self.feasible, self.losses, np.inf)
        parts = (np.flatnonzero(self.own), MAX_ROWS), (np.flatnonzero(~self.own), MAX_ROWS // 2)
        return self[np.concatenate([rows[subset(self.x[rows], merits[rows], size)] for rows, size in parts])]


def gather(features: Features, history: History, cache: dict[TrialRecord, Array] | None = None) -> Evidence:
    """The results of full trainings, those from `warmStart` included. The `cache` keeps their points."""
    offset = _offset(history)
    rows = [(r, loss, 0) for r in history.results if not r.trial.fidelity for loss in _losses(history, r)]
    rows += [(r, r.loss + offset, 1) for r in history.prior if not r.trial.fidelity]
    results = [result for result, _, _ in rows]
    cache = {} if cache is None else cache
    cache.update({r.trial: features.space.encode(r.params) for r in results if r.trial not in cache})
    points = np.reshape([cache[r.trial] for r in results], (len(rows), len(features.space)))
    return Evidence(
        results=np.array(results, dtype=object),
        points=points,
        x=np.column_stack([features(points), [earlier for _, _, earlier in rows]]),
        losses=np.array([loss for _, loss, _ in rows]),
        excess=np.reshape([r.excess for r in results], (len(rows), len(history.spec.metric_constraints))),
        feasible=np.array([r.feasible for r in results], dtype=bool),
        failed=np.array([_failed(r, earlier) for r, _, earlier in rows], dtype=bool),
    )


def _losses(history: History, result: Result) -> list[float]:
    """Replicates become two rows, a standard error to either side of their mean.

    However many there were, two such rows tell a model both the mean and how well it is known.
    """
    if history.spec.replicates == 1:
        return [result.loss]
    losses = [loss for loss in map(history.loss, history.replicates(result.params)) if loss < math.inf]
    if len(losses) < 2:
        return [result.loss]
    error = stdev(losses) / math.sqrt(len(losses))
    return [fmean(losses) - error, fmean(losses) + error]


def _offset(history: History) -> float:
    """How much higher losses are now than in the earlier study, judged by configurations that both ran."""
    pairs = ((history.result(earlier.params), earlier) for earlier in history.prior)
    changes = [now.loss - earlier.loss for now, earlier in pairs if now]
    return median([change for change in changes if math.isfinite(change)] or [0.0])


def _failed(result: Result, earlier: int) -> bool:
    """It has no score, or it ran to its end and yet a constraint cannot be judged."""
    unjudged = not earlier and result.trial.state is State.COMPLETE and math.inf in result.excess
    return result.loss == math.inf or unjudged
