"""A study's one model of its learning curves, from which it both proposes and stops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meshtune.models.curves.ladder import Curves, Forecast, Ladder, fit_ladder
from meshtune.models.curves.ledger import Ledger
from meshtune.models.curves.payoff import chance, payoff
from meshtune.models.curves.prior import LadderPrior
from meshtune.models.curves.purse import Purse
from meshtune.models.curves.rungs import Standing
from meshtune.models.features import Features
from meshtune.models.fit import Prior, fit_warped, subset
from meshtune.models.gp import GP
from meshtune.models.warp import Warp
from meshtune.space import Array, Space
from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord

LEEWAY = "leeway"
"""The note by which a search multiplies the payoff of a trial."""

_MAX_TRIALS = 200
_GROWTH, _MAX_GROWTH = 1.35, 200
_AMBITION, _FARSIGHT = 0.028, 15
_LONG_SHOT = 0.02
_FULL_CURVES = 3


class Outlook:
    """Call `refresh` first. Values are on the scale of a `Standing`, where the best score is about 0."""

    ladder: Ladder
    bar: float
    """What a trial has to beat. It is infinite until a trial has met the constraints."""

    def __init__(self, space: Space, history: History) -> None:
        self.history, self.features = history, Features(space)
        self.ledger = Ledger(self.features, history)
        self._prior = LadderPrior(self.features, len(self.ledger.rungs))
        self.theta, self.next_fit = self._prior.centre, 6
        self.hurdle: float | None = None
        """The payoff of the best untried configuration. Set by a search that would launch it instead."""
        self._unseen: set[int] = set()
        self._ready = False

    def refresh(self, but: TrialRecord | None = None) -> bool:
        """Take in what the trials have shown. Returns whether there are curves to go by.

        A trial's own values so far do not bear on the rungs ahead of it, so to judge it they can wait.
        """
        self._unseen |= self.ledger.update()
        if not self.ledger.has_curves or not len(rows := self.ledger.informative):
            return False
        if not self._ready or self._unseen - {but and but.number}:
            self._learn(rows)
        self.purse = Purse(self.ledger)
        best = self.history.best
        self.bar = self._value(self.history.loss(best)) if best else math.inf
        return True

    @property
    def target(self) -> float:
        """Beyond the bar, since a small gain counts for nothing if there is budget left to outdo it."""
        ahead = min(self.purse.trainings - 1, _FARSIGHT * self.purse.share)
        return min(self.bar, self._worst) - _AMBITION * max(ahead, 0)

    @property
    def anchors(self) -> NDArray[np.intp]:
        """The trials that the model has seen, the most promising first."""
        return self._rows[np.argsort(self.ladder.forecast(self._curves).mean, kind="stable")]

    def forecast(self, trials: Sequence[TrialRecord]) -> Forecast:
        return self.ladder.forecast(self._of([trial.number for trial in trials]))

    def untried(self, x: Array) -> Curves:
        return Curves(x, self._hints(x), np.full((len(x), len(self.ledger.rungs)), np.nan))

    def expecting(self, trials: Sequence[TrialRecord]) -> tuple[Ladder, float]:
        """The model if these trials turn out as expected, and the best that is expected of them."""
        if not trials:
            return self.ladder, math.inf
        numbers = [trial.number for trial in trials][-_MAX_TRIALS:]
        theirs, others = self._of(numbers), ~np.isin(self._rows, numbers)
        theirs = theirs._replace(values=self.ladder.forecast(theirs).path)
        both = Curves(*(np.concatenate([a[others], b]) for a, b in zip(self._curves, theirs, strict=True)))
        return Ladder(self._prior, self.theta, both), float(theirs.values[:, -1].min())

    def merits(self, trials: Sequence[TrialRecord], *, launch: bool = False) -> Array:
        """At least 1 for a trial that should train on, and higher the more so.

        While epochs are scarce it must pay as well as a new trial would. Otherwise it needs only a chance.
        """
        forecast = self.forecast(trials)
        if not self.competing:
            untested = self.ledger.full_curves < _FULL_CURVES
            merits = chance(forecast, self.bar) / _LONG_SHOT + untested
        else:
            x = self.ledger.x[[trial.number for trial in trials]]
            costs = self.purse.costs(x, [trial.epochs for trial in trials], launch=launch)
            merits = payoff(forecast, self.target, costs) / max(self.hurdle or 0, 1e-300)
            merits *= [trial.notes.get(LEEWAY, 1) for trial in trials]
        return np.where([bool(self.ledger.broken(trial)) for trial in trials], 0.0, merits)

    @property
    def competing(self) -> bool:
        return self.hurdle is not None and self.bar < math.inf and self.purse.scarce

    def evidence(self, trial: TrialRecord) -> str:
        """Why a trial of low merit goes no further."""
        if constraint := self.ledger.broken(trial):
            return f"it breaks {constraint}, which training does not change"
        history, now = self.history, f"at {trial.score:.4g} after epoch {trial.epochs}"
        if not (best := history.best) or history.loss(trial) <= history.loss(best):
            return f"{now}, no trial is ahead of it, but more epochs promise little gain"
        odds = float(chance(self.forecast([trial]), self.bar)[0])
        percent = f"{odds:.0%}" if odds >= 0.01 else "under 1%"
        text = f"{now}, its chance of beating trial {best.number} ({best.score:.4g}) is {percent}"
        return text + (", and other trials promise more for each epoch" if odds >= _LONG_SHOT else "")

    def _learn(self, rows: NDArray[np.intp]) -> None:
        losses = self.ledger.losses[rows]
        self._standing = Standing(losses)
        depths = (~np.isnan(losses)).sum(axis=1)
        if len(rows) > _MAX_TRIALS:
            latest = self._standing(losses)[np.arange(len(rows)), depths - 1]
            rows = rows[subset(self.ledger.x[rows], latest - depths, _MAX_TRIALS)]
        self._rows, self._curves = rows, self._of(rows)
        self._worst = float(np.nanmax(self._curves.values))
        if (size := int(depths.sum())) >= self.next_fit:
            self.theta = fit_ladder(self._prior, self._curves, self.theta).round(3)
            self.next_fit = min(math.ceil(size * _GROWTH), size + _MAX_GROWTH)
        self.ladder = Ladder(self._prior, self.theta, self._curves)
        self._unseen, self._ready = set(), True

    def _of(self, rows: Sequence[int] | NDArray[np.intp]) -> Curves:
        x = self.ledger.x[rows]
        return Curves(x, self._hints(x), self._standing(self.ledger.losses[rows]))

    def _value(self, loss: float) -> float:
        return float(self._standing(np.full(len(self.ledger.rungs), loss))[-1])

    def _hints(self, x: Array) -> Array:
        return self._earlier.predict(x).mean if self._earlier else np.zeros(len(x))

    @cached_property
    def _earlier(self) -> GP | None:
        """A model of the results from `warmStart`. The ladder learns how far it carries over."""
        results = [result for result in self.history.prior if result.loss < math.inf]
        if len(results) < 2:
            return None
        x = self.features(np.array([self.features.space.encode(result.params) for result in results]))
        losses = np.array([result.loss for result in results])
        rows = subset(x, losses, _MAX_TRIALS)
        prior = Prior(self.features.groups, self.features.dimension)
        theta, bend = fit_warped(prior, x[rows], losses[rows])
        return GP(prior.hyperparameters(theta), x[rows], Warp(losses[rows], bend).values)
