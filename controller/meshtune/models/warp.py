"""Turns losses into values that a stationary Gaussian process can model."""

from __future__ import annotations

import math

import numpy as np

from meshtune.space import Array

_CEILING = 1e6  # In spreads above the best. How much worse a hopeless trial was says nothing more.


class Warp:
    """Standardised log(1 + bend * (loss - best) / spread), where the spread runs from best to median.

    A small bend leaves the shape alone, as suits accuracies and additive noise. A large one is the logarithm
    that losses over orders of magnitude need. `fit_warped` finds the bend that the data support.
    """

    def __init__(self, losses: Array, bend: float = 1.0) -> None:
        distinct = np.unique(losses)  # A plateau of hopeless trials counts once.
        self._best, self._bend = float(distinct[0]), bend
        self._spread = float(distinct[len(distinct) // 2]) - self._best or 1.0
        self._rises = self._rise(losses)
        logs = np.log1p(self._rises)
        self._centre, self._scale = float(logs.mean()), float(logs.std()) or 1.0
        self.values: Array = (logs - self._centre) / self._scale
        """The given losses, warped."""

    def __call__(self, losses: Array) -> Array:
        """Warp other losses. Below the best, it continues as a straight line."""
        rises = self._rise(losses)
        logs: Array = np.log1p(np.maximum(rises, 0)) + np.minimum(rises, 0)
        return (logs - self._centre) / self._scale

    def inverse(self, values: Array) -> Array:
        logs = values * self._scale + self._centre
        rises: Array = np.expm1(np.maximum(logs, 0)) + np.minimum(logs, 0)
        return self._best + self._spread * (rises / self._bend)

    @property
    def log_jacobian(self) -> float:
        """Added to the log likelihood of `values`, it gives that of the losses."""
        log_unit = math.log(self._spread) + math.log(self._scale / self._bend)
        return float(-np.log1p(self._rises).sum() - len(self._rises) * log_unit)

    def bend_gradient(self, by_values: Array) -> float:
        """The derivative of f(values) + `log_jacobian` by the log of the bend, given the gradient of f."""
        shifts = self._rises / (1 + self._rises)
        count, total = len(shifts), shifts.sum()
        stretch = self.values @ shifts / count
        moves = (shifts - total / count - stretch * self.values) / self._scale
        return float(by_values @ moves + count - total - count * stretch / self._scale)

    def _rise(self, losses: Array) -> Array:
        return np.minimum(losses - self._best, _CEILING * self._spread) / self._spread * self._bend
