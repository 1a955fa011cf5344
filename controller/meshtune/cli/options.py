"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

File = Annotated[Path, Argument(help="A study file.", show_default=False)]
Name = Annotated[str, Argument(help="The study's name.", show_default=False)]
TrackingUri = Annotated[
    str | None, Option(help="The MLflow store. [default: MLFLOW_TRACKING_URI, else mlflow.db here]")
]
Namespace = Annotated[
    str | None, Option("--namespace", "-n", help="Needed only if several studies have this name.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
