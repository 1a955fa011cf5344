"""Commands that read a store."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from meshtune.cli.options import AsJson, Name, Namespace, TrackingUri
from meshtune.spec.errors import BadInput, StudyFailed

if TYPE_CHECKING:
    from meshtune.spec.history import History
    from meshtune.tracking.store import Store


def open_store(tracking_uri: str | None) -> Store:
    from meshtune.tracking.client import resolve
    from meshtune.tracking.store import Store

    return Store(resolve(tracking_uri))


def read_history(name: str, namespace: str | None, tracking_uri: str | None) -> History:
    from meshtune.spec.history import History

    store = open_store(tracking_uri)
    study = store.get(name, namespace)
    return History(study.spec, store.trials(study))


def trials(
    name: Name,
    as_json: AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    tracking_uri: TrackingUri = None,
    namespace: Namespace = None,
) -> None:
    """Print a row for each trial."""
    from meshtune.cli.tables import print_csv, print_json, print_table

    if as_json and as_csv:
        raise BadInput("give either --json or --csv")
    rows = [trial.row() for trial in read_history(name, namespace, tracking_uri).trials]
    if as_json:
        print_json(rows)
    elif as_csv:
        print_csv(rows, ["number", "state", "params", "score", "epochs", "reason"])
    else:
        print_table(rows, ["number", "state", "score", "epochs", "params", "reason"])


def best(
    name: Name,
    as_json: AsJson = False,
    recommend: Annotated[
        bool | None,
        Option(help="Add what a model of noisy scores believes best. [default: with replicates or tell]"),
    ] = None,
    tracking_uri: TrackingUri = None,
    namespace: Namespace = None,
) -> None:
    """Print the best trial that meets the constraints."""
    from meshtune.cli.tables import print_trial

    history = read_history(name, namespace, tracking_uri)
    if not history.best:
        raise StudyFailed(f"no trial of {name!r} has a score and meets the constraints yet")
    row = history.best.row()
    noisy = history.spec.replicates > 1 or history.best.external
    if noisy if recommend is None else recommend:
        from meshtune.search import recommend as model
        from meshtune.space import Space

        if found := model.recommend(Space(history.spec), history):
            row["recommendation"] = asdict(found)
    print_trial(row, as_json=as_json)


def list_studies(as_json: AsJson = False, tracking_uri: TrackingUri = None) -> None:
    """Print a row for each study in the store, newest first."""
    from meshtune.cli.tables import print_json, print_table

    rows = [study.row() for study in open_store(tracking_uri).studies()]
    if as_json:
        print_json(rows)
    else:
        print_table(rows, ["name", "namespace", "state", "trials", "best"])
