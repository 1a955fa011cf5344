"""Compares optimisers at an equal number of epochs trained.

    python -m benchmarks.curves tables meshtune --seeds 30     # beside the stored peers
    python -m benchmarks.curves lcbench meshtune --seeds 10 --lcbench FOLDER
    python -m benchmarks.curves tables optuna-gp --store       # measure a peer again

It exits 0 when the regret after 15 trainings is no worse than the best peer's after 30, give or take that
peer's standard error.
"""

from __future__ import annotations

import argparse
import json
import logging
import os
import sys
import time
import warnings
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.curves.optimisers import OPTIMISERS
from benchmarks.curves.tasks import DATA, Account, Array, BudgetSpent, Task, lcbench, tables
from benchmarks.plot import plot

PEER_TRAININGS, GOAL_TRAININGS = 30, 15
Runs = dict[str, list[list[float]]]  # For each task, a regret curve per seed.


def measure(name: str, tasks: list[Task], seeds: range, trainings: int) -> Runs:
    runs: Runs = {task.name: [] for task in tasks}
    start = time.process_time()
    for task in tasks:
        for seed in seeds:
            account = Account(task, zlib.crc32(f"{task.name}/{seed}".encode()) % 2**31, trainings)
            with suppress(BudgetSpent):
                OPTIMISERS[name](account)
            runs[task.name].append(account.regret().round(4).tolist())
    seconds = (time.process_time() - start) / len(tasks) / len(seeds)
    print(f"{name}: {seconds:.1f} CPU s a study", file=sys.stderr)
    return runs


def summarise(runs: Runs) -> tuple[Array, Array]:
    """Mean regret over tasks and seeds, and its standard error over seeds."""
    mean = np.mean([np.mean(r, axis=0) for r in runs.values()], axis=0)
    return mean, np.sqrt(sum(np.var(r, axis=0, ddof=1) / len(r) for r in runs.values())) / len(runs)


def print_table(results: list[tuple[str, Runs]]) -> None:
    print("| optimiser | studies | 5 | 10 | 15 | 20 | 30 |\n" + "|---" * 7 + "|")
    for name, runs in results:
        mean, error = summarise(runs)
        cells = [f"{mean[i]:.3f} ± {error[i]:.3f}" if i < len(mean) else "" for i in (9, 19, 29, 39, 59)]
        print(f"| {name} | {sum(map(len, runs.values()))} | {' | '.join(cells)} |")


def meets_target(peers: dict[str, Runs], fresh: dict[str, Runs], trainings: int) -> bool:
    summaries = [summarise(runs) for runs in peers.values()]
    frontier = np.min([mean for mean, _ in summaries], axis=0)
    target = sum(min((mean[-1], error[-1]) for mean, error in summaries))
    regrets = {name: summarise(runs)[0][-1] for name, runs in fresh.items()}
    for name, regret in regrets.items():
        matched = np.flatnonzero(frontier <= regret)
        needs = f"{(matched[0] + 1) / 2:g}" if len(matched) else f"over {PEER_TRAININGS}"
        print(f"\n{name}: regret {regret:.3f} at {trainings} trainings (target {target:.3f})", end="; ")
        print(f"the best peer needs {needs}")
        print(", ".join(f"{task} {np.mean(runs, axis=0)[-1]:.3f}" for task, runs in fresh[name].items()))
    return trainings <= GOAL_TRAININGS and max(regrets.values()) <= target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", choices=["tables", "lcbench"])
    parser.add_argument("names", nargs="+", choices=list(OPTIMISERS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--trainings", type=int, default=GOAL_TRAININGS)
    parser.add_argument("--store", action="store_true", help="store the results as peers")
    parser.add_argument("--lcbench", type=Path, default=os.environ.get("LCBENCH"), help="the model's folder")
    parser.add_argument("--plot", type=Path, help="an image file to write")
    args = parser.parse_args()
    if args.store and any(name.startswith("meshtune") for name in args.names):
        parser.error("meshtune is not a peer")
    if args.suite == "lcbench" and not args.lcbench:
        print("Skipped: set LCBENCH to the lcbench folder of https://github.com/slds-lmu/yahpo_data.")
        return 0
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)

    tasks = tables() if args.suite == "tables" else lcbench(args.lcbench)
    seeds, folder = range(args.first_seed, args.first_seed + args.seeds), DATA / "peers" / args.suite
    if args.store:
        for name in args.names:
            runs = measure(name, tasks, seeds, PEER_TRAININGS)
            (folder / f"{name}.json").write_text(json.dumps(runs) + "\n")
        return 0

    peers = {path.stem: json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))}
    if stale := [name for name, runs in peers.items() if set(runs) != {task.name for task in tasks}]:
        parser.error(f"measured on other tasks: {', '.join(stale)}")
    fresh = {name: measure(name, tasks, seeds, args.trainings) for name in args.names}
    print_table([*peers.items(), *fresh.items()])
    if args.plot:
        means = {name: summarise(runs)[0] for name, runs in (fresh | peers).items()}
        lines = {name: (np.arange(1, len(mean) + 1) / 2, mean) for name, mean in means.items()}
        plot(args.plot, lines, "Full trainings spent", f"Mean regret on {args.suite}", (0, 0.5))
    return int(not meets_target(peers, fresh, args.trainings))


if __name__ == "__main__":
    sys.exit(main())
