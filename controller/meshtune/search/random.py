"""Random search."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from meshtune.search.base import Move, Start, draw_new, generator, is_new
from meshtune.space import Array, Space
from meshtune.spec.history import History

_BLOCK = 64


@dataclass
class RandomSearch:
    space: Space
    history: History

    def propose(self) -> Move:
        space, history = self.space, self.history
        block, row = divmod(len(history.trials), _BLOCK)
        params = space.decode(_points(history.spec.seed, block, len(space))[row])
        if is_new(space, history, params):
            return Start(params, "random")
        return draw_new(space, history, generator(history))


@lru_cache(maxsize=1)
def _points(seed: int, block: int, dimensions: int) -> Array:
    """Seeding a generator costs as much as all the rest of a proposal, so one serves many trials."""
    return np.random.default_rng([seed, block, _BLOCK]).random((_BLOCK, dimensions))


build = RandomSearch
