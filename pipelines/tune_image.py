from typing import NamedTuple

from kfp import dsl

from pipelines import tasks


class Outputs(NamedTuple):
    best_params: str
    best_score: float
    study_name: str


@dsl.pipeline(name="tune-image", display_name="Tune any image")
def tune_image(study: str = "", warm_start: bool = False, tracking_uri: str = "") -> Outputs:
    """Run a meshtune study file, with a Kubernetes Job for each trial.

    Args:
        study: A study file. Paste the output of `meshtune validate FILE --json`, which needs no line breaks.
        warm_start: Learn from the last completed study of this name, as a nightly run would.
        tracking_uri: MLflow's address. If empty, the MLflow plug-in's, else the one installed with meshtune.
    """
    tuned = tasks.run_study(study=study, warm_start=warm_start, tracking_uri=tracking_uri)
    return Outputs(*(tuned.outputs[name] for name in Outputs._fields))
