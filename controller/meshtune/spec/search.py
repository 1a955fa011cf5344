"""The search methods that a study file can name, with their settings."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from meshtune.spec.base import Count, Model, Name, Real, Whole
from meshtune.spec.bayes import Bayes
from meshtune.spec.errors import suggest
from meshtune.spec.method import Method
from meshtune.spec.parameters import Blocks, Categorical, Constant, Float, Int
from meshtune.spec.records import Fidelity

if TYPE_CHECKING:
    from meshtune.spec.study import StudySpec

MAX_TRIANGULATED = 6
"""Each dimension multiplies the simplices of a triangulation by about six."""

Share = Annotated[Real, Field(gt=0, le=1)]
Points = Annotated[Whole, Field(ge=2, le=10_000)]

_RANKINGS = {"R1": (0.125, 1.0), "R2": (0.05, 1.0), "R3": (1.0, 0.2), "R4": (1.0, 0.1)}
"""The share of the epochs and of the data."""


class AutoSearch(Method):
    """MADS, with a Gaussian process over configurations and epochs as its search step."""

    method: Literal["auto"] = "auto"


class Random(Method):
    """Independent uniform draws, on each parameter's scale."""

    method: Literal["random"]


class Sobol(Method):
    """A scrambled Sobol sequence, which covers the space more evenly than random draws."""

    method: Literal["sobol"]


class Grid(Method):
    """Every combination of a few values of each parameter, spaced evenly on its scale."""

    method: Literal["grid"]
    points: Points | None = None
    """Values for each number. By default all of an int or stepped float on a linear scale, and else 5."""
    points_for: dict[Name, Points] = {}
    """The same for single parameters, by name. A field of a block is named like layers.width."""
    order: Literal["sequential", "random"] = "sequential"

    def check(self, spec: StudySpec) -> None:
        ranges = [name for name, p in spec.space.items() if isinstance(p, Float | Int)]
        for name, blocks in spec.space.items():
            if isinstance(blocks, Blocks):
                ranges += [
                    f"{name}.{field}" for field, p in blocks.space.items() if isinstance(p, Float | Int)
                ]
        for name in sorted(self.points_for.keys() - ranges):
            raise ValueError(f"pointsFor: no float or int is named {name!r}; {suggest(name, ranges)}")


class Local(Method):
    """A sequential descent. It starts again elsewhere when it ends, and for each further worker."""

    tolerance: Annotated[Real, Field(ge=1e-10, lt=1)] = 1e-3
    """The share of each range to which a descent locates its minimum."""

    def check(self, spec: StudySpec) -> None:
        _count_ordered(spec)


class NelderMead(Local):
    """The Nelder-Mead simplex method, within the bounds."""

    method: Literal["nelder-mead"]


class Powell(Local):
    """Powell's conjugate directions, within the bounds."""

    method: Literal["powell"]


class Ranking(Model):
    """Cheap trainings that put the poll in order."""

    preset: Literal["R1", "R2", "R3", "R4"] | None = None
    """R1: an eighth of the epochs. R2: a twentieth. R3: a fifth of the data. R4: a tenth."""
    epochs: Count | None = None
    data_fraction: Share | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if bool(self.preset) == bool(self.epochs or self.data_fraction):
            raise ValueError("give either a preset, or one or both of epochs and dataFraction")
        return self

    def fidelity(self, spec: StudySpec) -> Fidelity:
        """Raises ValueError unless it is cheaper than a full training."""
        if not (full := spec.trial.max_epochs):
            raise ValueError("ranking needs trial.maxEpochs")
        share, data = _RANKINGS[self.preset] if self.preset else (1.0, self.data_fraction or 1.0)
        epochs = self.epochs or max(round(share * full), 1)
        if epochs > full or epochs * data >= full:
            raise ValueError(f"ranking must be cheaper than a training of {full} epochs; lower its epochs")
        return Fidelity(epochs, data)


class Polling(Method):
    """What the methods built on MADS have in common."""

    directions: Literal["n+1", "2n"] = "n+1"
    """How many points a poll has, in n dimensions."""
    frame: Annotated[Real, Field(ge=1e-6, le=0.5)] = 0.1
    """The first poll's reach, as a share of each range."""
    min_frame: Annotated[Real, Field(ge=1e-12, le=0.5)] = 1e-6
    """When a poll this small fails, the search starts again elsewhere."""
    speculative: bool = True
    """After a success, try a longer step the same way."""
    quadratic: bool = True
    """Fit quadratic models, to search and to order the poll."""
    barrier: Literal["progressive", "extreme"] = "progressive"
    """Whether to poll around good points that break a constraint on metrics, or to reject them."""
    trigger: Annotated[Real, Field(ge=0)] | None = None
    """Descend from a neighbour whose score is this close to the best. By default, a tenth of the best."""
    ranking: Ranking | None = None

    def check(self, spec: StudySpec) -> None:
        if self.ranking:
            self.ranking.fidelity(spec)


class Mads(Polling):
    """Mesh adaptive direct search, with an extended poll over categories and blocks."""

    method: Literal["mads"]


class DeltaMads(Polling):
    """MADS with Delta-DOGS on the floats as its search step, aiming at a moving target."""

    method: Literal["delta-mads"]
    target: Real | None = None
    """The first target. By default, one step better than the first score."""
    epsilon: Annotated[Real, Field(gt=0)] | None = None
    """How far the target moves at each iteration. By default, it follows the spread of the scores."""
    search_trials: Count = 2
    """The most that one search step launches."""
    subspace: Annotated[Count, Field(le=MAX_TRIANGULATED)] = 4
    """With more floats than this, each search step varies a random choice of this many."""


class DeltaDogs(Method):
    """Global search that weighs an interpolant against the gaps in a Delaunay triangulation."""

    method: Literal["delta-dogs"]
    target: Real | None = None
    """A score believed to be within reach. By default `objective.goal`, if there is one."""

    def check(self, spec: StudySpec) -> None:
        if (count := _count_ordered(spec)) > MAX_TRIANGULATED:
            raise ValueError(
                f"delta-dogs can triangulate {MAX_TRIANGULATED} parameters, not {count}; "
                "use delta-mads, which searches subspaces"
            )


def _count_ordered(spec: StudySpec) -> int:
    """How many parameters vary. Raises ValueError unless they form a plain box."""
    count = 0
    for name, p in spec.space.items():
        if p.when:
            obstacle = "has a condition"
        elif isinstance(p, Blocks):
            obstacle = "is a list of blocks"
        elif isinstance(p, Categorical) and not p.ordered and len(p.choices) > 1:
            obstacle = "is an unordered category"
        else:
            count += (
                len(p.choices) > 1
                if isinstance(p, Categorical)
                else not isinstance(p, Constant) and p.low < p.high
            )
            continue
        raise ValueError(
            f"{spec.search.method} needs ordered parameters that are always active, but {name!r} {obstacle}; "
            "use mads, bayes or auto"
        )
    return count


SearchSettings = Annotated[
    AutoSearch | Grid | Random | Sobol | NelderMead | Powell | Bayes | Mads | DeltaDogs | DeltaMads,
    Field(discriminator="method"),
]
