"""Slice sampling, which needs neither gradients nor a tuned step size."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from meshtune.space import Array

_WIDTH = 2.0


def slice_sweep(
    log_density: Callable[[Array], float], start: Array, bounds: Array, rng: np.random.Generator
) -> Array:
    """The next state of the chain: each coordinate drawn in turn, by stepping out and then shrinking."""
    state, height = start.copy(), log_density(start)

    def move(axis: int, position: float) -> float:
        state[axis] = position
        return log_density(state)

    for axis in rng.permutation(len(state)):
        origin, (low, high) = state[axis], bounds[axis]
        level = height - rng.exponential()
        left = origin - _WIDTH * rng.random()
        right = left + _WIDTH
        while left > low and move(axis, left) > level:
            left -= _WIDTH
        while right < high and move(axis, right) > level:
            right += _WIDTH
        left, right = max(left, low), min(right, high)
        while (height := move(axis, rng.uniform(left, right))) < level:
            left, right = (state[axis], right) if state[axis] < origin else (left, state[axis])
    return state
