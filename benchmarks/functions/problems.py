"""The test functions. All are minimised, and none has its optimum at the centre or on a bound."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Problem:
    """Functions take a vector, in which a category is the index of its choice."""

    parameters: list[dict[str, Any]]
    """As in a study file."""
    objective: Callable[[Vector], float]
    minimum: float = 0.0
    constraints: Sequence[Callable[[Vector], float]] = ()
    """Each holds where it is at most 0, and is known only after an evaluation."""
    worst: float = math.inf
    """The value that a run is charged until it has found a feasible point."""
    noise: float = 0.0
    """The standard deviation of what is added to each evaluation."""


def _reals(count: int, low: float, high: float) -> list[dict[str, Any]]:
    return [{"type": "float", "low": low, "high": high}] * count


def shift(count: int) -> Vector:
    """Coordinates of either sign, between 0.2 and 0.7 in size."""
    index = np.arange(1, count + 1)
    return (-1.0) ** index * (0.2 + 0.5 * (index * 0.618034 % 1))


def _mix(x: Vector) -> Vector:
    """A reflection, so that a function cannot be solved one axis at a time."""
    normal = np.arange(1.0, len(x) + 1)
    return x - 2 * normal * (normal @ x) / (normal @ normal)


def branin(x: Vector) -> float:
    valley = x[1] - 5.1 * x[0] ** 2 / (4 * math.pi**2) + 5 * x[0] / math.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x[0]) + 10


def _hartmann(widths: list[list[float]], centres: list[list[int]]) -> Callable[[Vector], float]:
    a, p = np.array(widths), np.array(centres) / 1e4
    return lambda x: -np.array([1, 1.2, 3, 3.2]) @ np.exp(-(a * (x - p) ** 2).sum(axis=1))


hartmann3 = _hartmann(
    [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]],
    [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]],
)
hartmann6 = _hartmann(
    [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ],
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ],
)


def rosenbrock(x: Vector) -> float:
    """A curved valley, with values over four orders of magnitude."""
    z = x - 2 * shift(len(x)) + 1
    return np.sum(100 * (z[1:] - z[:-1] ** 2) ** 2 + (1 - z[:-1]) ** 2)


def ackley(x: Vector) -> float:
    """A funnel covered with local minima."""
    z = x - 5 * shift(len(x))
    return 20 + math.e - 20 * np.exp(-0.2 * np.sqrt(np.mean(z**2))) - np.exp(np.mean(np.cos(2 * math.pi * z)))


def kinks(x: Vector) -> float:
    """Not differentiable along ridges that follow no axis and meet at the optimum."""
    z = np.abs(_mix(x - shift(len(x))))
    return np.arange(1, len(x) + 1) @ z + z.max()


def mixed(x: Vector) -> float:
    """Three reals, two integers and a category. The best reals depend on the others."""
    kind = int(x[5])
    counts = (x[3:5] - [13, 3]) / [10, 4]
    z = x[:3] - shift(3) - 0.3 * math.sin(2 * (kind - 2)) - 0.3 * np.array([*counts, 0])
    return np.array([4, 2, 1]) @ z**2 + np.sum(np.log1p(4 * counts**2)) + [0.6, 1.0, 0.0, 0.3][kind]


def levy(x: Vector) -> float:
    """A rippled bowl."""
    w = 1 + (x - 10 * shift(len(x))) / 4
    ripples = (w[:-1] - 1) ** 2 * (1 + 10 * np.sin(math.pi * w[:-1] + 1) ** 2)
    last = (w[-1] - 1) ** 2 * (1 + np.sin(2 * math.pi * w[-1]) ** 2)
    return np.sin(math.pi * w[0]) ** 2 + ripples.sum() + last


PROBLEMS = {
    "branin-2": Problem(_reals(1, -5, 10) + _reals(1, 0, 15), branin, 5 / (4 * math.pi)),
    "hartmann-6": Problem(_reals(6, 0, 1), hartmann6, -3.322368011415515),
    "rosenbrock-4": Problem(_reals(4, -2, 2), rosenbrock),
    "ackley-5": Problem(_reals(5, -5, 5), ackley),
    "nonsmooth-5": Problem(_reals(5, -1, 1), kinks),
    # Gramacy's problem: three local minima, all on the edge of a wavy feasible region.
    "constrained-2": Problem(
        _reals(2, 0, 1),
        np.sum,
        0.5997880520100687,
        constraints=[
            lambda x: 1.5 - x[0] - 2 * x[1] - 0.5 * math.sin(2 * math.pi * (x[0] ** 2 - 2 * x[1])),
            lambda x: x @ x - 1.5,
        ],
        worst=2.0,
    ),
    "mixed-6": Problem(
        [
            *_reals(3, -1, 1),
            {"type": "int", "low": 0, "high": 20},
            {"type": "int", "low": 1, "high": 8},
            {"type": "categorical", "choices": ["a", "b", "c", "d"]},
        ],
        mixed,
    ),
    "noisy-3": Problem(_reals(3, 0, 1), hartmann3, -3.862779787332663, noise=0.1),
    "levy-20": Problem(_reals(20, -10, 10), levy),
}
