"""Stores as earlier versions wrote them. Add a pair of files for each new format, and never change one."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from mlflow.store.db.utils import _upgrade_db
from sqlalchemy import create_engine

from meshtune import Study
from meshtune.tracking import layout
from meshtune.tracking.store import Store


def train(trial):
    for epoch in trial.epochs():
        trial.report({"val/acc": 0.5 - 1 / epoch, "loss": 1 / epoch, "size": 1})


@pytest.mark.parametrize("version", range(1, layout.FORMAT + 1))
def test_every_study_opens_whole_and_continues(version, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dump = Path(__file__).with_name("stores") / f"format-{version}.sql"
    with closing(sqlite3.connect("mlflow.db")) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    _upgrade_db(create_engine(uri := f"sqlite:///{tmp_path}/mlflow.db"))  # As `mlflow db upgrade` does.

    for name, expected in json.loads(dump.with_suffix(".json").read_text()).items():
        spec = Store(uri).get(name).spec.dump() | {"budget": {"trials": len(expected) + 2}}
        study = Study(spec, name, tracking_uri=uri)
        for trial, written in zip(study.trials, expected, strict=True):
            assert trial.to_json().items() >= written.items()
        study.optimize(train)
        assert [trial.finished for trial in study.trials] == [True] * (len(expected) + 2)
