"""The page, in a real browser."""

import json
import math

import pytest

from benchmarks.report import simulate
from meshtune.report.page import render
from meshtune.spec.history import History
from meshtune.spec.records import Cause, Fidelity, State, TrialRecord
from meshtune.study.api import Study
from tests.helpers import parsed, spec

MARKUP = """</script><!--<b>"it's"</b> &amp; %{x} {{ 1 }} <img src=x>"""


def traces(frame, chart):
    found = frame.evaluate("id => document.getElementById(id).data", chart)
    return {trace["name"]: trace for trace in found if "name" in trace and trace.get("showlegend", True)}


def column(frame, index):
    return frame.locator(f"#trials tbody td:nth-child({index})").all_inner_texts()


def pixel(frame, chart, x, y):
    """Where in the window a point of a chart is."""
    element = frame.locator(f"#{chart}")
    element.scroll_into_view_if_needed()
    left, top = element.evaluate(
        "({_fullLayout: {xaxis: h, yaxis: v}}, [x, y]) => [h._offset + h.d2p(x), v._offset + v.d2p(y)]",
        [x, y],
    )
    box = element.bounding_box()
    return box["x"] + left, box["y"] + top


def test_the_charts_show_the_study(show):
    history = simulate(40, 12)
    frame, best = show(render("demo", history)), history.best
    assert f"{best.score:.6g}" in frame.inner_text("#score")
    for chart, end in (("by-epochs", history.spent), ("by-time", history.elapsed / 60)):
        line = traces(frame, chart)["best so far"]
        assert line["y"] == sorted(line["y"])
        assert (line["x"][-1], line["y"][-1]) == pytest.approx((end, best.score), rel=1e-4)
    drawn = {n for trace in traces(frame, "curves").values() for n in trace["customdata"]}
    assert drawn - {None} == set(range(40))
    assert frame.locator("#slices .js-plotly-plot").count() == 6
    assert frame.inner_text("#importance td") == "lr"
    assert "out-of-memory" in frame.inner_text("#failures")
    saved = sum(12 - trial.epochs for trial in history.trials if trial.state is State.STOPPED)
    assert f"{saved} saved" in frame.inner_text("#epochs")

    stopped = min((t for t in history.trials if t.state is State.STOPPED), key=lambda t: t.score)
    cross = pixel(frame, "curves", stopped.epochs, stopped.curve[stopped.epochs])
    frame.page.mouse.move(*cross, steps=2)
    frame.wait_for_selector("#tip")
    assert stopped.reason in frame.inner_text("#tip")
    frame.page.mouse.click(*cross)
    assert json.loads(frame.locator("dialog[open] pre").first.inner_text()) == stopped.params
    frame.click("#close")

    # A box over the top of the last axis keeps the lines of the best scores.
    scores = {trial.number: trial.score for trial in history.trials if trial.score is not None}
    bar = best.score - 0.2 * (best.score - min(scores.values()))
    frame.page.mouse.move(*pixel(frame, "parallel", 7.6, 1.03))
    frame.page.mouse.down()
    frame.page.mouse.move(*pixel(frame, "parallel", 8.2, 0.8), steps=3)
    frame.page.mouse.up()
    frame.wait_for_selector("#parallel .shapelayer path", state="attached")
    kept = set(frame.evaluate("parallel.data.flatMap((trace) => trace.customdata ?? [])")) - {None}
    assert {n for n, score in scores.items() if score > bar + 0.01} <= kept
    assert kept <= {n for n, score in scores.items() if score > bar - 0.01}

    frame.click("#best .copy")
    frame.focus("#filter")
    frame.page.keyboard.press("Control+V")
    assert json.loads(frame.input_value("#filter")) == best.params


def test_the_table_sorts_filters_and_turns_pages_at_5000_trials(show):
    history = simulate(5_000, 10)
    frame = show(render("demo", history))
    ranked = sorted(history.trials, key=history.loss)
    assert column(frame, 1) == [str(trial.number) for trial in ranked[:25]]
    frame.click("#next")
    assert column(frame, 1)[0] == str(ranked[25].number)
    frame.click("#trials th:has-text('val_accuracy')")
    assert column(frame, 1)[0] == str([trial for trial in ranked if not trial.cause][-1].number)
    frame.click("#trials th:has-text('lr')")
    assert column(frame, 1)[0] == str(min(history.trials, key=lambda trial: trial.params["lr"]).number)
    frame.fill("#filter", "Out-of-memory")
    assert frame.inner_text("#page").endswith(f"of {sum(bool(trial.cause) for trial in history.trials)}")
    assert frame.locator("*").count() < 15_000


