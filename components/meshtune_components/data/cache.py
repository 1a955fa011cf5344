"""Slow reading is done once, by whichever trial comes first. The others wait, and map the result."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from meshtune_components.data.split import Array
from meshtune_components.errors import BadInput

FORMAT = 1
"""Raise it when a reader comes to give other arrays for the same files."""


def cached(
    name: str, sources: Iterable[Path], build: Callable[[Path], None], *options: object
) -> dict[str, Array]:
    """The .npy files that `build` writes into the folder it is given, made anew when a source changes."""
    stamps = [(str(path.absolute()), (stat := path.stat()).st_size, stat.st_mtime_ns) for path in sources]
    key = hashlib.sha256(repr((FORMAT, stamps, options)).encode()).hexdigest()[:16]
    folder = Path(os.environ.get("MESHTUNE_DATA") or Path.home() / ".cache/meshtune") / f"{name}-{key}"
    if not folder.is_dir():
        try:
            _build_once(folder, build)
        except OSError as error:
            raise BadInput(
                f"cannot prepare the data in {folder.parent} ({error}); "
                "set MESHTUNE_DATA to a folder that is writable and has room"
            ) from None
    return {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}


def save(folder: Path, arrays: dict[str, Array]) -> None:
    for name, array in arrays.items():
        np.save(folder / name, array)


def _build_once(folder: Path, build: Callable[[Path], None]) -> None:
    from filelock import FileLock  # It brings asyncio, which a trial that finds its data can do without.

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.is_dir():
            return
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)  # Left by a trial that was killed.
        partial.mkdir()
        try:
            build(partial)
            partial.rename(folder)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
