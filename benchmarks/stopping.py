"""The stopping rules on real trainings: `python -m benchmarks.stopping`.

A perceptron with one hidden layer learns scikit-learn's digits for 200 epochs, and divides its learning
rate by 10 after each 25 epochs without a better accuracy. Training is seeded, so a configuration that
several rules meet is trained once, and only as far as any of them asks.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from copy import copy
from functools import cache
from itertools import tee
from typing import Any

import numpy as np
from scipy.special import log_softmax
from sklearn.datasets import load_digits
from threadpoolctl import threadpool_limits

import meshtune

EPOCHS, PLATEAU, TRAINING_SAMPLES = 200, 25, 1_000
RULES = ("none", "last-success", "scheduler", "envelope", "scheduler-envelope", "median", "asha")
DIRECTIONS = {"val_accuracy": "maximize", "val_loss": "minimize"}
SPACE = {
    "rate": {"type": "float", "low": 1e-4, "high": 1, "log": True},
    "momentum": {"type": "float", "low": 0, "high": 0.99},
    "decay": {"type": "float", "low": 1e-6, "high": 0.1, "log": True},
    "width": {"type": "int", "low": 4, "high": 64, "log": True},
    "batch": {"type": "int", "low": 64, "high": 512, "log": True},
}
_digits = cache(lambda: load_digits(return_X_y=True))


def fit(seed: int, rate: float, momentum: float, decay: float, width: int, batch: int) -> Iterator[dict]:
    """The metrics after each epoch. The seed picks the split, the first weights and the batches."""
    rng, (images, labels) = np.random.default_rng(seed), _digits()
    images = (images / 16).astype(np.float32)
    train, held = np.split(rng.permutation(len(labels)), [TRAINING_SAMPLES])
    shapes = [(64, width), (width,), (width, 10), (10,)]
    weights = [(rng.normal(size=s) * (len(s) - 1) * (2 / s[0]) ** 0.5).astype(np.float32) for s in shapes]
    velocities, (w1, b1, w2, b2) = [np.zeros_like(w) for w in weights], weights
    best, waited = 0.0, 0
    while True:
        for rows in np.array_split(rng.permutation(train), -(-len(train) // batch)):
            x = images[rows]
            hidden = np.maximum(x @ w1 + b1, 0)
            logits = hidden @ w2 + b2
            error = np.exp(logits - logits.max(axis=1, keepdims=True))
            error /= error.sum(axis=1, keepdims=True)
            error[np.arange(len(rows)), labels[rows]] -= 1
            error /= len(rows)
            back = (error @ w2.T) * (hidden > 0)
            gradients = x.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)
            for weight, velocity, gradient in zip(weights, velocities, gradients, strict=True):
                velocity *= momentum
                velocity += gradient + decay * weight
                weight -= rate * velocity
        scores = log_softmax(np.maximum(images[held] @ w1 + b1, 0) @ w2 + b2, axis=1)
        accuracy = np.mean(scores.argmax(axis=1) == labels[held])
        best, waited = (accuracy, 0) if accuracy > best else (best, waited + 1)
        if waited == PLATEAU:
            rate, waited = rate / 10, 0
        yield {
            "val_accuracy": accuracy,
            "val_loss": -scores[np.arange(len(held)), labels[held]].mean(),
            "lr": rate,
        }


@cache
def _training(seed: int, params: str) -> Iterator[dict]:
    """Never advanced itself, so each copy of it starts from the first epoch."""
    return tee(fit(seed, **json.loads(params)), 1)[0]


def measure(search: str, metric: str, rule: str, seed: int, trials: int) -> tuple[float, int]:
    """The best score of a study, and the epochs that it spent."""

    def train(trial: Any) -> None:
        epochs = copy(_training(seed, json.dumps(trial.params, sort_keys=True)))
        for _ in trial.epochs():
            trial.report(next(epochs))

    study = meshtune.Study(
        {
            "objective": {"metric": metric, "direction": DIRECTIONS[metric]},
            "space": SPACE,
            "budget": {"trials": trials},
            "seed": seed,
            "search": {"method": search},
            "stopping": {"method": rule},
            "trial": {"maxEpochs": EPOCHS},
        }
    )
    study.optimize(train)
    return study.best.score, sum(trial.epochs for trial in study.trials)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stopping", description=__doc__)
    parser.add_argument("--search", default="mads")
    parser.add_argument("--metrics", nargs="+", choices=DIRECTIONS, default=["val_accuracy"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--trials", type=int, default=40)
    args = parser.parse_args()

    print("| Search | Metric | Rule | Best score | Against no rule | Epochs | Fewer epochs |")
    print("|" + " --- |" * 7)
    for metric in args.metrics:
        with threadpool_limits(1), np.errstate(all="ignore"):
            runs = {
                rule: np.array(
                    [measure(args.search, metric, rule, s, args.trials) for s in range(args.seeds)]
                )
                for rule in RULES
            }
        for rule, rows in runs.items():
            (score, epochs), change = rows.mean(axis=0), rows[:, 0] - runs["none"][:, 0]
            error = change.std(ddof=1) / len(change) ** 0.5
            print(
                f"| {args.search} | {metric} | {rule} | {score:.4f} | {change.mean():+.4f} ± {error:.4f} "
                f"| {epochs:,.0f} | {runs['none'][:, 1].mean() / epochs:.1f} times |"
            )


if __name__ == "__main__":
    main()
