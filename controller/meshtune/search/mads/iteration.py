"""One iteration of MADS: the stages that it goes through until a trial succeeds."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from meshtune.models.quadratic import Quadratic, coefficients
from meshtune.search.base import Start, generator, is_new
from meshtune.search.mads.mesh import Indices, Mesh
from meshtune.search.mads.neighbours import neighbours
from meshtune.search.mads.poll import angles, basis, closings, polled_axes, reach
from meshtune.search.mads.samples import Samples
from meshtune.search.mads.state import State
from meshtune.space import Array, Space
from meshtune.spec.history import History
from meshtune.spec.parameters import Params
from meshtune.spec.records import Fidelity
from meshtune.spec.search import Polling

_STRIDE = 3
"""A speculative step, in lengths of the step that succeeded."""
_TRUST = 2
"""How far from the centre the model is searched, in frames."""
_FINER = 1_000
"""Search points lie on a mesh this much finer than the poll's, which at first is as coarse as the frame."""
_MODEL_POINTS = 250
_NOISE_FRAME = 0.02
"""In larger frames, the shape of a function can pass for noise."""


@dataclass
class Iteration:
    """Built afresh for each proposal. A stage gives its next launch, or None once it is over."""

    space: Space
    history: History
    settings: Polling
    samples: Samples
    prior: Samples
    state: State
    mesh: Mesh
    centre: Array

    def advance(self) -> Start | None:
        """The next launch of the first stage that has one."""
        descent = self.state.descent
        stages = [self.speculate, self.search, self.poll, self.promote, self.close, self.flank, self.extend]
        while descent.stage < len(stages):
            if start := stages[descent.stage]():
                descent.tries += 1
                descent.awaited += not start.fidelity
                return start
            descent.stage, descent.tries = descent.stage + 1, 0
        return None

    def speculate(self) -> Start | None:
        """After a success, further the same way, unless the model expects nothing there."""
        if self.state.descent.tries or self.heading is None or not self.settings.speculative:
            return None
        step = self.mesh.project(_STRIDE * self.heading[None], self.axes, _FINER)
        if self.model and self.order(np.vstack([np.zeros_like(step), step]))[0] == 0:
            return None
        return self.first_new(step, "speculative")

    def search(self) -> Start | None:
        """The minimum of the quadratic model."""
        if self.state.descent.tries or not self.model:
            return None
        x = self.centre[self.axes]
        step = self.model.minimise(
            np.maximum(-x / self.frame, -_TRUST), np.minimum((1 - x) / self.frame, _TRUST)
        )
        # It may end just beyond a constraint on parameters, and then a shorter step will do.
        steps = self.mesh.project(np.outer([1, 0.99, 0.9, 0.5], step * self.frame), self.axes, _FINER)
        return self._first_of(islice(filter(self.space.allows, self._configurations(steps)), 1), "model")

    def poll(self) -> Start | None:
        """The most promising direction not yet taken. With a ranking surrogate, its cheap training."""
        polled, n = self.state.descent.polled, len(self.axes)
        period = 2 * n if self.settings.directions == "2n" else n  # n+1 takes one of each opposite pair.
        taken = {index % period for index in polled}
        points = reach(self.space, self.mesh, self.centre, self.axes, self.steps)
        for index in self.order(self.steps):
            if index % period in taken or self._is_centre(points[index]):
                continue
            params = self.space.decode(points[index])
            if not is_new(self.space, self.history, params):
                continue
            polled.append(index)
            if not self.fidelity:
                return Start(params, "poll")
            if not self.history.tried(params, self.fidelity):
                return Start(params, "ranking", fidelity=self.fidelity)
            taken.add(index % period)
        return None

    def promote(self) -> Start | None:
        """The poll points in the order of their cheap trainings, without waiting for those still running."""
        if not self.fidelity:
            return None

        def rank(params: Params) -> tuple[bool, float]:
            result = self.history.result(params, self.fidelity)
            return (not result.feasible, result.loss) if result else (False, math.inf)

        candidates = self._configurations(self.steps[self.state.descent.polled])
        return self._first_of(sorted(candidates, key=rank), "poll")

    def close(self) -> Start | None:
        """The last of n+1 directions."""
        descent, n = self.state.descent, len(self.axes)
        if descent.tries or self.settings.directions == "2n" or not n:
            return None
        taken = self.steps[[i + n if i + n in descent.polled else i for i in range(n)]]
        steps = closings(taken, self.mesh, self.axes, generator(self.history))
        return self.first_new(steps[self.order(steps)] if self.model else steps, "poll")

    def flank(self) -> Start | None:
        """Two opposite directions around the secondary centre."""
        centres = self.state.descent.barrier.centres
        if len(centres) < 2:
            return None
        centre = self.space.encode(centres[1].params)
        axes = polled_axes(self.space, centre)
        step = basis(self.mesh, axes, self.generator())[:1]
        points = reach(self.space, self.mesh, centre, axes, np.vstack([step, -step]))
        return self._first_of(map(self.space.decode, points), "poll")

    def extend(self) -> Start | None:
        """The neighbours in categories and lengths. Before a run ends, every choice has had its turn."""
        if self.state.side:
            return None
        params = self.state.main.barrier.centres[0].params
        choices = max((axis.levels for axis in self.space.axes if axis.nominal), default=0)
        turns = range(self.state.turn, self.state.turn + (max(choices - 1, 1) if self.converged else 1))
        return self._first_of(
            (p for turn in turns for p in neighbours(self.space, params, turn)), "neighbour"
        )

    def spare(self) -> Start | None:
        """Work for a free worker while the poll is out: more directions on the same mesh."""
        steps = basis(self.mesh, self.axes, generator(self.history))
        steps = np.vstack([steps, -steps])
        return self.first_new(steps[self.order(steps)], "poll")

    @cached_property
    def converged(self) -> bool:
        """Whether a finer mesh has nothing more to show."""
        return self.mesh.finest(self.axes, self.settings.min_frame) or self._lost_in_noise()

    def _lost_in_noise(self) -> bool:
        """Scores that differ as much within the frame as far outside it are noise, or a plateau."""
        if not self.mesh.finest(self.axes, _NOISE_FRAME):
            return False
        steps, values = self.samples.near(self.centre, self.axes, self.frame, _MODEL_POINTS)
        alike = ~steps[:, self.mesh.grain[self.axes] > 0].any(axis=1)
        distance, gaps = np.abs(steps[alike]).max(axis=1), np.abs(values[alike, 0] - values[:1, 0])
        inner, outer = gaps[(distance > 0) & (distance < 2)], gaps[(distance > 4) & (distance < 20)]
        return min(len(inner), len(outer)) > len(self.axes) and bool(np.median(inner) >= np.median(outer) / 2)

    @property
    def sizes(self) -> dict[str, float]:
        """The typical frame and mesh size, for the report."""
        sizes = {"frame": self.frame, "mesh": self.mesh.size[self.axes]}
        return {name: float(np.median(size)) for name, size in sizes.items() if len(size)}

    @cached_property
    def axes(self) -> Indices:
        return polled_axes(self.space, self.centre)

    @cached_property
    def frame(self) -> Array:
        return self.mesh.frame[self.axes]

    @cached_property
    def steps(self) -> Array:
        """The 2n directions of this iteration: step i + n is the opposite of step i."""
        steps = basis(self.mesh, self.axes, self.generator())
        return np.vstack([steps, -steps])

    @cached_property
    def heading(self) -> Array | None:
        """The step that succeeded last."""
        if not (previous := self.state.descent.previous):
            return None
        return np.nan_to_num(self.centre - self.space.encode(previous.params))[self.axes]

    @cached_property
    def fidelity(self) -> Fidelity | None:
        ranking = self.settings.ranking
        return ranking.fidelity(self.history.spec) if ranking else None

    @cached_property
    def model(self) -> Quadratic | None:
        """Over steps in frames. Earlier results stand in until the study has enough of its own."""
        n = len(self.axes)
        count = min(2 * coefficients(n), _MODEL_POINTS)
        for samples in (self.samples, self.prior) if n and self.settings.quadratic else ():
            steps, values = samples.near(self.centre, self.axes, self.frame, count)
            if len(steps) > n:
                return Quadratic.around(steps, values)
        return None

    def order(self, steps: Array) -> list[int]:
        """The most promising first: by the model, or else by the angle to the last success."""
        if self.model:
            x = self.centre[self.axes]
            predicted = self.model((np.clip(x + steps, 0, 1) - x) / self.frame)
            keys = [predicted[:, 0], np.linalg.norm(np.maximum(predicted[:, 1:], 0), axis=1)]
        elif self.heading is not None:
            keys = [angles(steps / self.frame, self.heading / self.frame)]
        else:
            keys = [self.generator().random(len(steps))]
        return [int(index) for index in np.lexsort(keys)]

    def first_new(self, steps: Array, origin: str) -> Start | None:
        return self._first_of(self._configurations(steps), origin)

    def _configurations(self, steps: Array) -> Iterable[Params]:
        points = reach(self.space, self.mesh, self.centre, self.axes, steps)
        return (self.space.decode(point) for point in points if not self._is_centre(point))

    def _is_centre(self, point: Array) -> bool:
        return np.allclose(point[self.axes], self.centre[self.axes], rtol=0, atol=1e-13)

    def _first_of(self, candidates: Iterable[Params], origin: str) -> Start | None:
        return next((Start(p, origin) for p in candidates if is_new(self.space, self.history, p)), None)

    def generator(self) -> np.random.Generator:
        """The same throughout the iteration."""
        return np.random.default_rng([self.history.spec.seed, self.state.iteration, len(self.space)])
