"""How much a point is worth evaluating, when lower values are better.

Everything is a logarithm. Far from the best point an expected improvement underflows to zero, while its
logarithm still ranks points and has a slope to climb.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import erfcx, log_ndtr, ndtr

from meshtune.models.gp import GP
from meshtune.space import Array

_LOG_ROOT_TAU = 0.5 * math.log(2 * math.pi)
_SOFTNESS = 1e-3

Rule = Callable[[Array, Array], tuple[Array, Array, Array]]
"""From the gain (best - mean) and the deviation: the log of a worth, and its derivative by each of them."""


class Scores(NamedTuple):
    values: Array
    """The log of each point's worth: (q,)."""
    gradient: Callable[[], Array]
    """By the features, computed on demand: (q, f)."""


Acquisition = Callable[[Array], Scores]


def log_ei(gain: Array, deviation: Array) -> tuple[Array, Array, Array]:
    """Expected improvement: deviation * (z Φ(z) + φ(z)), where z = gain / deviation."""
    z = gain / deviation
    log_density = -0.5 * z**2 - _LOG_ROOT_TAU
    # Below zero, φ is factored out and Φ/φ comes from erfcx. Far below, 1 + z Φ/φ cancels, and tends to 1/z².
    below = z < 0
    cumulative = np.where(below, math.sqrt(math.pi / 2) * erfcx(np.abs(z) / math.sqrt(2)), ndtr(z))
    density = np.where(below, 1.0, np.exp(log_density))
    worth = deviation * np.where(z < -1e4, 1 / (1 + z**2), z * cumulative + density)
    return np.log(worth) + below * log_density, cumulative / worth, density / worth


def log_pi(gain: Array, deviation: Array) -> tuple[Array, Array, Array]:
    """Probability of improvement: Φ(gain / deviation)."""
    z = gain / deviation
    by_gain = math.sqrt(2 / math.pi) / erfcx(-np.minimum(z, 25) / math.sqrt(2)) / deviation
    return log_ndtr(z), by_gain, -z * by_gain


def log_lcb(gain: Array, deviation: Array, kappa: float = 2.0) -> tuple[Array, Array, Array]:
    """How far the lower confidence bound lies below the best: gain + kappa * deviation.

    It is bent smoothly to stay positive, which keeps the order and lets probabilities weigh it.
    """
    margin = gain + kappa * deviation
    radius = np.hypot(margin, _SOFTNESS)
    return np.arcsinh(margin / _SOFTNESS) + math.log(_SOFTNESS / 2), 1 / radius, kappa / radius


def despite_noise(rule: Rule, noise: float) -> Rule:
    """Discounts a rule by 1 - √(noise / (variance + noise)): where noise dominates, a trial teaches little.

    Plain EI can spend a whole study measuring one local minimum ever more precisely.
    """

    def discounted(gain: Array, deviation: Array) -> tuple[Array, Array, Array]:
        values, by_gain, by_deviation = rule(gain, deviation)
        total = np.sqrt(deviation**2 + noise)
        divisor = total * (total + math.sqrt(noise))
        slope = 2 / deviation - deviation / total**2 - deviation / divisor
        return values + np.log(deviation**2 / divisor), by_gain, by_deviation + slope

    return discounted


def improvement(gp: GP, best: Array | float, rule: Rule = log_ei) -> Acquisition:
    """The rule's worth against `best`. With fantasies, each has its own best and the worths are averaged."""

    def acquisition(x: Array) -> Scores:
        mean, deviation, chain = gp.predict(x)
        if mean.ndim == 1:
            values, by_gain, by_deviation = rule(best - mean, deviation)
            return Scores(values, lambda: chain(-by_gain, by_deviation))
        each, by_gain, by_deviation = rule(best - mean, deviation[:, None])
        values, shares = _log_mean(each)
        return Scores(values, lambda: chain(-shares * by_gain, (shares * by_deviation).sum(axis=1)))

    return acquisition


def per_cost(log_cost: GP) -> Acquisition:
    """One over the cost that a model of its logarithm expects."""
    return improvement(log_cost, 0.0, lambda gain, _: (gain, np.ones_like(gain), np.zeros_like(gain)))


def product(factors: Sequence[Acquisition]) -> Acquisition:
    """Such as an improvement times the probability that it is feasible."""

    def acquisition(x: Array) -> Scores:
        scores = [factor(x) for factor in factors]
        values = sum((s.values for s in scores), np.zeros(len(x)))
        return Scores(values, lambda: sum((s.gradient() for s in scores), np.zeros(x.shape)))

    return factors[0] if len(factors) == 1 else acquisition


def average(parts: Sequence[Acquisition]) -> Acquisition:
    """The mean worth, as over samples of the hyperparameters."""

    def acquisition(x: Array) -> Scores:
        scores = [part(x) for part in parts]
        values, shares = _log_mean(np.column_stack([s.values for s in scores]))
        return Scores(values, lambda: np.einsum("qp,pqf->qf", shares, [s.gradient() for s in scores]))

    return parts[0] if len(parts) == 1 else acquisition


def holding(inner: Acquisition, last: Sequence[float]) -> Acquisition:
    """An acquisition over the first features, while the last ones stay at these values."""

    def acquisition(x: Array) -> Scores:
        values, gradient = inner(np.hstack([x, np.broadcast_to(last, (len(x), len(last)))]))
        return Scores(values, lambda: gradient()[:, : x.shape[1]])

    return acquisition


def _log_mean(logs: Array) -> tuple[Array, Array]:
    """The log of each row's mean, and each entry's share in it."""
    peak = logs.max(axis=1, keepdims=True)
    worths = np.exp(logs - peak)
    total = worths.sum(axis=1, keepdims=True)
    return (peak + np.log(total / logs.shape[1]))[:, 0], worths / total
