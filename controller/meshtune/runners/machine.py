"""This machine as the site of a study: a file lock, and a folder for the trials."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from meshtune.runners.devices import Devices
from meshtune.runners.local import LocalRunner, search_path
from meshtune.spec.errors import BadInput
from meshtune.spec.study import StudySpec


@dataclass
class Machine:
    spec: StudySpec
    name: str
    namespace: str
    tracking_uri: str
    patience: float = 1.0
    """Seconds to wait for the lock."""

    def check(self) -> None:
        """Raise BadInput if the study's command cannot run here."""
        if not self.spec.trial.command:
            raise BadInput("spec.trial.command: missing; add the command that trains one configuration")
        program, path = self.spec.trial.command[0], self.spec.trial.env.get("PATH", search_path())
        if "${" not in program and not shutil.which(program, path=path):
            hint = "; commands run without a shell, so list each argument apart" if " " in program else ""
            raise BadInput(f"spec.trial.command: no program {program!r} can be run here{hint}")
        Devices(self.spec.parallelism, self.spec.trial.gpus)

    @contextmanager
    def lock(self) -> Iterator[None]:
        identity = hashlib.sha256(repr((self.tracking_uri, self.namespace, self.name)).encode()).hexdigest()
        lock = FileLock(Path(tempfile.gettempdir(), f"meshtune-{os.getuid()}-{identity[:24]}.lock"))
        try:
            lock.acquire(timeout=self.patience)
        except Timeout:
            raise BadInput(
                f"another process is running the study {self.name!r}; wait for it, or end it"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def folder(self, study_id: str) -> Path:
        label = re.sub(r"\W+", "-", self.name, flags=re.ASCII).strip("-")[:60] or "study"
        return Path("meshtune-trials", f"{label}-{study_id[:8]}").absolute()

    def runner(self, study_id: str, env: Mapping[str, str]) -> LocalRunner:
        return LocalRunner(self.spec, self.folder(study_id), env)
