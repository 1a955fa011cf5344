"""Powell's conjugate directions, within the bounds and from several starts."""

from collections.abc import Callable
from functools import partial

from scipy import optimize

from meshtune.search.multistart import MAX_EVALUATIONS, Multistart
from meshtune.space import Array


def _minimise(function: Callable[[Array], float], start: Array, tolerance: float) -> None:
    optimize.minimize(
        function,
        start,
        method="Powell",
        bounds=[(0, 1)] * len(start),
        options={"xtol": tolerance, "ftol": tolerance**2, "maxfev": MAX_EVALUATIONS},
    )


build = partial(Multistart, _minimise)
