"""Kills the processes of local trials, however they were forked and even if the controller is killed.

A trial's processes are known by a variable that they inherit: launchers such as torchrun leave the
process group, and orphans leave the process tree.
"""

import os
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress

import psutil

VARIABLE = "MESHTUNE_LAUNCH"


def census() -> set[int]:
    return set(psutil.pids())


def kill(prefix: str, others: Collection[int] = ()) -> None:
    """Kill every process whose mark starts with `prefix`, and any that those fork meanwhile.

    Reading marks is slow, so `others` names processes known not to have it.
    """
    seen = set(others)
    while found := [pid for pid in census() - seen if _mark(pid).startswith(prefix)]:
        for pid in found:
            with suppress(psutil.Error):
                psutil.Process(pid).kill()
        seen.update(found)


def guard(prefix: str) -> subprocess.Popen[bytes]:
    """Start a process that calls `kill` once its input closes, as it does when this process dies."""
    env = {name: value for name, value in os.environ.items() if name != VARIABLE}
    command = [sys.executable, "-m", __name__, prefix]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=env, start_new_session=True)


def _mark(pid: int) -> str:
    try:
        return psutil.Process(pid).environ().get(VARIABLE, "")
    except (psutil.Error, OSError):
        return ""


if __name__ == "__main__":
    sys.stdin.read()
    kill(sys.argv[1])
