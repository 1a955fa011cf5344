"""Commands for experiments that run elsewhere, perhaps for days."""

import sys
from typing import Annotated

from typer import Argument, Option

from meshtune.cli.options import File, Name, Namespace, TrackingUri
from meshtune.cli.results import open_store
from meshtune.spec.errors import BadInput


def ask(file: File, tracking_uri: TrackingUri = None) -> None:
    """Print the next configuration to try as a JSON row, or null when the study has no more."""
    from meshtune.spec.load import load_study

    found = load_study(file)

    from meshtune.cli.tables import print_json
    from meshtune.study.api import Study
    from meshtune.tracking.client import resolve

    name, namespace = found.metadata.name, found.metadata.namespace or ""
    study = Study(found.spec, name, tracking_uri=resolve(tracking_uri), namespace=namespace)
    if trial := study.ask():
        print_json(study.trials[trial.number].row())
    else:
        print_json(None)
        print("The study has no more trials to hand out.", file=sys.stderr)


def tell(
    name: Name,
    number: Annotated[int, Argument(help="The trial, as `ask` numbered it.", show_default=False)],
    value: Annotated[float | None, Argument(help="Its score.", show_default=False)] = None,
    metric: Annotated[list[str] | None, Option(help="NAME=VALUE, for a constraint. May be repeated.")] = None,
    failed: Annotated[str | None, Option(help="Instead of a score: why there is none.")] = None,
    tracking_uri: TrackingUri = None,
    namespace: Namespace = None,
) -> None:
    """Record the result of a trial from `ask`."""
    from meshtune.cli.tables import print_json
    from meshtune.study.api import Study

    if (value is None) == (failed is None):
        raise BadInput("give either a score or --failed REASON")
    try:
        metrics = {key: float(text) for key, _, text in (pair.rpartition("=") for pair in metric or ())}
    except ValueError:
        raise BadInput("write --metric as NAME=NUMBER, such as latency_ms=12.5") from None
    store = open_store(tracking_uri)
    stored = store.get(name, namespace)
    if value is not None:
        metrics[stored.spec.objective.metric] = value
    # A warm start guides proposals only, and its file may not be here.
    spec = stored.spec.model_copy(update={"warm_start": None})
    study = Study(spec, name, tracking_uri=store.uri, namespace=stored.namespace)
    study.tell(number, metrics, failed=failed)
    print_json(study.trials[number].row())
