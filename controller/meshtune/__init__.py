"""Hyperparameter optimisation that spends the fewest GPU-hours."""

from typing import TYPE_CHECKING, Any

from meshtune.trial import Trial, current_trial

if TYPE_CHECKING:
    from meshtune.spec.errors import BadInput, StudyFailed
    from meshtune.study.api import Study

__all__ = ["BadInput", "Study", "StudyFailed", "Trial", "current_trial"]

# Loaded on first use, so that training code pays for `trial.py` alone.
_LAZY = {"Study": "study.api", "BadInput": "spec.errors", "StudyFailed": "spec.errors"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'meshtune' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"meshtune.{_LAZY[name]}"), name)
