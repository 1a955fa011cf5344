"""The names and labels of a study's objects. They follow from the study, so creating one twice is safe."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass

from meshtune.spec.events import Launch

STUDY = "meshtune.dev/study"
RUN = "meshtune.dev/run"
TRIAL = "meshtune.dev/trial"

_LONGEST = 36  # With the run's id, the trial and the attempt, a Job's name must fit in a label: 63.


def label(name: str) -> str:
    """A study's name as it is, if Kubernetes takes it. Else as much as fits, and a hash of the whole."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower())
    if name == plain.strip("-") and len(name) <= _LONGEST:
        return name
    return f"{plain[: _LONGEST - 9].strip('-') or 'study'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def selector(name: str) -> str:
    """Selects a study's lock, Jobs, pods and volume claims."""
    return f"{STUDY}={label(name)}"


@dataclass(frozen=True)
class Names:
    study: str
    run_id: str
    """Of the study's run in MLflow."""

    def job(self, launch: Launch) -> str:
        return f"{self.claim(launch.number)}-{launch.attempt}"

    def claim(self, number: int) -> str:
        return f"{label(self.study)}-{self.run_id[:10]}-{number}"

    def labels(self, number: int) -> dict[str, str]:
        return {STUDY: label(self.study), RUN: self.run_id, TRIAL: str(number)}

    @property
    def trials(self) -> str:
        """Selects the objects of all trials, from earlier runs under the same name too."""
        return f"{selector(self.study)},{TRIAL}"
