"""Chooses between a new configuration and a paused trial."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from meshtune.models.curves.outlook import Outlook
from meshtune.models.gp import one_thread
from meshtune.search.auto.pauses import Pauses
from meshtune.search.auto.plain import PlainSearch
from meshtune.search.auto.poll import Poll
from meshtune.search.auto.step import MANY_DIMENSIONS, Chances, Promise
from meshtune.search.base import Move, Start, draw_new, generator, last_note
from meshtune.search.maximise import Maximiser

_INITIAL = 7
_POLL_PERIOD = 2
_HURDLE = 0.75
"""Below 1, because a trial that goes on also teaches the model about late epochs."""
_POLL_HURDLE = 0.4
"""The poll runs because the model has stalled, so the model's doubts about its trials count for less."""
_NOTE = "ladder"


class AutoSearch:
    def __init__(self, outlook: Outlook) -> None:
        self._outlook, self._space, self._history = outlook, outlook.features.space, outlook.history
        history = outlook.history
        self._plain = PlainSearch(self._space, history)
        self._maximiser = Maximiser(outlook.features, history, candidates=160, starts=2, mutants=40, steps=0)
        self._poll = Poll(outlook.features, history, _POLL_PERIOD)
        self._chances = Chances(outlook, self._plain.bayes.prior)
        self._pauses = Pauses(outlook)
        self._noted = last_note(history, _NOTE)
        if self._noted and len(self._noted["theta"]) == len(outlook.theta):
            outlook.theta, outlook.next_fit = np.array(self._noted["theta"]), self._noted["next"]

    def propose(self) -> Move:
        history, outlook = self._history, self._outlook
        with one_thread():
            if not history.spec.trial.max_epochs or not outlook.refresh():
                return self._pauses.unjudged() or self._plain.propose()
            if move := self._pauses.urgent():
                return move
            return self._noting(self._pauses.instead_of(self._new()))

    def _new(self) -> Move:
        history, outlook, rng = self._history, self._outlook, generator(self._history)
        promise = Promise(outlook, self._chances.factors())
        if not (found := self._maximiser(promise, promise.anchors, rng)):
            outlook.hurdle = None
            return draw_new(self._space, history, rng)
        outlook.hurdle = _HURDLE * promise.payoff(found[0])
        # In many dimensions, a point drawn at random teaches less than one near a start that the user chose.
        local = self._space.has_defaults and outlook.features.dimension > MANY_DIMENSIONS
        if not local and history.count // history.spec.replicates + len(history.prior) < _INITIAL:
            return self._plain.bayes.design.propose()
        if polled := self._poll.propose(promise):
            outlook.hurdle *= _POLL_HURDLE
        return polled or Start(found[0], "model")

    def _noting(self, move: Move) -> Move:
        """The fit goes into the record, so that a continued study carries on as it was."""
        note = {"theta": self._outlook.theta.tolist(), "next": self._outlook.next_fit}
        if not isinstance(move, Start) or note == self._noted:
            return move
        self._noted = note
        return replace(move, notes=move.notes | {_NOTE: note})
