"""A trainer as a command, which may tune its process as a function called by others may not."""

import ctypes
import gc
import platform
from collections.abc import Callable

from meshtune.trial import Trial, current_trial
from meshtune_components.errors import exiting_on_bad_input

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def run_command(train: Callable[[Trial], None]) -> None:
    tune_process()
    with exiting_on_bad_input():
        train(current_trial())


def tune_process() -> None:
    gc.freeze()  # Or the collector would walk all of PyTorch's objects now and then, and again on exit.
    if platform.libc_ver()[0] == "glibc":
        # Left alone, malloc hands activations back to the kernel after each step, and faults them in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**25)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**30)
