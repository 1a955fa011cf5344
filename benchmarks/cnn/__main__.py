"""`auto` on half the epochs, beside TPE with Hyperband and plain MADS: `python -m benchmarks.cnn`.

The space is the `cnn` preset, cut down to 2,000 Fashion-MNIST images at 12x12, and every search begins at its
defaults. Measures the runs that results.json lacks.
"""

from __future__ import annotations

import argparse
import json
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch

import meshtune
from benchmarks.plot import plot
from meshtune.space import Space
from meshtune.spec.parameters import Categorical, Int
from meshtune_components.cnn.classifier import Classifier
from meshtune_components.training.feed import Feed
from meshtune_components.training.process import tune_process

EPOCHS, SHARE, VALIDATION_SHARE = 12, 2_000 / 48_000, 2_000 / 12_000
TRAININGS = {"auto": 10, "auto-resumable": 10, "optuna-tpe-hyperband": 20, "mads": 20}
STUDY = {
    "preset": "cnn",
    "space": {
        "dataset": {"value": "fashion-mnist"},
        "image_size": {"value": 12},
        "conv": {
            "max": 4,
            "default": 2,
            "space": {"channels": {"high": 32, "default": 16}, "kernel": {"high": 5}},
        },
        "dense": {"space": {"width": {"high": 256, "default": 64}}},
        "batch_size": {"low": 64},
        "crop": {"high": 2},
        "cutout": {"high": 6},
    },
}


def accuracies(params: dict[str, Any], seed: int) -> Iterator[float]:
    learner = Classifier(params, seed, SHARE)
    learner.images = replace(learner.images, validation=learner.images.validation.first(VALIDATION_SHARE))
    learner.validation = Feed(learner.images.validation, learner.device)
    while True:
        yield learner.epoch(EPOCHS)["val_accuracy"]


def study_of(name: str, seed: int) -> meshtune.Study:
    plain = {"search": {"method": "mads"}, "stopping": {"method": "none"}} if name == "mads" else {}
    trial = {"maxEpochs": EPOCHS, "resumable": name == "auto-resumable"}
    budget = {"epochs": TRAININGS[name] * EPOCHS}
    return meshtune.Study(STUDY | plain | {"budget": budget, "seed": seed, "trial": trial})


def run_meshtune(study: meshtune.Study) -> list[float]:
    """The accuracy after each epoch spent."""
    seen, trainings = [], {}

    def train(trial: meshtune.Trial) -> None:
        training = trainings.setdefault(
            trial.number, accuracies(trial.params, 1_000 * study.spec.seed + trial.number)
        )
        for _ in trial.epochs():
            seen.append(next(training))
            trial.report(val_accuracy=seen[-1])

    study.optimize(train)
    return seen


def suggest(trial: Any, space: Space) -> dict[str, Any]:
    """Each axis that is active. Optuna has no steps on a log scale, so those are rounded afterwards."""
    point = np.full(len(space), np.nan)
    for i, axis in enumerate(space.axes):
        if np.isnan(space.snap(point)[i]):
            continue
        if isinstance(p := axis.parameter, Categorical):
            point[i] = axis.unit(trial.suggest_categorical(axis.name, p.choices))
        else:
            draw = trial.suggest_int if isinstance(p, Int) else trial.suggest_float
            point[i] = axis.unit(draw(axis.name, p.low, p.high, log=p.log))
    return space.decode(point)


def run_optuna(study: meshtune.Study) -> list[float]:
    """A network that cannot be built costs nothing, as in meshtune."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space, seed, seen = Space(study.spec), study.spec.seed, []
    peer = optuna.create_study(
        study_name=str(seed),
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=seed),
        pruner=optuna.pruners.HyperbandPruner(min_resource=1, max_resource=EPOCHS),
    )
    start = zip(space.axes, space.encode(space.start()), strict=True)
    peer.enqueue_trial({axis.name: axis.value(unit) for axis, unit in start if not np.isnan(unit)})
    while len(seen) < study.spec.budget.epochs:
        trial = peer.ask()
        if not space.allows(params := suggest(trial, space)):
            peer.tell(trial, state=optuna.trial.TrialState.FAIL)
            continue
        best, training = 0.0, accuracies(params, 1_000 * seed + trial.number)
        for epoch in range(1, EPOCHS + 1):
            seen.append(float(np.nan_to_num(next(training))))
            trial.report(seen[-1], epoch)
            best = max(best, seen[-1])
            if epoch < EPOCHS and trial.should_prune():
                peer.tell(trial, state=optuna.trial.TrialState.PRUNED)
                break
        else:
            peer.tell(trial, best)
    return seen[: study.spec.budget.epochs]


def measure(name: str, seed: int) -> list[float]:
    """The best accuracy so far, in percent, after each full training's worth of epochs."""
    seen = (run_optuna if name.startswith("optuna") else run_meshtune)(study_of(name, seed))
    return (100 * np.fmax.accumulate(seen)[EPOCHS - 1 :: EPOCHS]).round(2).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--names", nargs="+", choices=TRAININGS, default=list(TRAININGS))
    parser.add_argument("--again", action="store_true", help="discard the named searches' results")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no run after this long")
    parser.add_argument("--results", type=Path, default=Path(__file__).with_name("results.json"))
    parser.add_argument("--plot", type=Path, help="an image file to write")
    args = parser.parse_args()
    tune_process()
    torch.set_num_threads(1)

    results = json.loads(args.results.read_text()) if args.results.exists() else {}
    results |= {name: [] for name in args.names if args.again or name not in results}
    deadline = time.monotonic() + args.seconds
    for seed, name in product(range(args.seeds), args.names):
        if len(results[name]) == seed and time.monotonic() < deadline:
            results[name].append(measure(name, seed))
            args.results.write_text(json.dumps(results) + "\n")

    print("| Search | Seeds | 5 trainings | 10 | 20 |\n" + "|---" * 5 + "|")
    runs = {name: np.array(results[name]) for name in TRAININGS if len(results.get(name, ())) > 1}
    for name, rows in runs.items():
        means, errors = rows.mean(axis=0), rows.std(axis=0, ddof=1) / math.sqrt(len(rows))
        cells = [f"{means[i]:.2f} ± {errors[i]:.2f}" if i < len(means) else "" for i in (4, 9, 19)]
        print(f"| {name} | {len(rows)} | {' | '.join(cells)} |")
    if args.plot:
        lines = {name: (np.arange(1, rows.shape[1] + 1), rows.mean(axis=0)) for name, rows in runs.items()}
        plot(args.plot, lines, "Full trainings spent", "Best validation accuracy (%)", (None, None))


if __name__ == "__main__":
    main()
