"""The study step. It is the study's controller, by way of the `meshtune` command."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from meshtune_components.errors import BadInput

INSTALLED_MLFLOW = "http://mlflow.meshtune.svc:5000"
SECRET = "meshtune-mlflow"
CREDENTIALS = ("MLFLOW_TRACKING_TOKEN", "MLFLOW_TRACKING_USERNAME", "MLFLOW_TRACKING_PASSWORD")

_SUFFIX = "[0-9a-f]{8,12}"
"""A study's name ends in the start of its run's id: a UUID, or under kfp.local eight digits."""


@dataclass(frozen=True)
class Tuned:
    name: str
    best: dict[str, Any]
    """The best trial, as `meshtune best --json` prints it."""
    metrics: dict[str, float]


def tune(text: str, run_id: str, report: Path, *, warm_start: bool = False) -> Tuned:
    """Run the study in `text`, or continue it if this is a retry, and write its report."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "study.yaml")
        file.write_text(text, encoding="utf-8")
        study = _meshtune("validate", file, "--json")
        metadata, spec = study["metadata"], study["spec"]
        series = metadata["name"]
        name = metadata["name"] = name_for_run(series, run_id)
        namespace = metadata["namespace"] = metadata.get("namespace") or _own_namespace()
        if "MLFLOW_RUN_ID" not in os.environ:
            spec["tracking"].setdefault("experiment", series)
        if any(key in os.environ for key in CREDENTIALS):
            spec["tracking"].setdefault("secret", SECRET)
        if warm_start and (last := last_study(_meshtune("list", "--json"), series, name, namespace)):
            spec["warmStart"] = {"study": last}
        file.write_text(json.dumps(study, ensure_ascii=False), encoding="utf-8")
        best = _meshtune("run", file, "--runner=kubernetes", "--json")
    which = (f"--namespace={namespace}", "--", name)
    _meshtune("report", "-o", report, *which)
    trials = _meshtune("trials", "--json", *which)
    metrics = {
        "trials": len(trials),
        "stopped_trials": sum(trial["state"] == "stopped" for trial in trials),
        "failed_trials": sum(trial["state"] == "failed" for trial in trials),
        "epochs": sum(trial["epochs"] for trial in trials),
        spec["objective"]["metric"]: best["score"],
    }
    return Tuned(name, best, metrics)


def use_mlflow(tracking_uri: str) -> str:
    """Point this process and its children at the given MLflow, else the plug-in's, else the installed one."""
    injected = os.environ.get("MLFLOW_TRACKING_URI")
    if tracking_uri and tracking_uri != injected:
        for key in ("MLFLOW_RUN_ID", "MLFLOW_EXPERIMENT_ID"):  # They belong to the other server.
            os.environ.pop(key, None)
    uri = os.environ["MLFLOW_TRACKING_URI"] = tracking_uri or injected or INSTALLED_MLFLOW
    return uri


def name_for_run(series: str, run_id: str) -> str:
    """The same for each attempt of a step, and new for each run."""
    if not (suffix := re.match(_SUFFIX, run_id.replace("-", ""))):
        raise BadInput(
            f"{run_id!r} is not a run's id, so runs would share one study; give run_id the whole of "
            "dsl.PIPELINE_JOB_ID_PLACEHOLDER, on Kubeflow Pipelines 2.4 or later"
        )
    return f"{series}-{suffix[0]}"


def last_study(studies: list[Mapping[str, Any]], series: str, name: str, namespace: str) -> str | None:
    """The newest completed study of the series that began before `name`. `studies` is newest first."""
    ours = [study for study in studies if study["namespace"] == namespace]
    names = [study["name"] for study in ours]
    earlier = ours[names.index(name) + 1 :] if name in names else ours
    pattern = re.compile(f"{re.escape(series)}-{_SUFFIX}")
    return next(
        (s["name"] for s in earlier if pattern.fullmatch(s["name"]) and s["state"] == "complete"), None
    )


def _own_namespace() -> str:
    file = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
    if not file.exists():
        raise BadInput("the step is not in a pod, so the study must give metadata.namespace")
    return file.read_text()


def _meshtune(*arguments: str | Path) -> Any:
    """What the command prints as JSON. If it fails, the step ends with its status."""
    done = subprocess.run([sys.executable, "-m", "meshtune", *arguments], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(done.returncode)
    return json.loads(done.stdout or "null")
