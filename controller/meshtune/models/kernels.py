"""Stationary kernels, as functions of the squared distance between points scaled by their lengthscales."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from meshtune.space import Array


class Kernel(Protocol):
    def __call__(self, squares: Array) -> tuple[Array, Array]:
        """The correlation at each squared distance, and its derivative by the squared distance."""


def matern52(squares: Array) -> tuple[Array, Array]:
    # In place, because most of a suggestion's time is spent here.
    scaled = np.sqrt(5 * squares)
    decay = np.exp(-scaled)
    scaled += 1
    scaled *= decay
    decay *= squares
    decay *= 5 / 3
    decay += scaled
    scaled *= -5 / 6
    return decay, scaled


def squared_exponential(squares: Array) -> tuple[Array, Array]:
    correlation = np.exp(-0.5 * squares)
    return correlation, -0.5 * correlation


def squared_distances(a: Array, b: Array) -> Array:
    """From each row of `a` to each row of `b`."""
    squares = a @ (-2 * b.T)
    squares += np.einsum("ij,ij->i", a, a)[:, None]
    squares += np.einsum("ij,ij->i", b, b)
    return np.abs(squares, out=squares)  # Rounding can leave a zero slightly negative.
