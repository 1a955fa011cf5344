"""Learning-rate schedules. Each follows from the scores so far, so there is no state to restore."""

import math
from collections.abc import Sequence


def rate_factor(schedule: str, scores: Sequence[float], max_epochs: int) -> float:
    """What multiplies the learning rate in the epoch after those that gave `scores`, higher being better."""
    if schedule == "cosine":
        return (1 + math.cos(math.pi * len(scores) / max_epochs)) / 2
    if schedule == "plateau":
        return 0.1 ** _plateaus(scores, patience=max(2, max_epochs // 8))  # As published: 25 in 200.
    return 1.0


def _plateaus(scores: Sequence[float], patience: int) -> int:
    best, waited, count = -math.inf, 0, 0
    for score in scores:
        best, waited = (score, 0) if score > best else (best, waited + 1)
        if waited == patience:
            waited, count = 0, count + 1
    return count
