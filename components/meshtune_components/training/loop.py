"""A trial from start to end: resuming, checkpoints and reports."""

import math
import os
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import torch

from meshtune.trial import Trial
from meshtune_components.errors import BadInput, naming_lack_of_memory
from meshtune_components.training.learner import Learner

Family = Callable[[Mapping[str, Any], int, float], Learner]
"""Makes a learner from parameters, a seed and a data fraction."""


@naming_lack_of_memory()
def run_trial(family: Family, trial: Trial) -> None:
    if trial.max_epochs is None:
        raise BadInput("the trainer needs a number of epochs: set trial.maxEpochs in the study")
    learner = family(trial.params, trial.seed, trial.data_fraction)
    if trial.first_epoch > 1:
        _resume(learner, trial, trial.max_epochs)
    traits = learner.traits()
    for epoch in trial.epochs():
        metrics = learner.epoch(trial.max_epochs)
        if trial.resumable:
            _save(learner, trial.checkpoint_dir, epoch)
        trial.report(metrics | traits)
        if math.isnan(learner.scores[-1]):
            return


def _resume(learner: Learner, trial: Trial, max_epochs: int) -> None:
    done = trial.first_epoch - 1
    usable = {epoch: path for epoch, path in _checkpoints(trial.checkpoint_dir).items() if epoch <= done}
    if usable:
        learner.restore(torch.load(usable[max(usable)], map_location="cpu", weights_only=True))
    if len(learner.scores) < done:
        # Going on from other weights would splice two curves into one.
        print(f"the checkpoint is missing, so {done - len(learner.scores)} epochs run again", file=sys.stderr)
    while len(learner.scores) < done and not trial.should_stop:
        learner.epoch(max_epochs)


def _save(learner: Learner, folder: Path, epoch: int) -> None:
    partial = folder / "partial"
    with partial.open("wb") as file:
        torch.save(learner.state(), file)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(folder / f"epoch-{epoch}.pt")
    # The one before stays: if the process dies before it reports, the study resumes from there.
    for other, path in _checkpoints(folder).items():
        if other not in (epoch - 1, epoch):
            path.unlink()


def _checkpoints(folder: Path) -> dict[int, Path]:
    return {int(path.stem.removeprefix("epoch-")): path for path in folder.glob("epoch-*.pt")}
