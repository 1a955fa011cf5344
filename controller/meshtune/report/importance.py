"""Which parameters the score depends on.

A Gaussian process learns the trials' ranks. A parameter's importance is how far its predictions move when
that parameter's values are shuffled among the trials that have it: Sobol's total effect, over the region
that the study visited.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from meshtune.models.features import Features
from meshtune.models.fit import Prior, fit
from meshtune.models.gp import GP, one_thread
from meshtune.space import Array, Axis, Space
from meshtune.spec.history import History

MIN_RESULTS = 10
_MAX_RESULTS = 300
_QUERIES = 600
_MIN_EXPLAINED = 0.1


@dataclass(frozen=True)
class Importance:
    shares: dict[str, float]
    """By `group`, largest first. They add up to 1."""
    explained: float
    """The share of the ranks' variance that the model predicts for trials that it is not shown."""
    results: int


def group(axis: Axis) -> str:
    """A block's field counts once for all its positions."""
    return ".*.".join(map(str, axis.path[::2]))


def importance(space: Space, history: History) -> Importance | None:
    """None if there are too few results, or no pattern in them."""
    rng = np.random.default_rng(0)
    results = [r for r in history.results if r.loss < np.inf and not r.trial.fidelity]
    results = [results[i] for i in rng.permutation(len(results))[:_MAX_RESULTS]]
    losses, features = np.array([result.loss for result in results]), Features(space)
    if len(results) < MIN_RESULTS or not len(features) or losses.min() == losses.max():
        return None
    points = np.array([space.encode(result.params) for result in results])
    x, y = features(points), _standard_ranks(losses)
    prior = Prior(features.groups, features.dimension, noise_shape=0.5)
    with one_thread():
        gp = GP(prior.hyperparameters(fit(prior, x, y)), x, y)
        explained = 1 - float(np.mean((gp.left_out()[0] - y) ** 2))
        if explained < _MIN_EXPLAINED:
            return None
        effects = _total_effects(gp, features, np.resize(points, (_QUERIES, len(space))), rng)
    total = sum(effects.values())
    shares = {name: effects[name] / total for name in sorted(effects, key=lambda name: -effects[name])}
    return Importance(shares, explained, len(results))


def _standard_ranks(losses: Array) -> Array:
    """Ranks, so that one trial that blew up does not decide everything. Ties share theirs."""
    ordered = np.sort(losses)
    ranks = np.searchsorted(ordered, losses, "left") + np.searchsorted(ordered, losses, "right")
    return np.asarray((ranks - ranks.mean()) / ranks.std())


def _total_effects(gp: GP, features: Features, points: Array, rng: np.random.Generator) -> dict[str, float]:
    groups = defaultdict(list)
    for i, axis in enumerate(features.space.axes):
        if axis.levels != 1:
            groups[group(axis)].append(i)
    usual, effects = gp.predict(features(points)).mean, {}
    for name, axes in groups.items():
        shuffled = points.copy()
        for i in axes:
            active = ~np.isnan(points[:, i])
            shuffled[active, i] = rng.permutation(points[active, i])
        effects[name] = float(np.mean((gp.predict(features(shuffled)).mean - usual) ** 2))
    return effects
