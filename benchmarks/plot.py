"""The one kind of plot that the benchmarks draw."""

from collections.abc import Mapping
from pathlib import Path

from numpy.typing import ArrayLike


def plot(
    path: Path, lines: Mapping[str, tuple[ArrayLike, ArrayLike]], x: str, y: str, limits: tuple[float, float]
) -> None:
    """meshtune's default search in black, and its peers in colour."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 3.6), layout="constrained")
    axes = figure.subplots()
    dashes = iter(["-", "--"])
    for name, line in lines.items():
        ours = name.startswith(("meshtune", "auto"))
        style = {"color": "black", "linestyle": next(dashes), "zorder": 3} if ours else {"linewidth": 1}
        axes.plot(*line, label=name, **style)
    axes.set(xlabel=x, ylabel=y, ylim=limits)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False, fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)
