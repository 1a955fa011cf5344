"""Kills the processes of local trials, however they were forked and even if the controller is killed.

A trial's processes are known by a variable that they inherit: launchers such as torchrun leave the
process group, and orphans leave the process tree.
"""

import os
import subprocess
import sys
from contextlib import suppress

import psutil

VARIABLE = "MESHTUNE_LAUNCH"


def kill(prefix: str) -> None:
    """Kill every process whose mark starts with `prefix`, and any that those fork meanwhile."""
    killed: set[int] = set()
    while found := [pid for pid in psutil.pids() if pid not in killed and _mark(pid).startswith(prefix)]:
        for pid in found:
            with suppress(psutil.Error):
                psutil.Process(pid).kill()
        killed.update(found)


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
