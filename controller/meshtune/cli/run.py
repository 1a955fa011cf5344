"""The command that runs a study."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from meshtune.cli.options import AsJson, File, TrackingUri
from meshtune.spec.errors import BadInput, StudyFailed

if TYPE_CHECKING:
    from meshtune.runners.base import Site
    from meshtune.spec.study import StudyFile
    from meshtune.study.loop import Observer, Status


class Where(StrEnum):
    LOCAL = "local"
    KUBERNETES = "kubernetes"


def run(
    file: File,
    runner: Annotated[Where, Option(help="Run trials as processes here, or as Jobs.")] = Where.LOCAL,
    namespace: Annotated[
        str | None,
        Option("--namespace", "-n", help="[default: the file's; on Kubernetes, else the context's]"),
    ] = None,
    context: Annotated[str | None, Option(help="The kubeconfig context. [default: the current one]")] = None,
    tracking_uri: TrackingUri = None,
    as_json: AsJson = False,
) -> None:
    """Run a study, or continue it if its name exists. Prints the best trial."""
    from meshtune.spec.load import load_study

    study = load_study(file)
    if study.spec.suspend:
        raise BadInput("spec.suspend is true; set it to false to run the study")
    if namespace and study.metadata.namespace not in (None, namespace):
        raise BadInput(f"metadata.namespace is {study.metadata.namespace!r}; remove it, or drop --namespace")
    if context and runner is Where.LOCAL:
        raise BadInput("--context names a cluster; add --runner kubernetes")

    from meshtune.cli.tables import print_trial
    from meshtune.tracking.client import resolve

    uri = resolve(tracking_uri)
    status = execute(study, _site(study, runner, namespace or study.metadata.namespace, context, uri), uri)
    if status.interrupted:
        print("Interrupted. The same command continues the study.", file=sys.stderr)
        raise Exit(130)
    if best := status.history.best:
        print_trial(best.row(), as_json=as_json)


def execute(
    study: StudyFile,
    site: Site,
    tracking_uri: str,
    *,
    observers: Sequence[Observer] = (),
    detach_on_sigterm: Callable[[], bool] = lambda: False,
) -> Status:
    """Run the study, with its progress shown and its report published. Raises StudyFailed if it fails."""
    from meshtune.cli.progress import progress
    from meshtune.report.publisher import Publisher
    from meshtune.study.controller import explain_failure, run_study

    site.check()
    with progress(study.metadata.name) as display:
        status = run_study(
            study,
            site,
            tracking_uri,
            observers=[display, Publisher(study.metadata.name), *observers],
            under=os.environ.get("MLFLOW_RUN_ID"),
            detach_on_sigterm=detach_on_sigterm,
        )
    if status.failed:
        raise StudyFailed(explain_failure(status))
    if not (status.history.best or status.interrupted):
        raise StudyFailed(f"{status.ending}, and no trial met the constraints")
    return status


def _site(study: StudyFile, runner: Where, namespace: str | None, context: str | None, uri: str) -> Site:
    if runner is Where.LOCAL:
        from meshtune.runners.machine import Machine

        return Machine(study.spec, study.metadata.name, namespace or "", uri)
    from meshtune.runners.kubernetes.api import Api
    from meshtune.runners.kubernetes.site import Cluster

    return Cluster(study.spec, study.metadata.name, Api(context, namespace))
