"""Asynchronous MADS: the update that follows each result, and the loop over iterations."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from meshtune.search.base import Move, Start, draw_new, first_start, generator, last_note
from meshtune.search.mads.barrier import Barrier, Outcome, violation
from meshtune.search.mads.iteration import Iteration
from meshtune.search.mads.mesh import Mesh
from meshtune.search.mads.samples import Samples
from meshtune.search.mads.state import Descent, State, result_of
from meshtune.space import Array, Space
from meshtune.spec.history import History, Result
from meshtune.spec.search import Polling

_NOTE = "mads"
_RELATIVE_TRIGGER = 0.1
_SCOUTS = 6
"""A restart draws this many points, and descends from the best."""
_SHORT = 0.3
"""A model's step of fewer frames than this shows that the minimum is near."""


class MadsSearch:
    """A result that beats the incumbent ends the iteration, whichever iteration launched it.

    An iteration fails once it has nothing left to launch, and as many results have come in as it launched.
    With one worker that is MADS as published. With more, a slow trial holds nothing up.
    """

    def __init__(self, space: Space, history: History, iteration: type[Iteration] = Iteration) -> None:
        assert isinstance(history.spec.search, Polling)
        self.space, self.history, self.settings = space, history, history.spec.search
        self._iteration = iteration
        self._mesh = Mesh.of(space, self.settings.frame)
        self._empty = Barrier(progressive=self.settings.barrier == "progressive")
        self._samples = Samples(space, history.results)
        self._prior = Samples(space, history.prior)

    def propose(self) -> Move:
        state = self._restore()
        for result in self.history.results[state.seen :]:
            if not result.trial.fidelity:
                self._take_in(state, result)
        state.seen = len(self.history.results)
        move = self._next(state)
        if isinstance(move, Start):
            return replace(move, notes={**move.notes, _NOTE: state.to_json()})
        return move

    def _restore(self) -> State:
        if note := last_note(self.history, _NOTE):
            return State.from_json(note, self.history, self._empty.progressive)
        return State(self._fresh(self._empty))

    def _next(self, state: State) -> Move:
        while (centres := state.descent.barrier.centres) and not self._scouting(state):
            iteration = self._around(state, self.space.encode(centres[0].params))
            start = iteration.advance()
            if not start and state.descent.awaited > 0 and self.history.running:
                start = iteration.spare()
            if start:
                return replace(start, notes=start.notes | iteration.sizes)
            self._fail(state, iteration)
        return self._open(state)

    def _open(self, state: State) -> Move:
        """With no incumbent: the starting point, the poll around it while it runs, or else anywhere."""
        if start := first_start(self.space, self.history):
            return start
        first = next((t for t in self.history.running if t.number >= state.since and not t.fidelity), None)
        if (
            first
            and not self._scouting(state)
            and (start := self._around(state, self.space.encode(first.params)).spare())
        ):
            return start
        return draw_new(self.space, self.history, generator(self.history), "restart")

    def _scouting(self, state: State) -> bool:
        return state.since > 0 and len(self.history.trials) < state.since + _SCOUTS

    def _take_in(self, state: State, result: Result) -> None:
        state.descent.awaited -= 1
        if result.trial.number < state.since:
            return
        from_side = result.trial.notes.get(_NOTE, {}).get("side")
        if main := self._moved(state.main, result):
            state.main, state.side, state.leads = main, None, []
            state.iteration += 1
        elif result.trial.origin == "neighbour":
            if self._triggers(state.main, result):
                state.leads.append(result.trial.number)
        elif state.side and from_side and (side := self._moved(state.side, result)):
            state.side = side
            state.iteration += 1

    def _moved(self, descent: Descent, result: Result) -> Descent | None:
        """The next iteration, if the result moves the centre."""
        before = descent.barrier.centres
        descent.barrier, outcome = descent.barrier.after(result)
        if outcome is Outcome.FAILURE or (before and descent.barrier.centres[0] is before[0]):
            return None
        note = result.trial.notes.get(_NOTE)
        if not before or not note or result.trial.origin in ("neighbour", "restart"):
            return self._fresh(descent.barrier)  # A jump, after which the old mesh says nothing.
        mesh = self._mesh.at((note["side"] or note["main"])["rungs"])
        step = self.space.encode(result.params) - self.space.encode(before[0].params)
        if outcome is Outcome.SUCCESS:
            frames = np.nan_to_num(np.abs(step) / mesh.frame).max()
            if result.trial.origin != "model" or frames > 1:
                mesh = mesh.enlarged(step)
            elif frames < _SHORT:
                mesh = mesh.refined(np.flatnonzero(~np.isnan(step)))
        return Descent(descent.barrier, mesh.rungs.tolist(), previous=before[0])

    def _fail(self, state: State, iteration: Iteration) -> None:
        """Go on with the side descent or begin the next. When there are none, refine the mesh or restart."""
        state.iteration += 1
        if side := state.side:
            # It ends when it would need a finer mesh than the one that it began with.
            rungs = np.maximum(iteration.mesh.refined(iteration.axes).rungs, state.main.rungs)
            state.side = Descent(side.barrier, rungs.tolist()) if (rungs < side.rungs).any() else None
        if not state.side and state.leads:
            lead = min(filter(None, (result_of(self.history, n) for n in state.leads)), key=lambda r: r.loss)
            state.leads.remove(lead.trial.number)
            state.side = Descent(self._empty.after(lead)[0], state.main.rungs)
        if state.side:
            return
        state.turn += 1
        main = self._around(state, self.space.encode(state.main.barrier.centres[0].params))
        if main.converged:
            state.main, state.since = self._fresh(self._empty), len(self.history.trials)
        else:
            state.main = Descent(state.main.barrier, main.mesh.refined(main.axes).rungs.tolist())

    def _triggers(self, main: Descent, neighbour: Result) -> bool:
        if not main.barrier.centres:
            return False
        best = main.barrier.centres[0]
        trigger = self.settings.trigger
        margin = _RELATIVE_TRIGGER * abs(best.loss) if trigger is None else trigger
        return neighbour.loss < best.loss + margin and violation(neighbour) <= violation(best)

    def _around(self, state: State, centre: Array) -> Iteration:
        mesh = self._mesh.at(state.descent.rungs)
        return self._iteration(
            self.space, self.history, self.settings, self._samples, self._prior, state, mesh, centre
        )

    def _fresh(self, barrier: Barrier) -> Descent:
        return Descent(barrier, self._mesh.rungs.tolist())
