"""Chooses between a new configuration and a paused trial."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from meshtune.models.acquisition import Acquisition
from meshtune.models.curves.outlook import Outlook
from meshtune.models.gp import one_thread
from meshtune.search.auto.pauses import Pauses
from meshtune.search.auto.polish import Polish
from meshtune.search.auto.poll import Poll
from meshtune.search.auto.step import Chances, Promise
from meshtune.search.base import Move, Start, draw_new, generator, is_new, last_note
from meshtune.search.bayes.search import BayesSearch
from meshtune.search.maximise import Maximiser
from meshtune.space import Array
from meshtune.spec.bayes import Bayes
from meshtune.spec.parameters import Params

_INITIAL = 7
_ANCHORS = 5
_NOTE = "ladder"


class AutoSearch:
    """Without learning curves, its search step is Bayesian optimisation."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._space, self._history = outlook, outlook.features.space, outlook.history
        history = outlook.history
        settings = Bayes(method="bayes", acquisition="ei-per-second" if history.spec.budget.time else "ei")
        self._bayes = BayesSearch(self._space, history, settings)
        self._climb = Maximiser(outlook.features, history, candidates=400, starts=4, steps=15)
        self._mutate = Maximiser(outlook.features, history, candidates=160, starts=2, mutants=40, steps=0)
        self._poll = Poll(outlook.features, history)
        self._polish = Polish(self._space, history)
        self._chances = Chances(outlook, self._bayes.prior)
        self._pauses = Pauses(outlook)
        self._noted = last_note(history, _NOTE)
        if self._noted and len(self._noted["theta"]) == len(outlook.theta):
            outlook.theta, outlook.next_fit = np.array(self._noted["theta"]), self._noted["next"]

    def propose(self) -> Move:
        history, outlook = self._history, self._outlook
        with one_thread():
            if not history.spec.trial.max_epochs or not outlook.refresh():
                return self._pauses.unjudged() or self._without_curves()
            if move := self._pauses.urgent():
                return move
            return self._noting(self._pauses.instead_of(self._with_curves()))

    def _without_curves(self) -> Move:
        history, polled = self._history, []

        def choose(
            acquisition: Acquisition, anchors: Array, rng: np.random.Generator
        ) -> tuple[Params, float] | None:
            if self._poll.due and (start := self._poll(acquisition, anchors)):
                polled.append(start)
                return start.params, 0.0
            return self._climb(acquisition, anchors, rng)

        if not (history.count or history.prior) and is_new(
            self._space, history, middle := self._space.start()
        ):
            return Start(middle, "start")
        move = self._polish.propose() or self._bayes.propose(choose)
        return (
            replace(polled[0], notes=polled[0].notes | move.notes)
            if polled and isinstance(move, Start)
            else move
        )

    def _with_curves(self) -> Move:
        history, outlook, rng = self._history, self._outlook, generator(self._history)
        promise = Promise(outlook, self._chances.factors())
        anchors = outlook.ledger.points[outlook.anchors[:_ANCHORS]]
        if not (found := self._mutate(promise, anchors, rng)):
            outlook.hurdle = None
            return draw_new(self._space, history, rng)
        outlook.hurdle = promise.payoff(found[0])
        if history.count // history.spec.replicates + len(history.prior) < _INITIAL:
            return self._bayes.design.propose()
        return (self._poll.due and self._poll(promise, anchors)) or Start(found[0], "model")

    def _noting(self, move: Move) -> Move:
        """The fit goes into the record, so that a continued study carries on as it was."""
        note = {"theta": self._outlook.theta.tolist(), "next": self._outlook.next_fit}
        if not isinstance(move, Start) or note == self._noted:
            return move
        self._noted = note
        return replace(move, notes=move.notes | {_NOTE: note})
