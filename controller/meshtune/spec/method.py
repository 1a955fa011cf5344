"""What the settings of every search method and stopping rule have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshtune.spec.base import Model

if TYPE_CHECKING:
    from meshtune.spec.study import StudySpec


class Method(Model):
    @property
    def metrics(self) -> set[str]:
        """What the method reads besides the objective."""
        return set()

    def check(self, spec: StudySpec) -> None:
        """Raise ValueError, with the fix, if this method cannot serve the study."""
