"""Where trials succeed, and where constraints on their metrics hold: factors for an acquisition."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from meshtune.models.acquisition import Acquisition, improvement, log_pi
from meshtune.models.fit import Prior, fit
from meshtune.models.gp import GP
from meshtune.space import Array

_CONVICTION = 3.0


def constraint_model(prior: Prior, x: Array, excess: Array) -> GP:
    """A model that is at most 0 where a constraint holds, from its finite excess at the rows of `x`."""
    if excess.min() == 0:  # It only tells yes from no, so the border lies between the two.
        values = np.where(excess > 0, 1.0, -1.0)
    else:  # Linear near the border, and logarithmic for a count of parameters that is off by a thousandfold.
        sizes = np.abs(excess[excess != 0])
        values = np.arcsinh(excess / np.median(sizes))
        values /= np.sqrt(np.mean(values**2))
    return GP(prior.hyperparameters(fit(prior, x, values)), x, values)


def holds(model: GP) -> Acquisition:
    """The probability that a constraint holds."""
    return improvement(model, 0.0, log_pi)


def failure_model(prior: Prior, x: Array, failed: NDArray[np.bool_]) -> GP:
    """A model that is positive where trials fail. Failures that follow no pattern pass for its noise."""
    return constraint_model(prior, x, failed.astype(float))


def succeeds(model: GP) -> Acquisition:
    """The probability that a trial does not fail, sharpened.

    The objective is never observed where trials fail, so it goes on looking promising there, by a factor
    that a plain probability does not outweigh.
    """

    def rule(gain: Array, deviation: Array) -> tuple[Array, Array, Array]:
        values, by_gain, by_deviation = log_pi(_CONVICTION * gain, deviation)
        return values, _CONVICTION * by_gain, by_deviation

    return improvement(model, 0.0, rule)
