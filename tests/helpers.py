"""What tests of several areas share."""

import json
import subprocess
import sys
import time
from pathlib import Path

from meshtune.spec.load import validate
from meshtune.spec.study import StudySpec

ROOT = Path(__file__).parents[1]
MESHTUNE = [sys.executable, "-m", "meshtune"]


def spec(**changes):
    """A small study, as the mapping under `spec:`."""
    return {
        "objective": {"metric": "loss", "direction": "minimize"},
        "space": {"x": {"type": "float", "low": 0, "high": 1}},
        "budget": {"trials": 5},
        "search": {"method": "random"},
        "stopping": {"method": "none"},
        **changes,
    }


def parsed(**changes):
    return validate(StudySpec, spec(**changes))


def write_study(path="study.yaml", name="demo", **changes):
    file = {"apiVersion": "meshtune.dev/v1alpha1", "kind": "Study", "metadata": {"name": name}}
    Path(path).write_text(json.dumps(file | {"spec": spec(**changes)}, ensure_ascii=False))
    return str(path)


def meshtune(*arguments, status=0):
    """Run the command in a process of its own."""
    done = subprocess.run([*MESHTUNE, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value
