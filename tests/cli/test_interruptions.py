"""Ctrl-C and kill -9, on real processes."""

import random
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from meshtune.tracking.store import Store
from tests.helpers import MESHTUNE, meshtune, wait_until, write_study

SCRIPT = """
import os, sys, time
def note(event):
    with open("ledger", "a") as ledger:
        print(event, sys.argv[1], os.getpid(), file=ledger)
note("start")
while os.path.exists("hold"):
    time.sleep(0.02)
for epoch in (1, 2, 3):
    time.sleep(0.05)
    print(f"epoch={epoch} loss={float(sys.argv[2]) / epoch}")
note("end")
"""
TRIAL = {"command": [sys.executable, "-c", SCRIPT, "${trial.number}", "${params.x}"], "maxEpochs": 3}


def ledger(event):
    lines = Path("ledger").read_text().splitlines() if Path("ledger").exists() else []
    return [tuple(map(int, line.split()[1:])) for line in lines if line.startswith(event)]


def alive():
    pids = {pid for _, pid in ledger("start")}
    return [p for p in psutil.process_iter(["status"]) if p.pid in pids and p.info["status"] != "zombie"]


def stored_trials(uri):
    store = Store(uri)
    return store.trials(store.get("demo"))


def controller(file):
    return subprocess.Popen([*MESHTUNE, "run", file], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_no_trial_outlives_its_controller(store_uri, sent, status):
    file = write_study(trial=TRIAL, parallelism=2, budget={"trials": 3})
    Path("hold").touch()
    with controller(file) as process:
        wait_until(lambda: len(ledger("start")) == 2)
        if sent == signal.SIGINT:
            assert "another process is running" in meshtune("run", file, status=2).stderr
        process.send_signal(sent)
    assert process.returncode == status
    wait_until(lambda: not alive(), 10 if sent == signal.SIGKILL else 0.5)
    Path("hold").unlink()
    meshtune("run", file)
    assert [trial.state for trial in stored_trials(store_uri)] == ["complete"] * 3


def test_kills_at_random_moments_lose_and_repeat_nothing(store_uri):
    file = write_study(trial=TRIAL, parallelism=2, budget={"trials": 30})
    rng, finished = random.Random(0), {}
    for _ in range(6):
        started = len(ledger("start"))
        with controller(file) as process:
            wait_until(lambda: len(ledger("start")) > started or process.poll() is not None)  # noqa: B023
            time.sleep(rng.uniform(0, 0.6))
            process.kill()
        wait_until(lambda: not alive())
        now = {trial.number: trial.to_json() for trial in stored_trials(store_uri) if trial.finished}
        assert now.items() >= finished.items()
        finished = now
    meshtune("run", file)
    trials = stored_trials(store_uri)
    assert [trial.curve for trial in trials] == [{e: t.params["x"] / e for e in (1, 2, 3)} for t in trials]
    assert len({trial.params["x"] for trial in trials}) == len(trials) == 30
    assert max(Counter(number for number, _ in ledger("end")).values()) == 1
    client = Store(store_uri).client
    assert {client.get_run(trial.run_id).info.status for trial in trials} == {"FINISHED"}
    assert {len(client.get_metric_history(trial.run_id, "loss")) for trial in trials} == {3}
