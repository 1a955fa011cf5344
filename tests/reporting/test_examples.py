"""The studies in examples/own-script, on the real libraries, against what each script itself recorded."""

import csv
import json
import math
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from mlflow import MlflowClient

from meshtune import Study
from meshtune.spec.events import LAUNCH_TAG, Launch
from meshtune.spec.load import read_yaml
from meshtune.spec.records import State
from tests.helpers import ROOT

ENDLESS = 10_000


@pytest.fixture(autouse=True)
def endless_second_trial(monkeypatch):
    """However late the stop comes on a busy machine, the script has not ended by itself."""
    launch_of = Launch.of

    def of(trial, spec):
        launch = launch_of(trial, spec)
        return replace(launch, max_epochs=ENDLESS, last_epoch=ENDLESS) if trial.number else launch

    monkeypatch.setattr(Launch, "of", of)


def folder(trial):
    [path] = Path("meshtune-trials").glob(f"*/{trial.number}")
    return path


def huggingface(trial, client):
    """An epoch is 30 steps, and its value the best of its three evaluations."""
    points = [p for p in client.get_metric_history(trial.run_id, "eval_loss") if p.step >= 10]
    epochs = sorted({math.ceil(p.step / 30) for p in points})
    return [min(p.value for p in points if math.ceil(p.step / 30) == epoch) for epoch in epochs]


def lightning_hydra(trial, client):
    experiment = client.get_experiment_by_name("digits").experiment_id
    [run] = client.search_runs([experiment], f"tags.`{LAUNCH_TAG}` = '{trial.run_id}/1'")
    assert float(run.data.params["lr"]) == trial.params["lr"]
    return [
        p.value for p in sorted(client.get_metric_history(run.info.run_id, "val/acc"), key=lambda p: p.step)
    ]


def xgboost_callback(trial, client):
    return json.loads((folder(trial) / "history.json").read_text())


def distributed(trial, client):
    first, second = (json.loads((folder(trial) / f"history-{rank}.json").read_text()) for rank in (0, 1))
    assert first == second  # Both ranks left the loop, and in the same epoch.
    return first


def keras_fit(trial, client):
    rows = csv.DictReader((folder(trial) / "history.csv").read_text().splitlines())
    return [float(row["val_loss"]) for row in rows]


@pytest.mark.parametrize(
    ("recorded", "rate", "good", "fixed", "tolerance"),
    [
        # The Trainer prints four digits, and Keras four decimals.
        (huggingface, "lr", 3e-3, {"weight_decay": 0.01}, 1e-3),
        (keras_fit, "lr", 1e-2, {"width": 64}, 1e-3),
        (lightning_hydra, "lr", 1e-2, {"width": 64}, 0),
        (xgboost_callback, "learning_rate", 0.1, {"max_depth": 6}, 0),
        (distributed, "lr", 0.1, {"momentum": 0.5}, 0),
    ],
)
def test_a_good_trial_completes_and_a_poor_one_is_stopped(recorded, rate, good, fixed, tolerance, store_uri):
    shutil.copytree(ROOT / "examples" / "own-script", ".", dirs_exist_ok=True)
    spec = read_yaml(Path(f"{recorded.__name__}.yaml"))["spec"]
    assert spec["space"].keys() == {rate, *fixed}
    spec["space"] = {name: {"type": "constant", "value": value} for name, value in fixed.items()}
    spec["space"][rate] = {"type": "categorical", "choices": [good, 1e-6]}
    spec["trial"]["gracePeriod"] = 60  # On a busy machine, too, the script gets to write its history.
    spec |= {"search": {"method": "grid"}, "stopping": {"method": "median", "minEpochs": 2, "minTrials": 1}}
    study = Study(spec, tracking_uri=store_uri)
    study.optimize()

    complete, stopped = study.trials
    assert (complete.state, stopped.state) == (State.COMPLETE, State.STOPPED), (complete.log, stopped.log)
    full, cut = (recorded(trial, MlflowClient(store_uri)) for trial in study.trials)
    assert len(full) == spec["trial"]["maxEpochs"]
    assert len(cut) < ENDLESS
    best = min if spec["objective"]["direction"] == "minimize" else max
    for trial, values in ((complete, full), (stopped, cut[:2])):
        assert trial.curve == pytest.approx(dict(enumerate(values, 1)), rel=tolerance)
        assert trial.score == pytest.approx(best(values), rel=tolerance)
    assert study.best is complete
