"""Random search."""

from dataclasses import dataclass

from meshtune.search.base import Move, draw_new, generator
from meshtune.space import Space
from meshtune.spec.history import History


@dataclass
class RandomSearch:
    space: Space
    history: History

    def propose(self) -> Move:
        return draw_new(self.space, self.history, generator(self.history))


build = RandomSearch
