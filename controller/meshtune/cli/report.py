"""The command that writes a study's page."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from meshtune.cli.options import Name, Namespace, TrackingUri
from meshtune.cli.results import open_store
from meshtune.spec.errors import BadInput


def report(
    name: Name,
    output: Annotated[Path, Option("--output", "-o", help="Where to write it.")] = Path("report.html"),
    tracking_uri: TrackingUri = None,
    namespace: Namespace = None,
) -> None:
    """Write a study's charts and trials as one HTML page that works offline."""
    from meshtune.report.page import render
    from meshtune.spec.history import History
    from meshtune.tracking.layout import REASON

    store = open_store(tracking_uri)
    study = store.get(name, namespace)
    history = History(study.spec, store.trials(study))
    page = render(name, history, study.row()["state"], study.tags.get(REASON, ""))
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"cannot write {output}: {error.strerror}") from None
    print(f"Wrote {output}", file=sys.stderr)
