"""What the trials add up to: the improvements, where the epochs went, and why trials ended early."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from meshtune.spec.history import History
from meshtune.spec.records import State, TrialRecord


@dataclass(frozen=True, slots=True)
class Mark:
    """Where the study stood when a trial got its score."""

    epochs: float
    seconds: float
    improves: bool


def timeline(history: History) -> dict[int, Mark]:
    """By trial number, in order of time. The last improvement has the score of `history.best`."""
    marks, epochs, best = {}, 0.0, math.inf
    trials = (trial for trial in history.trials if not trial.void)
    for trial in sorted(trials, key=lambda t: (_scored_at(t), math.inf if t.order is None else t.order)):
        epochs += trial.cost
        settled = trial.finished or (trial.state is State.PAUSED and not trial.requeued)
        improves = settled and not trial.fidelity and history.loss(trial) < best and history.allowed(trial)
        best = history.loss(trial) if improves else best
        marks[trial.number] = Mark(epochs, _scored_at(trial), improves)
    return marks


def _scored_at(trial: TrialRecord) -> float:
    """A paused trial may be marked as stopped long after it last ran."""
    was_paused = trial.state is State.STOPPED and trial.epochs == trial.last_epoch
    return min(trial.started + trial.seconds, trial.updated) if was_paused else trial.updated


def kind(trial: TrialRecord) -> str:
    """Its state, unless it has a score that only stands in for a full training's."""
    return "surrogate" if trial.fidelity and trial.state is not State.FAILED else trial.state.value


def epochs_by_kind(history: History) -> dict[str, float]:
    spent: dict[str, float] = defaultdict(float)
    for trial in history.trials:
        spent[kind(trial)] += 0 if trial.void else trial.cost
    return {name: spent[name] for name in (*map(str, State), "surrogate") if spent[name]}


def epochs_saved(history: History) -> int:
    """What the stopped trials would still have needed to reach `maxEpochs`."""
    horizon = history.spec.trial.max_epochs or 0
    return sum(max(horizon - trial.epochs, 0) for trial in history.trials if kind(trial) == "stopped")


def steps(history: History, marks: dict[int, Mark]) -> list[tuple[str, int, int]]:
    """Each step of the search, with its trials and its improvements."""
    tried = Counter(history.trials[number].origin for number in marks)
    improved = Counter(history.trials[number].origin for number, mark in marks.items() if mark.improves)
    return [(origin, count, improved[origin]) for origin, count in tried.most_common()]


def stops(history: History) -> list[list[TrialRecord]]:
    """The stopped trials, grouped by reasons that differ only in their numbers."""
    stopped = (trial for trial in history.trials if trial.state is State.STOPPED)
    return _groups(stopped, lambda trial: re.sub(r"-?\d[\d.,e+-]*", "", trial.reason or ""))


def failures(history: History) -> list[list[TrialRecord]]:
    """The failed trials, grouped by cause."""
    return _groups((trial for trial in history.trials if trial.state is State.FAILED), lambda t: t.cause)


def _groups(trials: Iterable[TrialRecord], key: Callable[[TrialRecord], object]) -> list[list[TrialRecord]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return sorted(groups.values(), key=len, reverse=True)
