"""Sharing one machine's GPUs and cores between trials."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections import Counter

import psutil

from meshtune.spec.errors import BadInput

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class Devices:
    def __init__(self, parallelism: int, gpus_each: int | None) -> None:
        gpus = _visible_gpus()
        if gpus_each and gpus_each * parallelism > len(gpus):
            raise BadInput(
                f"trial.gpus ({gpus_each}) times parallelism ({parallelism}) is more than the {len(gpus)} "
                "GPUs here; lower one, or drop trial.gpus to let trials share"
            )
        self._each = gpus_each
        self._load = Counter(dict.fromkeys(gpus, 0))
        self._taken: dict[int, list[str]] = {}
        cores = len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count() or 1
        threads = os.environ.get("OMP_NUM_THREADS") or str(max(1, cores // parallelism))
        self._threads = {name: os.environ.get(name, threads) for name in _THREAD_SETTINGS}

    def take(self, number: int) -> dict[str, str]:
        """The variables that confine a trial to its share."""
        if not self._load and self._each is None:
            return self._threads
        self._taken[number] = sorted(self._load, key=self._load.__getitem__)[
            : 1 if self._each is None else self._each
        ]
        self._load.update(self._taken[number])
        return self._threads | {"CUDA_VISIBLE_DEVICES": ",".join(self._taken[number])}

    def give_back(self, number: int) -> None:
        self._load.subtract(self._taken.pop(number, ()))


def _visible_gpus() -> list[str]:
    if (listed := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in listed.replace(" ", "").split(",") if gpu not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=index", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return answer.stdout.split() if answer.returncode == 0 else []
