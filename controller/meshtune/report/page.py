"""Puts the page together: text from a template, and data for the script that draws the charts."""

from __future__ import annotations

import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from meshtune.report import summary
from meshtune.report.data import curve_limit, page_data
from meshtune.report.importance import MIN_RESULTS, importance
from meshtune.space import Space
from meshtune.spec.history import History
from meshtune.spec.load import to_yaml
from meshtune.tracking.layout import stored_spec

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("assets")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "sort_keys": True}
_TEMPLATES.filters |= {
    "count": lambda value: f"{round(value):,}",
    "share": lambda value: f"{value:.0%}",
    "score": lambda value: f"{value:.6g}",
    "clock": lambda seconds: str(timedelta(seconds=round(seconds))),
    "yaml": to_yaml,
    "json": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
}


def render(name: str, history: History, state: str = "", reason: str = "") -> str:
    """The page of a study, which is in this `state` for this `reason`."""
    space, marks, limit = Space(history.spec), summary.timeline(history), curve_limit(history)
    weights = importance(space, history)
    longest = max((len(trial.curve) for trial in history.trials), default=0)
    page = _TEMPLATES.get_template("page.html").render(
        name=name,
        state=state,
        reason=reason,
        written=datetime.now(UTC),
        history=history,
        spec=history.spec,
        best=history.best,
        settings=stored_spec(history.spec),
        states=Counter(trial.state.value for trial in history.trials),
        marks=marks,
        has_curves=longest > 1,
        thinned_to=limit if longest > limit else None,
        epochs=summary.epochs_by_kind(history),
        saved=summary.epochs_saved(history),
        steps=summary.steps(history, marks),
        stops=summary.stops(history),
        failures=summary.failures(history),
        importance=weights,
        min_results=MIN_RESULTS,
        data=page_data(space, history, marks, weights),
        plotly=get_plotlyjs(),
    )
    return page.encode(errors="replace").decode()  # An error that quotes a file name may not be Unicode.
