from typing import NamedTuple

from kfp import dsl

from pipelines import tasks


class Outputs(NamedTuple):
    best_params: str
    model_uri: str
    model_version: str


@dsl.pipeline(name="tune-cnn", display_name="Tune a CNN")
def tune_cnn(
    name: str = "cnn",
    dataset: str = "fashion-mnist",
    trials: int = 100,
    minutes: int = 60,
    max_epochs: int = 30,
    parallelism: int = 2,
    gpus: str = "1",  # Text: the backend reads a number in a resource limit as no limit.
    warm_start: bool = False,
    tracking_uri: str = "",
) -> Outputs:
    """Search a CNN's architecture and training, retrain the best, test it once, and register it in MLflow.

    Args:
        name: The name of the MLflow experiment and of the registered model.
        dataset: digits, mnist, fashion-mnist, cifar10 or cifar100. All but digits are downloaded.
        trials: The search ends after this many configurations.
        minutes: The search ends after this long, if that comes first.
        max_epochs: The length of a full training. Most trials are stopped sooner.
        parallelism: How many trials run at once.
        gpus: NVIDIA GPUs for each trial and for the retraining. With 0, they train on the CPU.
        warm_start: Learn from the last completed study of this name, as a nightly run would.
        tracking_uri: MLflow's address. If empty, the MLflow plug-in's, else the one installed with meshtune.
    """
    study = tasks.describe_cnn_study(
        name=name,
        dataset=dataset,
        trials=trials,
        minutes=minutes,
        max_epochs=max_epochs,
        parallelism=parallelism,
        gpus=gpus,
    )
    tuned = tasks.run_study(study=study.output, warm_start=warm_start, tracking_uri=tracking_uri)
    best = tuned.outputs["best_params"]
    model = tasks.retrain_best(params=best, epochs=max_epochs, register=name, tracking_uri=tracking_uri)
    model.set_accelerator_type("nvidia.com/gpu").set_accelerator_limit(gpus)
    return Outputs(best, model.outputs["model_uri"], model.outputs["model_version"])
