"""How much sooner 8 workers reach the result of one: `python -m benchmarks.parallel`.

The real loop replays the tables of recorded curves on a simulated clock. An epoch takes a second, and each
launch two more. One worker has the time for 15 full trainings, and 8 workers have a share of that time.
"""

from __future__ import annotations

import argparse

import numpy as np

from benchmarks.curves.optimisers import disguise
from benchmarks.curves.tasks import Account, Task, tables
from meshtune.runners.replay import ReplayRunner
from meshtune.spec.load import validate
from meshtune.spec.study import StudySpec
from meshtune.study.engine import Engine
from meshtune.study.loop import Loop

TRAININGS, START_SECONDS, WORKERS = 15, 2, 8


def regret(task: Task, seed: int, workers: int, speedup: float, resumable: bool) -> float:
    space, reveal = disguise(Account(task, seed, TRAININGS))
    spec = {
        "objective": {"metric": "accuracy", "direction": "maximize"},
        "space": space,
        "budget": {"time": TRAININGS * (task.epochs + START_SECONDS) / speedup},
        "parallelism": workers,
        "seed": seed,
        "trial": {"maxEpochs": task.epochs, "resumable": resumable},
    }
    engine = Engine(validate(StudySpec, spec))
    runner = ReplayRunner("accuracy", lambda params: task.curve(reveal(params)), start_seconds=START_SECONDS)
    return float(task.regret(Loop(engine, runner, clock=runner.clock).run().history.best.score))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--speedups", type=float, nargs="+", default=[8, 5, 4])
    parser.add_argument("--resumable", action="store_true")
    args = parser.parse_args()
    tasks = tables()
    print("| Workers | Time | Mean regret |\n|---|---|---|")
    for workers, speedup in [(1, 1), *((WORKERS, speedup) for speedup in args.speedups)]:
        runs = [
            [regret(t, seed, workers, speedup, args.resumable) for seed in range(args.seeds)] for t in tasks
        ]
        error = np.sqrt(np.var(runs, axis=1, ddof=1).sum() / args.seeds) / len(tasks)
        print(f"| {workers} | 1/{speedup:g} | {np.mean(runs):.3f} ± {error:.3f} |", flush=True)


if __name__ == "__main__":
    main()
