"""The search step for trainings: the configuration whose curve should end best."""

from __future__ import annotations

import math

import numpy as np

from meshtune.models.acquisition import Acquisition, Scores, log_ei, product
from meshtune.models.curves.outlook import Outlook
from meshtune.models.curves.payoff import payoff
from meshtune.models.kernels import squared_distances
from meshtune.space import Array
from meshtune.spec.parameters import Params

MANY_DIMENSIONS = 10
_ANCHORS = 5
_RADIUS, _WALL = 1.0, 5.0
_THRIFT = 0.5


class Promise:
    """The acquisition, for an outlook that has just been refreshed. It has no gradient.

    In many dimensions nearly every point is unlike any trial, so its uncertainty alone would look promising.
    There the search keeps to a trust region around the anchors.
    """

    def __init__(self, outlook: Outlook, factors: list[Acquisition]) -> None:
        self._outlook, self._chances = outlook, product(factors)
        self._ladder, expected = outlook.expecting(outlook.history.running)
        self._target = min(outlook.target, expected)
        best = [outlook.history.best.number] if outlook.history.best else []
        self.anchors = outlook.ledger.points[list(dict.fromkeys([*best, *outlook.anchors]))[:_ANCHORS]]
        """The points of the best trial that meets the constraints, and of the most promising ones."""
        self._centres = outlook.features(self.anchors)

    def __call__(self, x: Array) -> Scores:
        forecast = self._ladder.forecast(self._outlook.untried(x), luck=False)
        values = log_ei(self._target - forecast.mean, forecast.deviation)[0] + self._chances(x).values
        values -= _THRIFT * np.log(self._outlook.purse.pace(x))
        if self._outlook.features.dimension > MANY_DIMENSIONS:
            values -= _WALL * np.maximum(squared_distances(x, self._centres).min(axis=1) - _RADIUS**2, 0)
        return Scores(values, lambda: np.zeros(x.shape))

    def payoff(self, params: Params) -> float:
        """What a trial of this configuration would gain for each epoch."""
        outlook = self._outlook
        x = outlook.features(outlook.features.space.encode(params)[None])
        forecast = self._ladder.forecast(outlook.untried(x), luck=False)
        rate = payoff(forecast, outlook.target, outlook.purse.costs(x, [0], launch=True))[0]
        return float(rate) * math.exp(self._chances(x).values[0])
