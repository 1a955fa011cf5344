"""Which configuration to use when scores are noisy, so that the best one observed is partly luck."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from meshtune.models.features import Features
from meshtune.models.fit import Prior, fit_warped, sample, subset
from meshtune.models.gp import GP, one_thread
from meshtune.models.warp import Warp
from meshtune.search.bayes.evidence import MAX_ROWS, gather
from meshtune.space import Array, Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Params

_MIN_RESULTS = 3
_MAX_RESULTS = 2_000
_FEW = 100  # Up to here, how noisy the scores are is itself in doubt, so that is integrated over.
_SAMPLES = 20


@dataclass(frozen=True, slots=True)
class Recommendation:
    params: Params
    mean: float
    """The score to expect of it on average, in the objective's own units."""
    deviation: float
    """The standard deviation of the belief about that average. A single run also has its own noise."""


def recommend(space: Space, history: History) -> Recommendation | None:
    """The evaluated, feasible configuration with the best posterior mean, if there is enough to go on."""
    features = Features(space)
    evidence = gather(features, history)
    evidence = evidence[evidence.own].scored
    evidence = evidence[
        subset(evidence.x, np.where(evidence.feasible, evidence.losses, np.inf), _MAX_RESULTS)
    ]
    # A constraint on parameters may have been added after a trial ran.
    eligible = evidence.feasible & np.array([space.allows(r.params) for r in evidence.results], dtype=bool)
    if len(evidence) < _MIN_RESULTS or not eligible.any():
        return None
    x, losses = evidence.x[:, :-1], evidence.losses
    if losses.min() == losses.max():
        means, deviations = losses[eligible], np.zeros(eligible.sum())
    else:
        with one_thread():
            means, deviations = _beliefs(features, x, losses, x[eligible])
    best = means.argmin()
    params = evidence.results[eligible][best].params
    return Recommendation(params, history.spec.objective.sign * float(means[best]), float(deviations[best]))


def _beliefs(features: Features, x: Array, losses: Array, queries: Array) -> tuple[Array, Array]:
    """The posterior mean and standard deviation of the loss at each query."""
    rng = np.random.default_rng(0)
    prior = Prior(features.groups, features.dimension, noise_shape=0.5)
    rows = rng.permutation(len(x))[:MAX_ROWS]
    theta, bend = fit_warped(prior, x[rows], losses[rows])
    warp = Warp(losses, bend)
    thetas = sample(prior, x, warp.values, theta, _SAMPLES, rng) if len(x) <= _FEW else [theta]
    beliefs = [GP(prior.hyperparameters(theta), x, warp.values).predict(queries) for theta in thetas]

    # Quadrature carries each normal belief back through the warp.
    nodes, weights = hermegauss(9)
    values = warp.inverse(np.hstack([b.mean[:, None] + b.deviation[:, None] * nodes for b in beliefs]))
    weights = np.tile(weights, len(beliefs))
    means = np.average(values, axis=1, weights=weights)
    return means, np.sqrt(np.average((values - means[:, None]) ** 2, axis=1, weights=weights))
