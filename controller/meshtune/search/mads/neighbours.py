"""The neighbours of the extended poll: HyperNOMAD's, for any space with blocks and categories."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from meshtune.space import Space
from meshtune.spec.parameters import Blocks, Params


def neighbours(space: Space, params: Params, turn: int = 0) -> list[Params]:
    """Each block with one item more and one fewer, and each category moved on to another choice.

    On turn 0 that is the next choice, on turn 1 the one after it, and so on round all the others.
    Neighbours may have been tried, and may break a constraint.
    """
    return [*_resized(space, params), *_switched(space, params, turn)]


def _resized(space: Space, params: Params) -> Iterator[Params]:
    for name, blocks in space.parameters.items():
        if not isinstance(blocks, Blocks) or name not in params:
            continue
        items = params[name]
        if blocks.grow == "last":
            longer, shorter = items + (items[-1:] or [{}]), items[:-1]
        else:
            longer, shorter = (items[:1] or [{}]) + items, items[1:]
        if len(items) < blocks.max:
            yield space.admit({**params, name: longer})  # Which fills an empty item with the defaults.
        if len(items) > blocks.min:
            yield space.admit({**params, name: shorter})


def _switched(space: Space, params: Params, turn: int) -> Iterator[Params]:
    point = space.encode(params)
    for i, axis in enumerate(space.axes):
        if axis.nominal and axis.levels > 1 and not np.isnan(point[i]):
            moved = point.copy()
            moved[i] = axis.at_level((axis.level(point[i]) + 1 + turn % (axis.levels - 1)) % axis.levels)
            # What suited one optimiser seldom suits the next, so its settings go back to their defaults.
            moved[[j for j, other in enumerate(space.axes) if i in dict(other.needs)]] = np.nan
            yield space.decode(moved)
