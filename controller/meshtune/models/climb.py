"""Gradient ascent from several points at once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from meshtune.space import Array

_FIRST_STEP = 0.03
_TOLERANCE = 1e-3


def climb(
    objective: Callable[[Array], tuple[Array, Array]], starts: Array, free: NDArray[np.bool_], steps: int
) -> Array:
    """Projected BFGS in the unit cube, which moves the `free` coordinates of each row uphill.

    With small arrays the time goes into calls, not arithmetic. So all rows share each call of `objective`,
    which gives their values and gradients, while each keeps its own curvature and step length.
    """
    x = starts.copy()
    values, slopes = objective(x)
    slopes = slopes * free
    reach = _FIRST_STEP / np.maximum(np.linalg.norm(slopes, axis=1), 1e-12)
    inverse = np.eye(x.shape[1]) * reach[:, None, None]
    lengths = np.ones(len(x))
    for _ in range(steps):
        movable = np.where(slopes > 0, x < 1, x > 0)
        direction = (inverse @ (slopes * movable)[..., None])[..., 0] * movable
        trial = np.minimum(np.maximum(x + lengths[:, None] * direction, 0), 1)
        moves = trial - x
        if np.abs(_dot(moves, slopes)).max() < _TOLERANCE:
            break
        new_values, new_slopes = objective(trial)
        new_slopes = new_slopes * free
        better = new_values > values
        changes = (slopes - new_slopes) * movable
        curvature = _dot(moves, changes)
        curved = better & (curvature > 1e-12)
        _update(inverse, moves, changes, curved / np.where(curved, curvature, 1))
        lengths = np.where(better, np.where(curved, np.minimum(4 * lengths, 1), 3 * lengths), lengths / 5)
        values = np.where(better, new_values, values)
        x, slopes = np.where(better[:, None], trial, x), np.where(better[:, None], new_slopes, slopes)
    return x


def _update(inverse: Array, moves: Array, changes: Array, weights: Array) -> None:
    """The BFGS update of each inverse Hessian. A weight is 1 / (move · change), or 0 to skip the row."""
    image = (inverse @ changes[..., None])[..., 0]
    other = 0.5 * (1 + weights * _dot(changes, image))[:, None] * moves - image
    half = (weights[:, None] * moves)[:, :, None] * other[:, None, :]
    inverse += half
    inverse += half.transpose(0, 2, 1)


def _dot(a: Array, b: Array) -> Array:
    products: Array = np.vecdot(a, b)
    return products
