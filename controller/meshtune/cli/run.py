"""The command that runs a study."""

import os
import sys
from contextlib import ExitStack
from enum import StrEnum
from typing import Annotated

from typer import Exit, Option

from meshtune.cli.options import AsJson, File, TrackingUri
from meshtune.spec.errors import StudyFailed


class Where(StrEnum):
    LOCAL = "local"
    KUBERNETES = "kubernetes"


def run(
    file: File,
    runner: Annotated[Where, Option(help="Run trials as processes here, or as Jobs.")] = Where.LOCAL,
    tracking_uri: TrackingUri = None,
    as_json: AsJson = False,
) -> None:
    """Run a study, or continue it if its name exists. Prints the best trial."""
    from meshtune.spec.load import load_study

    study = load_study(file)

    from meshtune.cli.progress import progress
    from meshtune.cli.tables import print_trial
    from meshtune.report.publisher import Publisher
    from meshtune.runners.machine import Machine
    from meshtune.study.controller import explain_failure, run_study
    from meshtune.tracking.client import resolve

    uri = resolve(tracking_uri)
    site = Machine(study.spec, study.metadata.name, study.metadata.namespace or "", uri)
    site.check()
    with ExitStack() as stack:
        observers = [stack.enter_context(progress(study.metadata.name)), Publisher(study.metadata.name)]
        status = run_study(study, site, uri, observers=observers, under=os.environ.get("MLFLOW_RUN_ID"))
    if status.interrupted:
        print("Interrupted. The same command continues the study.", file=sys.stderr)
        raise Exit(130)
    if status.failed:
        raise StudyFailed(explain_failure(status))
    if not status.history.best:
        raise StudyFailed(f"{status.ending}, and no trial met the constraints")
    print_trial(status.history.best.row(), as_json=as_json)
