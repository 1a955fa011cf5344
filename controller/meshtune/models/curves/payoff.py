"""What training on is worth, given that it can be stopped again: an index in the manner of Gittins."""

from __future__ import annotations

import numpy as np
from scipy.special import ndtr, ndtri

from meshtune.models.curves.ladder import Forecast
from meshtune.space import Array


def _density(z: Array) -> Array:
    density: Array = np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)
    return density


# A standard normal in slices, which are thinnest among the best outcomes since those hold the gain.
_EDGES = np.array([0, 0.003, 0.02, 0.07, 0.18, 0.36, 0.62, 1])
_SHARES = np.diff(_EDGES)
_CENTRES = -np.diff(_density(ndtri(_EDGES))) / _SHARES


def payoff(forecast: Forecast, bar: float, costs: Array) -> Array:
    """The expected improvement on `bar` for each unit of expected cost, under the best plan of two steps.

    A plan trains up to some rung, and finishes only if the outlook there is among the best so many.
    `costs` (q, R) is the cost from now to each rung, and 0 for those that are behind.
    """
    settled = np.cumsum(forecast.reveals, axis=1)
    outlooks = forecast.mean[:, None, None] + np.sqrt(settled)[..., None] * _CENTRES
    rest = np.sqrt(settled[:, -1:] - settled + 1e-12)[..., None]
    z = np.maximum((bar - outlooks) / rest, -30)
    gains = np.cumsum(rest * (z * ndtr(z) + _density(z)) * _SHARES, axis=2)
    spent = costs[..., None] + _EDGES[1:] * (costs[:, -1:] - costs)[..., None]
    best: Array = (gains / spent).max(axis=(1, 2))
    return best


def chance(forecast: Forecast, bar: float) -> Array:
    """The probability of ending below `bar`."""
    probability: Array = ndtr((bar - forecast.mean) / forecast.deviation)
    return probability
