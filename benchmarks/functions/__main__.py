"""Compares search methods with Optuna's GPSampler and NOMAD: `python -m benchmarks.functions bayes mads`.

Measures the runs of the named optimisers that `results/` lacks, and prints them beside the peers'.
"""

from __future__ import annotations

import argparse
import json
import math
import time
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.functions.optimisers import PEERS, Run, optimise
from benchmarks.functions.problems import PROBLEMS

CHECKPOINTS = (25, 50, 100)
PRECISION = 1e-12  # Below this, a regret is rounding error.

Results = dict[str, list[float]]
"""By "function/seed": log10 regret at each checkpoint, then CPU seconds."""


def load(path: Path) -> Results:
    return json.loads(path.read_text()) if path.exists() else {}


def save(path: Path, results: Results) -> None:
    rows = ",\n".join(f'"{key}":{json.dumps(results[key], separators=(",", ":"))}' for key in sorted(results))
    draft = path.with_suffix(".tmp")
    draft.write_text(f"{{\n{rows}\n}}\n")
    draft.replace(path)


def measure(optimiser: str, function: str, seed: int) -> list[float]:
    run, started = Run(PROBLEMS[function], seed, CHECKPOINTS[-1]), time.process_time()
    with threadpool_limits(1):
        optimise(optimiser, run)
    regrets = [max(run.regrets[:count][-1], PRECISION) for count in CHECKPOINTS]
    return [*(round(math.log10(regret), 3) for regret in regrets), round(time.process_time() - started, 1)]


def table(results: dict[str, Results], functions: list[str], seeds: range) -> str:
    heads = ["Function", "Optimiser", *(f"After {count}" for count in CHECKPOINTS), "Seeds", "CPU s"]
    lines = [heads, ["---"] * len(heads)]
    for function, (optimiser, runs) in product(functions, results.items()):
        rows = np.array([runs[key] for seed in seeds if (key := f"{function}/{seed}") in runs])
        if len(rows) > 1:
            *means, seconds = rows.mean(axis=0)
            errors = rows[:, :-1].std(axis=0, ddof=1) / math.sqrt(len(rows))
            cells = [f"{mean:.2f} ± {error:.2f}" for mean, error in zip(means, errors, strict=True)]
            lines.append([function, optimiser, *cells, str(len(rows)), f"{seconds:.1f}"])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.functions", description=__doc__)
    parser.add_argument("optimisers", nargs="*", help=f"search methods of meshtune, or {', '.join(PEERS)}")
    parser.add_argument("--functions", nargs="+", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--again", action="store_true", help="discard these runs and measure them again")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no run after this long")
    parser.add_argument("--results", type=Path, default=Path(__file__).parent / "results")
    args = parser.parse_args()

    paths = {name: args.results / f"{name}.json" for name in (*args.optimisers, *PEERS)}
    results = {name: load(path) for name, path in paths.items()}
    runs = list(product(range(args.seeds), args.functions, args.optimisers))
    if args.again:
        for seed, function, name in runs:
            results[name].pop(f"{function}/{seed}", None)
    deadline = time.monotonic() + args.seconds
    for seed, function, name in runs:
        if (key := f"{function}/{seed}") not in results[name] and time.monotonic() < deadline:
            results[name][key] = measure(name, function, seed)
            save(paths[name], results[name])
    print("Mean log10 regret ± its standard error, by evaluations. Lower is better.\n")
    print(table(results, args.functions, range(args.seeds)))


if __name__ == "__main__":
    main()
