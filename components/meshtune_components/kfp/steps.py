"""The functions that kfp turns into steps.

kfp copies each one's source into the compiled pipeline, so each imports what it needs and holds little.
Parameters travel as JSON text: in a dict, the backend would turn 128 into 128.0.
"""

from typing import NamedTuple

from kfp.dsl import HTML, Metrics, Output


def run_study(
    study: str,
    run_id: str,
    metrics: Output[Metrics],
    report: Output[HTML],
    tracking_uri: str = "",
    warm_start: bool = False,
) -> NamedTuple("Outputs", best_params=str, best_score=float, study_name=str):  # type: ignore[valid-type]
    """Run a study, with a Kubernetes Job for each trial.

    Args:
        study: The text of a study file.
        run_id: The pipeline run's id, which makes a retry continue its study and a new run start one.
        tracking_uri: MLflow's address. If empty, the MLflow plug-in's, else the one installed with meshtune.
        warm_start: Learn from the last completed study of this name.
    """
    import json
    from pathlib import Path

    from meshtune_components.errors import exiting_on_bad_input
    from meshtune_components.kfp.study import tune, use_mlflow

    use_mlflow(tracking_uri)
    with exiting_on_bad_input():
        tuned = tune(study, run_id, Path(report.path), warm_start=warm_start)
    for name, value in tuned.metrics.items():
        metrics.log_metric(name, value)
    return json.dumps(tuned.best["params"]), float(tuned.best["score"]), tuned.name


def describe_cnn_study(
    name: str,
    dataset: str,
    trials: int,
    minutes: int,
    max_epochs: int,
    parallelism: int,
    gpus: str,
    image: str,
) -> str:
    """Write the study file that tunes the built-in CNN."""
    import json

    if not gpus.isdecimal():
        raise SystemExit(f"error: gpus is {gpus!r}; give a whole number, such as 1")
    spec = {
        "preset": "cnn",
        "space": {"dataset": {"value": dataset}},
        "budget": {"trials": trials, "time": 60 * minutes},
        "parallelism": parallelism,
        "trial": {
            "image": image,
            "maxEpochs": max_epochs,
            "resumable": False,  # Each pause would cost a pod's start and a download, and each run a volume.
            "resources": {"limits": {"nvidia.com/gpu": int(gpus)}} if int(gpus) else {},
        },
    }
    return json.dumps(
        {"apiVersion": "meshtune.dev/v1alpha1", "kind": "Study", "metadata": {"name": name}, "spec": spec},
        ensure_ascii=False,
    )


def retrain_best(
    params: str, epochs: int, metrics: Output[Metrics], register: str = "", tracking_uri: str = ""
) -> NamedTuple("Outputs", model_uri=str, model_version=str):  # type: ignore[valid-type]
    """Train a built-in trainer's configuration in full, score it once on test data, and log the model.

    Args:
        params: The configuration as JSON, such as a study step's best_params.
        epochs: How long to train. The epoch that was best on the validation data is kept.
        register: The model's name in MLflow's registry. If empty, it is logged but not registered.
        tracking_uri: MLflow's address. If empty, the MLflow plug-in's, else the one installed with meshtune.
    """
    import json
    import os

    from meshtune_components.errors import exiting_on_bad_input
    from meshtune_components.kfp.study import use_mlflow
    from meshtune_components.retrain import retrain

    uri = use_mlflow(tracking_uri)
    os.environ.pop("MLFLOW_RUN_ID", None)  # MLflow would resume that run, in another experiment.
    with exiting_on_bad_input():
        model = retrain(
            {"params": json.loads(params)}, epochs=epochs, tracking_uri=uri, register=register or None
        )
    for name, value in model.metrics.items():
        metrics.log_metric(name, value)
    return model.model_uri, model.model_version or ""
