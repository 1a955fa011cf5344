"""The Nelder-Mead simplex method, within the bounds and from several starts."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import optimize

from meshtune.search.multistart import MAX_EVALUATIONS, Multistart
from meshtune.space import Array

_EDGE = 0.25


def _minimise(function: Callable[[Array], float], start: Array, tolerance: float) -> None:
    inwards = np.diag(np.where(start > 0.5, -_EDGE, _EDGE))
    optimize.minimize(
        function,
        start,
        method="Nelder-Mead",
        bounds=[(0, 1)] * len(start),
        options={
            "initial_simplex": np.vstack([start, start + inwards]),
            "xatol": tolerance,
            "fatol": np.inf,  # Scores have no known scale, so only the simplex's size ends a descent.
            "maxfev": MAX_EVALUATIONS,
        },
    )


build = partial(Multistart, _minimise)
