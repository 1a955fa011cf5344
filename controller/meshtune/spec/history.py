"""A study's trials, indexed for the questions that decisions ask."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from statistics import fmean

from meshtune.spec.parameters import Params, identity
from meshtune.spec.records import Fidelity, State, TrialRecord
from meshtune.spec.study import StudySpec

_Key = tuple[str, Fidelity | None]


@dataclass(frozen=True, slots=True)
class Result:
    """What a configuration came to, averaged over its replicates."""

    trial: TrialRecord
    """The first replicate, which holds the origin, notes and fidelity."""
    loss: float
    """The score, signed so that lower is better. Infinite if there is none."""
    excess: tuple[float, ...]
    """For each constraint on metrics: at most 0 if it holds, infinite if unknown."""

    @property
    def params(self) -> Params:
        return self.trial.params

    @property
    def feasible(self) -> bool:
        return self.loss < math.inf and all(excess <= 0 for excess in self.excess)


class History:
    """Search methods and stopping rules read it; only the engine writes to it.

    `trials`, `finished` and `results` only grow, and come back in the same order when a study is
    continued. So a method may keep a cursor into them, and rebuild its state by reading from the start.
    """

    def __init__(
        self, spec: StudySpec, trials: Iterable[TrialRecord] = (), prior: Sequence[TrialRecord] = ()
    ) -> None:
        self.spec = spec
        self.trials: list[TrialRecord] = []
        """All of them, void ones too. A trial's number is its index."""
        self.finished: list[TrialRecord] = []
        """Complete, stopped or failed, in the order in which they ended."""
        self.results: list[Result] = []
        """One for each configuration and fidelity whose replicates have all finished."""
        self.unfinished: dict[int, TrialRecord] = {}
        """Running or paused, by number."""
        self.prior = [self._result([trial]) for trial in prior]
        """Results from `warmStart`, with their curves where known."""
        self.elapsed = 0.0
        """Seconds for which the study has run."""
        self._keys: dict[int, _Key] = {}
        self._groups: dict[_Key, list[TrialRecord]] = defaultdict(list)
        self._results: dict[_Key, Result] = {}
        self.best_finished: TrialRecord | None = None
        self._spent = 0.0
        self._void = 0

        for trial in trials:
            self.add(trial)
            self.elapsed = max(self.elapsed, trial.updated)
        for trial in sorted((t for t in self.trials if t.finished), key=lambda t: t.order or 0):
            self.finish(trial)

    @property
    def count(self) -> int:
        """The trials that count against the budget."""
        return len(self.trials) - self._void

    @property
    def spent(self) -> float:
        """The epochs that count against the budget."""
        return self._spent + sum(trial.cost for trial in self.unfinished.values())

    @property
    def running(self) -> list[TrialRecord]:
        """On a worker, or about to be again."""
        return [t for t in self.unfinished.values() if t.state is State.RUNNING or t.requeued]

    @property
    def paused(self) -> list[TrialRecord]:
        """Waiting for the search method to resume or stop them."""
        return [t for t in self.unfinished.values() if t.state is State.PAUSED and not t.requeued]

    @property
    def best(self) -> TrialRecord | None:
        """The feasible trial with the best score, stopped and paused ones included."""
        return reduce(self._better, self.paused, self.best_finished)

    def replicates(self, params: Params, fidelity: Fidelity | None = None) -> Sequence[TrialRecord]:
        """The trials of a configuration, finished or not."""
        return self._groups.get((identity(params), fidelity), ())

    def tried(self, params: Params, fidelity: Fidelity | None = None) -> bool:
        return bool(self.replicates(params, fidelity))

    def result(self, params: Params, fidelity: Fidelity | None = None) -> Result | None:
        return self._results.get((identity(params), fidelity))

    def loss(self, trial: TrialRecord) -> float:
        """The trial's score so far, signed so that lower is better. Infinite if there is none."""
        return math.inf if trial.score is None else self.spec.objective.sign * trial.score

    def excess(self, trial: TrialRecord) -> tuple[float, ...]:
        """As `Result.excess`, for one trial as it stands."""
        return tuple(
            constraint.excess(trial.params, trial.metrics)
            if constraint.metrics <= trial.metrics.keys()
            else math.inf
            for constraint in self.spec.metric_constraints
        )

    def add(self, trial: TrialRecord) -> None:
        self.trials.append(trial)
        self.unfinished[trial.number] = trial
        self._keys[trial.number] = key = identity(trial.params), trial.fidelity
        self._groups[key].append(trial)

    def finish(self, trial: TrialRecord) -> None:
        del self.unfinished[trial.number]
        key = self._keys.pop(trial.number)
        group = self._groups[key]
        if trial.void:
            group.remove(trial)
            self._void += 1
            return
        trial.order = len(self.finished)
        self.finished.append(trial)
        self._spent += trial.cost
        self.best_finished = self._better(self.best_finished, trial)
        done = [t for t in group if t.number not in self.unfinished]
        if key not in self._results and len(done) >= self.spec.replicates:
            self._results[key] = self._result(done)
            self.results.append(self._results[key])

    def _result(self, group: Sequence[TrialRecord]) -> Result:
        if len(group) == 1:
            return Result(group[0], self.loss(group[0]), self.excess(group[0]))
        scored = [trial for trial in group if trial.score is not None] or group
        excess = zip(*map(self.excess, scored), strict=True)
        return Result(group[0], fmean(map(self.loss, scored)), tuple(map(fmean, excess)))

    def _better(self, best: TrialRecord | None, trial: TrialRecord) -> TrialRecord | None:
        if trial.score is None or trial.fidelity:
            return best
        ahead = best is None or (self.loss(trial), trial.number) < (self.loss(best), best.number)
        return trial if ahead and self.allowed(trial) else best

    def allowed(self, trial: TrialRecord) -> bool:
        """Whether every constraint is known to hold, those added since the trial ran included."""
        return all(
            constraint.metrics <= trial.metrics.keys() and constraint.excess(trial.params, trial.metrics) <= 0
            for constraint in self.spec.conditions
        )
