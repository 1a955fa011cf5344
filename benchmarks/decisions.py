"""The CPU time of `auto`'s decisions, beside Optuna's GPSampler: `python -m benchmarks.decisions`.

Each study is filled with random trials of a bumpy bowl and then goes on by itself. With epochs, a fifth of
those trials ran to their end. The first suggestion, which fits the model from nothing, is shown apart.
"""

from __future__ import annotations

import argparse
import math
import time
from statistics import fmean

import numpy as np
from threadpoolctl import threadpool_limits

from meshtune.spec.load import validate
from meshtune.spec.records import State, TrialRecord
from meshtune.spec.study import StudySpec
from meshtune.study.engine import Engine

CASES = [(50, 10), (200, 10), (1_000, 10), (10_000, 10), (200, 100)]
EPOCHS, SUGGESTIONS, OPTUNA_SUGGESTIONS, OPTUNA_TRIALS = 30, 25, 4, 1_000


def loss(params: dict[str, float], epoch: float = math.inf) -> float:
    x = np.fromiter(params.values(), float)
    return float(np.mean((x - 0.3) ** 2) + 0.01 * np.mean(np.cos(20 * x)) + 0.02 + (0.1 + 0.1 * x[0]) / epoch)


def draws(trials: int, dimensions: int) -> list[dict[str, float]]:
    rows = np.random.default_rng(0).random((trials, dimensions)).tolist()
    return [{f"x{i:03}": value for i, value in enumerate(row)} for row in rows]


def filled(trials: int, dimensions: int, epochs: int | None) -> Engine:
    records = []
    for number, params in enumerate(draws(trials, dimensions)):
        reached = 1 if not epochs else 4 if number % 5 else epochs
        curve = {epoch: loss(params, epoch if epochs else math.inf) for epoch in range(1, reached + 1)}
        state = State.STOPPED if reached < (epochs or 1) else State.COMPLETE
        records.append(TrialRecord(number, params, state, curve[reached], reached, curve=curve, order=number))
    spec = {
        "objective": {"metric": "loss", "direction": "minimize"},
        "space": {name: {"type": "float", "low": 0, "high": 1} for name in records[0].params},
        "budget": {"epochs": 10**7},
        "trial": {"maxEpochs": epochs},
    }
    return Engine(validate(StudySpec, spec), records)


def meshtune_times(trials: int, dimensions: int, epochs: int | None) -> tuple[list[float], list[float]]:
    """Of each suggestion, and of each report."""
    engine, suggestions, reports = filled(trials, dimensions, epochs), [], []
    for _ in range(1 + SUGGESTIONS):
        start = time.process_time()
        trial = engine.next()
        suggestions.append(time.process_time() - start)
        while not trial.finished and trial.epochs < (epochs or 1):
            metrics = {"loss": loss(trial.params, trial.epochs + 1 if epochs else math.inf)}
            start = time.process_time()
            engine.report(trial, trial.epochs + 1, metrics)
            reports.append(time.process_time() - start)
        if not trial.finished:
            engine.end(trial)
    return suggestions, reports


def optuna_time(trials: int, dimensions: int) -> float:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study, points = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=0)), draws(trials, dimensions)
    space = dict.fromkeys(points[0], optuna.distributions.FloatDistribution(0, 1))
    study.add_trials(optuna.trial.create_trial(params=p, distributions=space, value=loss(p)) for p in points)
    seconds = []
    for _ in range(1 + OPTUNA_SUGGESTIONS):
        start = time.process_time()
        trial = study.ask(space)
        seconds.append(time.process_time() - start)
        study.tell(trial, loss(trial.params))
    return fmean(seconds[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-optuna", action="store_true")
    args = parser.parse_args()
    print("Mean CPU milliseconds. In brackets, the first suggestion.\n")
    print("| Trials | Dimensions | Optuna GP | `auto`, no epochs | `auto`, epochs | A report |")
    print("|---" * 6 + "|")
    for trials, dimensions in CASES:
        with threadpool_limits(1):
            skipped = args.no_optuna or trials > OPTUNA_TRIALS or dimensions > 10
            peer = "" if skipped else f"{1e3 * optuna_time(trials, dimensions):.0f}"
            plain, _ = meshtune_times(trials, dimensions, None)
            curved, reports = meshtune_times(trials, dimensions, EPOCHS)
        ours = " | ".join(f"{1e3 * fmean(times[1:]):.1f} ({1e3 * times[0]:.0f})" for times in (plain, curved))
        print(f"| {trials:,} | {dimensions} | {peer} | {ours} | {1e3 * fmean(reports):.2f} |", flush=True)


if __name__ == "__main__":
    main()
