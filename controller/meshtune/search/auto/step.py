"""The search step for trainings: the configuration whose curve should end best."""

from __future__ import annotations

import math

import numpy as np

from meshtune.models.acquisition import Acquisition, Scores, holding, log_ei, product
from meshtune.models.curves.outlook import Outlook
from meshtune.models.curves.payoff import payoff
from meshtune.models.fit import Prior
from meshtune.models.kernels import squared_distances
from meshtune.search.bayes.evidence import gather
from meshtune.search.bayes.search import chances
from meshtune.space import Array
from meshtune.spec.parameters import Params
from meshtune.spec.records import TrialRecord

MANY_DIMENSIONS = 10
_ANCHORS = 5
_RADIUS, _WALL = 1.0, 5.0
_THRIFT = 0.5
_GROWTH = 1.25


class Chances:
    """That a trial neither fails nor breaks a constraint. Fitted again after each one that did."""

    def __init__(self, outlook: Outlook, prior: Prior) -> None:
        self._features, self._history, self._prior = outlook.features, outlook.history, prior
        self._points: dict[TrialRecord, Array] = {}
        self._read = self._fitted = 0
        self._factors: list[Acquisition] = []

    def factors(self) -> list[Acquisition]:
        results = self._history.results
        news = any(not result.feasible for result in results[self._read :])
        self._read = len(results)
        if news or (self._factors and self._read > _GROWTH * self._fitted):
            evidence = gather(self._features, self._history, self._points).thinned()
            factors, _ = chances(self._prior, evidence, evidence.x[:0])
            self._factors, self._fitted = [holding(factor, [0]) for factor in factors], self._read
        return self._factors


class Promise:
    """The acquisition, for an outlook that has just been refreshed. It has no gradient.

    In many dimensions nearly every point is unlike any trial, so its uncertainty alone would look promising.
    There the search keeps to a trust region around the anchors.
    """

    def __init__(self, outlook: Outlook, factors: list[Acquisition]) -> None:
        self._outlook, self._chances = outlook, product(factors)
        self._ladder, expected = outlook.expecting(outlook.history.running)
        self._target = min(outlook.target, expected)
        self.anchors = outlook.ledger.points[outlook.anchors[:_ANCHORS]]
        """The points of the most promising trials."""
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
