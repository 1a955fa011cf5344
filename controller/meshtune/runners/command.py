"""A launch as a command line and an environment, the same for a process and a container."""

from __future__ import annotations

import json
from pathlib import PurePosixPath

from meshtune.spec.base import canonical, spell
from meshtune.spec.events import LAUNCH_TAG, Launch
from meshtune.spec.trial import PLACEHOLDER, TRIAL_FIELDS, TrialSpec


def arguments(trial: TrialSpec, launch: Launch, folder: str) -> list[str]:
    """The command. An argument that names an inactive parameter is dropped, and so is its flag."""
    kept: list[str] = []
    templates = trial.command or []
    for previous, template in zip(["", *templates], templates, strict=False):
        if (argument := _fill(template, launch, folder)) is not None:
            kept.append(argument)
        elif PLACEHOLDER.fullmatch(template) and _is_flag(previous):
            kept.pop()  # Left alone, `--momentum` would swallow the next argument.
    return kept


def environment(trial: TrialSpec, launch: Launch, folder: str) -> dict[str, str]:
    """The variables that a launch gets besides its runner's."""
    filled = {name: _fill(template, launch, folder) for name, template in trial.env.items()}
    context = json.dumps({LAUNCH_TAG: f"{launch.run_id}/{launch.attempt}"})
    return {
        "PYTHONUNBUFFERED": "1",
        **({"MLFLOW_RUN_CONTEXT": context} if launch.run_id else {}),
        **{name: value for name, value in filled.items() if value is not None},
        **({"MLFLOW_RUN_ID": launch.run_id} if launch.run_id and not launch.own_run else {}),
        "MESHTUNE_PARAMS": json.dumps(launch.params),
        "MESHTUNE_TRIAL": json.dumps(launch.settings(folder)),
    }


def _is_flag(argument: str) -> bool:
    return argument.startswith("-") and argument != "--" and "=" not in argument and "${" not in argument


def _fill(template: str, launch: Launch, folder: str) -> str | None:
    if any(table == "params" and name not in launch.params for table, name in PLACEHOLDER.findall(template)):
        return None
    checkpoints = str(PurePosixPath(folder, "checkpoint"))
    epochs = launch.max_epochs, launch.first_epoch, launch.last_epoch
    values = launch.number, launch.seed, folder, checkpoints, *epochs, canonical(launch.data_fraction)
    tables = {"params": launch.params, "trial": dict(zip(TRIAL_FIELDS, values, strict=True))}
    return PLACEHOLDER.sub(lambda match: spell(tables[match[1]].get(match[2], match[0])), template)
