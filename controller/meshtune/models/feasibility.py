"""Where trials succeed, and where constraints on their metrics hold: factors for an acquisition."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from meshtune.models.acquisition import Acquisition, improvement, log_pi
from meshtune.models.fit import Prior, fit
from meshtune.models.gp import GP
from meshtune.space import Array

_SHARPNESS = 5.0
_REFITS, _SWEEPS, _DAMPING = 2, 6, 0.3


def constraint_model(prior: Prior, x: Array, excess: Array) -> GP:
    """A model that is at most 0 where a constraint holds, from its finite excess at the rows of `x`."""
    if excess.min() == 0:  # It only tells yes from no.
        return failure_model(prior, x, excess > 0)
    typical = float(np.quantile(np.abs(excess[excess != 0]), 0.5, method="lower"))
    # Linear near the border, and logarithmic for a count of parameters that is off by a thousandfold.
    values = np.arcsinh(np.clip(excess, -1e6 * typical, 1e6 * typical) / typical)
    values /= np.sqrt(np.mean(values**2))
    return GP(prior.hyperparameters(fit(prior, x, values)), x, values)


def holds(model: GP) -> Acquisition:
    """The probability that a constraint holds."""
    return improvement(model, 0.0, log_pi)


def failure_model(prior: Prior, x: Array, failed: NDArray[np.bool_]) -> GP:
    """A classifier, positive where trials fail. Failures that follow no pattern pass for its noise.

    Regression on the labels would need short lengthscales to follow the step, and so forget a region as
    soon as it left the points in it. Here only the sign is observed. Expectation propagation finds for each
    label the noisy value that says the same, which leaves an ordinary regression.
    """
    signs = np.where(failed, 1.0, -1.0)
    prior = replace(prior, noise_shape=1.0)
    theta = prior.start.copy()
    theta[-2] = math.log(0.01)
    gp = GP(prior.hyperparameters(theta), x, signs, np.ones(len(x)))
    for refits_left in reversed(range(_REFITS + 1)):
        for _ in range(_SWEEPS):
            gp = GP(prior.hyperparameters(theta), x, *_stand_ins(gp, signs))
        if refits_left:
            theta = fit(prior, x, gp.y, gp.noise, start=theta)
    return gp


def succeeds(model: GP) -> Acquisition:
    """Near 1 where success is a standard deviation clear of failure, and falling steeply beyond.

    The objective is never observed where trials fail, so it goes on looking promising there, by a factor
    that a plain probability of success does not outweigh.
    """

    def rule(gain: Array, deviation: Array) -> tuple[Array, Array, Array]:
        values, by_gain, by_deviation = log_pi(_SHARPNESS * (gain - deviation), deviation)
        return values, _SHARPNESS * by_gain, by_deviation - _SHARPNESS * by_gain

    return improvement(model, 0.0, rule)


def _stand_ins(gp: GP, signs: Array) -> tuple[Array, Array]:
    """Values and noise variances that move each point's belief as its sign does, given the other points."""
    mean, variance = gp.left_out()
    variance = np.maximum(variance - gp.noise, 1e-9)
    slope = signs * log_pi(signs * mean, np.sqrt(variance))[1]
    curvature = np.clip(slope * (slope + mean / variance), 1e-6, (1 - 1e-6) / variance)
    precision = curvature / (1 - curvature * variance)
    # All points are updated at once, which overshoots unless part of the old is kept.
    old, new = _DAMPING / gp.noise, (1 - _DAMPING) * precision
    return (old * gp.y + new * (mean + slope / curvature)) / (old + new), 1 / (old + new)
