"""Search along a scrambled Sobol sequence."""

from dataclasses import replace

import numpy as np
from scipy.stats import qmc

from meshtune.search.base import Move, Start, draw_new, generator, is_new, last_note
from meshtune.space import Space
from meshtune.spec.history import History

_SKIPS = 256


class SobolSearch:
    def __init__(self, space: Space, history: History) -> None:
        self._space, self._history = space, history
        self._sequence = qmc.Sobol(len(space), rng=history.spec.seed)

    def propose(self) -> Move:
        first = last_note(self._history, "sobol", -1) + 1
        if first != self._sequence.num_generated:
            self._sequence.reset()
            if first:
                self._sequence.fast_forward(first)
        for index in range(first, first + _SKIPS):
            params = self._space.decode(np.ravel(self._sequence.random()))
            if is_new(self._space, self._history, params):
                return Start(params, "sobol", {"sobol": index})
        # Nearly all of the space has been tried, or is ruled out.
        move = draw_new(self._space, self._history, generator(self._history))
        return replace(move, notes={"sobol": index}) if isinstance(move, Start) else move


build = SobolSearch
