"""An Experiment's objective and collector, so that the same lines give the same score."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from typing import Any

from meshtune.importers.draft import Draft
from meshtune.importers.katib.fields import Fields
from meshtune.importers.katib.go_pattern import translate
from meshtune.importers.katib.template import mount_folder
from meshtune.runners.metrics_file import copying

_DEFAULT_FILE = "/var/log/katib/metrics.log"
_NUMBER = r"[-+]?(?:\d*\.?\d+(?:[eE][-+]?\d+)?|(?i:nan|inf)\b)"


def convert(spec: Fields, draft: Draft) -> None:
    objective = spec.part("objective")
    metric, direction = (
        objective.text("objectiveMetricName"),
        objective.choice("type", ("minimize", "maximize")),
    )
    draft.spec["objective"] = {"metric": metric, "direction": direction, **objective.numbers(goal="goal")}
    _strategy(objective.settings("metricStrategies"), draft)
    names = list(dict.fromkeys([metric, *objective.texts("additionalMetricNames")]))

    collection = spec.part("metricsCollectorSpec")
    collector, source = collection.part("collector"), collection.part("source")
    kind = collector.text("kind", "StdOut")
    if kind not in ("StdOut", "File"):
        draft.note(collector.at("kind"), f"{kind} has no equivalent. Have the script print `{metric}=VALUE`.")
        return
    layout = "TEXT"
    if kind == "File":
        file = source.part("fileSystemPath")
        file.choice("kind", ("File",), "File")
        layout = file.choice("format", ("TEXT", "JSON"), "TEXT")
        _copy_file(file.text("path", _DEFAULT_FILE), file.path, draft)
    if layout == "TEXT" and (pattern := _pattern(source.part("filter"), names, draft)):
        draft.spec["objective"]["pattern"] = pattern


def _strategy(strategies: Fields, draft: Draft) -> None:
    objective, trial = draft.spec["objective"], draft.spec["trial"]
    best = objective["direction"][:3]
    strategy = strategies.choice(objective["metric"], ("min", "max", "latest"), best)
    if strategy == "latest":
        objective["use"] = "last"
    if strategy not in (best, "latest"):  # The worst value seen: all reports make one epoch.
        objective["reduce"], trial["progress"] = strategy, {"key": "none"}
        if draft.spec["stopping"]["method"] != "none":
            draft.note(strategies.path, f"with {strategy} as the score, no trial is stopped early.")
            draft.spec["stopping"] = {"method": "none"}
        if epochs := trial.pop("maxEpochs", None):
            _replace(trial, "${trial.maxEpochs}", str(epochs))
    elif "maxEpochs" in trial:
        objective["reduce"] = "last" if strategy == "latest" else strategy
    else:
        trial["progress"] = {"key": "none"}
        draft.note(
            "spec.objective",
            f"as in Katib, every report of {objective['metric']} counts, whatever epoch it names. "
            "Unlike there, a reported NaN fails the trial, and redraws of a progress bar are not reports.",
        )
    for name, value in strategies.rest().items():
        draft.note(strategies.at(name), f"{value} has no equivalent; every value of {name} goes to MLflow.")


def _pattern(filters: Fields, names: list[str], draft: Draft) -> str:
    """Katib's default is spelt out, since meshtune's own reading would take `loss: 0.3` too."""
    if not (formats := filters.texts("metricsFormat")):
        return rf"(?<![\w|-])(?P<name>{'|'.join(map(re.escape, names))})\s*=\s*(?P<value>{_NUMBER})"
    patterns: list[str] = []
    for text in formats:
        try:
            patterns.append(translate(text, str(len(patterns) + 1) if patterns else ""))
        except ValueError as error:
            why = f"{text} cannot be translated ({error}); write it in Python's syntax in objective.pattern."
            draft.note(filters.at("metricsFormat"), why)
    return "|".join(patterns)


def _copy_file(path: str, where: str, draft: Draft) -> None:
    trial, file = draft.spec["trial"], PurePosixPath(path)
    mount_folder(trial, str(file.parent))
    how = f"there is no sidecar: the command's first lines copy {path} to the output, where it is read."
    if any(path in text for text in (*trial["command"], *trial.get("env", {}).values())):
        _replace(trial, path, path := f"${{trial.dir}}/{file.name}")
        draft.note(where, f"{how} It is now in the trial's own folder.")
    else:
        draft.note(
            where, f"{how} Local trials share it, so they take turns; without flock, set parallelism to 1."
        )
    trial["command"] = copying(path, trial["command"], live=draft.spec["stopping"]["method"] != "none")


def _replace(trial: dict[str, Any], old: str, new: str) -> None:
    trial["command"] = [argument.replace(old, new) for argument in trial["command"]]
    if "env" in trial:
        trial["env"] = {name: value.replace(old, new) for name, value in trial["env"].items()}
