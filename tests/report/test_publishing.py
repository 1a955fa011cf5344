"""The page's ways out: the command, and the study's run in MLflow."""

import json
import re
import sys
import threading
from pathlib import Path

from meshtune.report.publisher import Publisher
from meshtune.spec.history import History
from meshtune.spec.records import State, TrialRecord
from meshtune.study.loop import Status
from meshtune.tracking.base import Recorder
from meshtune.tracking.layout import REPORT
from meshtune.tracking.store import Store
from tests.helpers import meshtune, parsed, write_study


def states(html):
    """The study's, and then each trial's."""
    data = json.loads(re.search(r'<script id="data".*?>(.*?)</script>', html)[1])
    return [re.search(r'class="badge (\w+)"', html)[1], *(trial["state"] for trial in data["trials"])]


class Watched(Recorder):
    """A publisher on a clock that the test sets, and the pages that it has published."""

    def __init__(self):
        self.now, self.pages = 0.0, []
        self.history = History(parsed(), [TrialRecord(0, {"x": 0.5})])
        self.publisher = Publisher("demo", clock=lambda: self.now)

    def attach(self, name, text, trial=None):
        self.pages.append(states(text))

    def observe(self, at, **outcome):
        """Returns the threads that this started."""
        self.now, before = at, set(threading.enumerate())
        self.publisher(Status(self.history, [], self, **outcome))
        return set(threading.enumerate()) - before

    def finish(self):
        self.history.trials[0].state, self.history.trials[0].score = State.COMPLETE, 1.0
        self.history.finish(self.history.trials[0])


def test_a_study_logs_its_page_and_the_command_writes_it(store_uri):
    meshtune("run", write_study(budget={"trials": 2}, trial={"command": ["echo", "loss=${params.x}"]}))
    store = Store(store_uri)
    logged = store.client.download_artifacts(store.get("demo").id, REPORT)
    meshtune("report", "demo", "-o", "out/page.html")
    for file in (logged, "out/page.html"):
        assert states(Path(file).read_text()) == ["complete"] * 3
    assert "cannot write out: Is a directory" in meshtune("report", "demo", "-o", "out", status=2).stderr


def test_refreshes_wait_for_news_and_rest_in_proportion_to_their_cost():
    study = Watched()
    assert not study.observe(29)
    (refresh,) = study.observe(30)
    study.finish()
    assert not study.observe(40), "one at a time"
    refresh.join()
    assert study.pages == [["running", "running"]], "as the study stood when the refresh began"
    assert not study.observe(239), "it took 10 s"
    (refresh,) = study.observe(240)
    refresh.join()
    assert study.pages[1:] == [["running", "complete"]]
    assert not study.observe(10_000), "nothing has changed"


def test_a_late_refresh_does_not_replace_the_last_page():
    study = Watched()
    (refresh,) = study.observe(30)
    study.finish()
    study.observe(31, ending="interrupted", interrupted=True)
    refresh.join()
    assert study.pages == [["paused", "complete"]]


def test_a_page_that_cannot_be_built_does_not_fail_the_study(caplog, monkeypatch):
    study = Watched()
    study.history.trials[0].notes = None
    (refresh,) = study.observe(30)
    refresh.join()
    study.finish()
    monkeypatch.setattr(sys, "executable", "missing-python")
    (refresh,) = study.observe(60)
    refresh.join()
    study.observe(61, ending="done")
    assert not study.pages
    assert [record.levelname for record in caplog.records] == ["WARNING"] * 3
