"""Delta-MADS: MADS whose search step is Delta-DOGS on the floats, aiming at a moving target."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from meshtune.models.delaunay import interpolant
from meshtune.search.base import Start, last_note
from meshtune.search.delta_dogs.step import SearchFunction, candidates, capacity
from meshtune.search.mads.iteration import Iteration
from meshtune.search.mads.mesh import Indices
from meshtune.search.mads.method import MadsSearch
from meshtune.space import Array
from meshtune.spec.search import DeltaMads

_STEP = 0.5
"""The target's default step, as a share of the way from the best loss to the worst."""


class DeltaIteration(Iteration):
    settings: DeltaMads

    def search(self) -> Start | None:
        if self.state.descent.tries >= self.settings.search_trials or not len(free := self._subspace()):
            return None
        steps, values = self.samples.near(
            self.centre, self.axes, np.ones(len(self.axes)), capacity(len(free))
        )
        feasible = (values[:, 1:] <= 0).all(axis=1)
        if feasible.sum() < 2:
            return None
        losses = np.where(feasible, values[:, 0], values[feasible, 0].max())
        model, target = interpolant(steps, losses), self._target(losses)
        x = self.centre[self.axes][free]

        def steps_to(points: Array) -> Array:
            full = np.zeros((len(points), len(self.axes)))
            full[:, free] = points - x
            return full

        # Every nearby point shapes the interpolant, but only those in the subspace lower its uncertainty.
        inside = ~np.delete(steps, free, axis=1).any(axis=1)
        visited = np.vstack([x, x + steps[inside][:, free]]).round(6)
        ranked = candidates(SearchFunction(lambda points: model(steps_to(points)), target), visited, x)
        start = self.first_new(self.mesh.project(steps_to(ranked), self.axes), "delta-dogs")
        return start and replace(start, notes={"target": [self.state.iteration, target]})

    def _subspace(self) -> Indices:
        """The floats that this iteration searches, as positions among the polled axes."""
        reals = np.flatnonzero(self.mesh.grain[self.axes] == 0)
        return np.sort(self.generator().permutation(reals)[: self.settings.subspace])

    def _target(self, losses: Array) -> float:
        """Once an iteration, it moves down if it has been reached and else up."""
        best = float(losses.min())
        epsilon = self.settings.epsilon or _STEP * (float(losses.max()) - best)
        if not (note := last_note(self.history, "target")):
            first = self.settings.target
            return best - epsilon if first is None else self.history.spec.objective.sign * first
        iteration, target = note
        if iteration != self.state.iteration:
            target += -epsilon if best <= target else epsilon
        return float(target)


build = partial(MadsSearch, iteration=DeltaIteration)