def test_users_text_stays_text(show):
    settings = parsed(
        objective={"metric": MARKUP, "direction": "minimize"},
        space={
            "<b>x</b>": {"type": "categorical", "choices": ["<b>a</b>", MARKUP, {"b": 1, "a": [True]}]},
            "constructor": {"type": "int", "low": 0, "high": 9, "when": {"<b>x</b>": [MARKUP]}},
        },
        trial={"maxEpochs": 3, "env": {"TOKEN": "not-for-the-page"}},
    )
    said = {"reason": MARKUP + "\udcff", "origin": MARKUP, "notes": {"frame": 0.1}, "epochs": 2}
    said |= {"curve": {1: 2.0, 2: 1.0}, "metrics": {MARKUP: math.nan}}
    trials = [
        TrialRecord(0, {"<b>x</b>": MARKUP, "constructor": 1}, State.STOPPED, 1.0, **said),
        TrialRecord(1, {"<b>x</b>": "<b>a</b>"}, State.COMPLETE, 2.0, **said),
        TrialRecord(2, {"<b>x</b>": {"b": 1, "a": [True]}}, State.COMPLETE, 3.0, **said),
        TrialRecord(3, {"<b>x</b>": "<b>a</b>"}, State.FAILED, cause=Cause.CRASHED, log=MARKUP, **said),
    ]
    html = render(MARKUP, History(settings, trials), "failed", MARKUP)
    assert "not-for-the-page" not in html
    frame = show(html)
    assert frame.inner_text("h1").startswith(MARKUP)
    assert frame.text_content("#failures pre") == MARKUP
    assert json.loads(frame.inner_text("#best pre")) == trials[0].params
    assert column(frame, 8) == ["1", "", "", ""]
    labels = frame.locator("svg text").all_text_contents()
    assert {"<b>x</b>", "<b>a</b>", '{"a":[true],"b"…', MARKUP[:39] + "…"} <= set(labels)
    frame.click("#score .link")
    assert MARKUP in frame.inner_text("#trial-facts")
    assert frame.locator("img, svg tspan[style*=bold]").count() == 0


def test_a_study_without_trials_or_scores(show):
    frame = show(render("empty", History(parsed())))
    assert "no trial has a score" in frame.inner_text("#score")

    causes = [Cause.CRASHED, Cause.CRASHED, Cause.NOT_STARTED]
    trials = [TrialRecord(n, {"x": 0.5}, State.FAILED, cause=cause) for n, cause in enumerate(causes)]
    trials[2].void = True
    frame = show(render("failed", History(parsed(), trials)))
    assert frame.locator("#failures td.number").all_inner_texts() == ["2", "1 (1 not counted)"]
    assert column(frame, 2) == ["failed"] * 3


def test_a_mads_study_without_epochs(show):
    study = Study(spec(search={"method": "mads"}, budget={"trials": 25}))
    study.optimize(lambda trial: abs(trial.params["x"] - 0.123) ** 1.5 + 1e-9)
    frame = show(render("mads", History(study.spec, study.trials)))
    assert frame.locator("#curves, #epochs").count() == 0
    assert frame.input_value("#scale") == "log"
    assert frame.locator("#improvements td").all_inner_texts()[:2] == [
        f"trial {study.best.number}",
        study.best.origin,
    ]
    sizes = traces(frame, "mesh")["frame"]["y"]
    assert sizes[-1] < sizes[0]


def test_surrogates_and_broken_constraints_are_never_best(show):
    trials = [
        TrialRecord(0, {"x": 0.1}, State.COMPLETE, 0.1, metrics={"ms": 1}, fidelity=Fidelity(1)),
        TrialRecord(1, {"x": 0.2}, State.COMPLETE, 0.2, metrics={"ms": 9}),
        TrialRecord(2, {"x": 0.3}, State.COMPLETE, 0.3, metrics={"ms": 1}),
        TrialRecord(3, {"x": 0.4}, State.RUNNING, 0.0, metrics={"ms": 1}),
    ]
    frame = show(render("demo", History(parsed(constraints=["ms <= 5"]), trials)))
    found = {name: set(trace["y"]) for name, trace in traces(frame, "by-epochs").items()}
    assert found == {
        "surrogate": {0.1},
        "infeasible": {0.2},
        "complete": {0.3},
        "best so far": {0.3},
        "running": {0},
    }
