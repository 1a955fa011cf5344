import json
import os
import sys

import psutil
import pytest

from meshtune import BadInput, Study, StudyFailed
from meshtune.runners.command import arguments
from meshtune.runners.devices import Devices
from meshtune.spec.events import Launch
from meshtune.spec.records import Cause, State
from tests.helpers import parsed, spec, wait_until

SPACE = {
    "optimizer": {"type": "categorical", "choices": ["adam", "sgd", "a b; $(x)"]},
    "momentum": {"type": "float", "low": 0, "high": 1, "when": {"optimizer": ["sgd"]}},
}


def run(script, *extra, **changes):
    trial = {"command": [sys.executable, "-c", script, *extra], **changes.pop("trial", {})}
    study = Study(spec(trial=trial, **changes))
    study.optimize()
    return study


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (["t", "--o=${params.optimizer}", "--m=${params.momentum}"], ["t", "--o=a b; $(x)"]),
        (["t", "--m", "${params.momentum}", "-v"], ["t", "-v"]),
        (["t", "-v", "m=${params.momentum}"], ["t", "-v"]),
        (["t", "${trial.number}", "${trial.dir}/out", 5], ["t", "3", "/d/out", "5"]),
        (
            ["t", "${HOME}", "${trial.other}", "${oc.env:X}"],
            ["t", "${HOME}", "${trial.other}", "${oc.env:X}"],
        ),
    ],
)
def test_placeholders(command, expected):
    trial = parsed(space=SPACE, trial={"command": command}).trial
    assert arguments(trial, Launch(3, 1, {"optimizer": "a b; $(x)"}), "/d") == expected


def test_a_value_that_looks_like_a_placeholder_stays_text():
    trial = parsed(space=SPACE, trial={"command": ["${params.optimizer}"]}).trial
    assert arguments(trial, Launch(3, 1, {"optimizer": "${trial.dir}"}), "/d") == ["${trial.dir}"]


def test_each_trial_gets_its_own_gpu_and_share_of_threads(monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
    monkeypatch.delenv("OMP_NUM_THREADS")
    script = """
import json, os, pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
share = os.environ["CUDA_VISIBLE_DEVICES"], os.environ["OMP_NUM_THREADS"]
(folder / sys.argv[2]).write_text(json.dumps(share))
while len(list(folder.iterdir())) < 3:  # Ends only if all three run at once.
    time.sleep(0.01)
print("loss=1")
"""
    run(script, str(tmp_path), "${trial.number}", parallelism=3, budget={"trials": 3}, trial={"timeout": 60})
    threads = str(max(1, len(os.sched_getaffinity(0)) // 3))
    assert sorted(json.loads(file.read_text()) for file in tmp_path.iterdir()) == [
        [g, threads] for g in "456"
    ]


def test_gpus_are_handed_on_and_never_promised_twice(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1,2,3")
    devices = Devices(parallelism=2, gpus_each=2)
    assert [devices.take(n)["CUDA_VISIBLE_DEVICES"] for n in (0, 1)] == ["0,1", "2,3"]
    devices.give_back(1)
    assert devices.take(2)["CUDA_VISIBLE_DEVICES"] == "2,3"
    with pytest.raises(BadInput, match="more than the 4 GPUs"):
        Devices(parallelism=3, gpus_each=2)


def test_processes_that_a_trial_leaves_behind_are_killed():
    script = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
print(f"loss=1 pid={child.pid}")
"""
    pid = int(run(script, budget={"trials": 1}).best.metrics["pid"])
    assert wait_until(lambda: gone(pid), 10)


def test_a_trial_that_ignores_sigterm_is_killed():
    script = """
import os, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
print(f"epoch=1 loss=1 pid={os.getpid()}")
time.sleep(600)
"""
    study = run(script, budget={"epochs": 1}, trial={"maxEpochs": 5, "gracePeriod": 0.2})
    assert study.best.state is State.STOPPED
    assert gone(int(study.best.metrics["pid"]))


def test_a_trial_terminated_from_outside_runs_again_for_free(tmp_path):
    script = """
import os, pathlib, signal, sys
print("epoch=1 loss=2")
if not (flag := pathlib.Path(sys.argv[1])).exists():
    flag.touch()
    os.kill(os.getpid(), signal.SIGTERM)
print("epoch=2 loss=1")
"""
    budget = {"epochs": 2, "failures": 0}
    (trial,) = run(script, str(tmp_path / "flag"), budget=budget, trial={"maxEpochs": 2, "retries": 0}).trials
    assert (trial.state, trial.launches, trial.score) == (State.COMPLETE, 2, 1)


def test_a_flood_of_output_hides_no_report():
    script = "for e in (1, 2):\n print(('x' * 99 + '\\n') * 100_000)\n print(f'epoch={e} loss={1 / e}')"
    assert run(script, budget={"trials": 1}, trial={"maxEpochs": 2}).best.curve == {1: 1, 2: 0.5}


def test_the_time_budget_ends_running_trials():
    script = "import time; print('epoch=1 loss=1'); time.sleep(600)"
    (trial,) = run(script, budget={"time": "3s"}, trial={"maxEpochs": 5}).trials
    assert (trial.state, trial.reason) == (State.STOPPED, "the budget of 3 s is spent")


def test_a_missing_program_is_refused_before_launch():
    with pytest.raises(BadInput, match="without a shell"):
        Study(spec(trial={"command": ["python train.py"]})).optimize()


def test_a_program_that_cannot_start_is_not_held_against_its_configuration():
    space = {"program": {"type": "categorical", "choices": ["/no/such/program"]}}
    study = Study(spec(space=space, trial={"command": ["${params.program}"]}))
    with pytest.raises(StudyFailed, match="3 trials in a row could not run"):
        study.optimize()
    assert {(trial.cause, trial.void) for trial in study.trials} == {(Cause.NOT_STARTED, True)}


def test_nothing_runs_on_once_the_study_has_failed(tmp_path):
    script = """
import os, pathlib, sys, time
pid = pathlib.Path(sys.argv[1])
if sys.argv[2] == "0":
    pid.write_text(str(os.getpid()))
    time.sleep(600)
while not (pid.exists() and pid.read_text()):
    time.sleep(0.01)
raise SystemExit(1)
"""
    trial = {
        "command": [sys.executable, "-c", script, str(tmp_path / "pid"), "${trial.number}"],
        "retries": 0,
    }
    study = Study(spec(trial=trial, parallelism=2, budget={"trials": 2, "failures": 0}))
    with pytest.raises(StudyFailed, match="1 trials failed"):
        study.optimize()
    assert [trial.state for trial in study.trials] == [State.STOPPED, State.FAILED]
    assert gone(int((tmp_path / "pid").read_text()))
