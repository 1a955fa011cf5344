import math
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlflow import MlflowClient
from mlflow.utils.validation import _validate_metric_name

from meshtune import BadInput, Study, StudyFailed
from meshtune.tracking import layout
from meshtune.tracking.store import Store
from tests.helpers import spec

BLOCKS = {"type": "blocks", "min": 1, "max": 1, "space": {"width": {"type": "int", "low": 4, "high": 4}}}


def runs(uri, name="study"):
    client = MlflowClient(uri)
    found = client.search_runs([client.get_experiment_by_name(name).experiment_id])
    trials = [run for run in found if "meshtune.number" in run.data.tags]
    (parent,) = [run for run in found if run not in trials]
    return client, parent, sorted(trials, key=lambda run: int(run.data.tags["meshtune.number"]))


def train(trial):
    for epoch in trial.epochs():
        if trial.number == 1:
            raise ValueError("bad batch")
        trial.report({"loss": trial.params["x"] / epoch, "top[5]": epoch})


def stored(uri, train=train, name="study", **changes):
    study = Study(spec(**{"trial": {"maxEpochs": 3}} | changes), name, tracking_uri=uri)
    study.optimize(train)
    return study


def test_mlflow_holds_parameters_epochs_scores_and_true_statuses(store_uri):
    study = stored(store_uri, space=spec()["space"] | {"layers": BLOCKS}, budget={"epochs": 5})
    client, parent, trials = runs(store_uri)
    assert [run.info.status for run in (parent, *trials)] == ["FINISHED", "FINISHED", "FAILED", "KILLED"]
    assert {run.data.tags["mlflow.parentRunId"] for run in trials} == {parent.info.run_id}
    x = study.trials[0].params["x"]
    assert trials[0].data.params == {"x": repr(x), "layers": "1", "layers.0.width": "4"}
    points = client.get_metric_history(trials[0].info.run_id, "loss")
    assert sorted((point.step, point.value) for point in points) == [(1, x), (2, x / 2), (3, x / 3)]
    assert trials[0].data.metrics["meshtune.score"] == x / 3
    assert trials[1].data.tags["meshtune.reason"] == "ValueError: bad batch"
    assert parent.data.metrics["best_loss"] == study.best.score


@pytest.mark.parametrize("name", ["study", 'l\'étude "n°1" / 50% `x`'])
def test_a_study_opens_whole_and_a_raised_budget_continues_it(store_uri, name):
    before = [trial.to_json() for trial in stored(store_uri, name=name).trials]
    continued = stored(store_uri, name=name, budget={"trials": 7})
    assert [trial.to_json() for trial in continued.trials[:5]] == before
    straight = Study(spec(budget={"trials": 7}, trial={"maxEpochs": 3}))
    straight.optimize(train)
    assert [trial.row() for trial in continued.trials] == [trial.row() for trial in straight.trials]


def test_a_long_curve_is_stored_whole(store_uri):
    study = stored(store_uri, budget={"trials": 1}, trial={"maxEpochs": 2500})
    assert Study(study.spec, tracking_uri=store_uri).best.curve == study.best.curve
    client, _, (run,) = runs(store_uri)
    assert len(client.get_metric_history(run.info.run_id, "loss")) == 2500


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"space": {"x": {"type": "float", "low": 0, "high": 2}}}, "spec.space.x.high: was 1.0, now 2.0"),
        ({"objective": {"metric": "loss", "direction": "maximize"}}, "direction: was minimize, now maximize"),
        ({"trial": {"maxEpochs": 4}}, "spec.trial.maxEpochs: was 3, now 4"),
        ({"trial": {"maxEpochs": 3, "image": "b:2"}}, "spec.trial.image: was not set, now b:2"),
    ],
)
def test_a_change_that_spoils_old_scores_is_refused(store_uri, change, shown):
    stored(store_uri, budget={"trials": 1})
    with pytest.raises(BadInput, match=shown):
        stored(store_uri, **change)


def test_a_study_that_never_scored_may_be_mended(store_uri):
    with pytest.raises(StudyFailed, match="never reported los"):
        stored(store_uri, objective={"metric": "los", "direction": "minimize"}, budget={"trials": 1})
    assert len(stored(store_uri).trials) == 5
    assert [study.row()["state"] for study in Store(store_uri).studies()] == ["complete"]


def test_a_run_deleted_in_the_ui_is_not_trained_again(store_uri):
    study = stored(store_uri)
    MlflowClient(store_uri).delete_run(study.trials[2].run_id)
    assert len(stored(store_uri, lambda trial: pytest.fail("it trained")).trials) == 5


def test_a_deleted_experiment_is_explained(store_uri):
    stored(store_uri, budget={"trials": 1})
    client, parent, _ = runs(store_uri)
    client.delete_experiment(parent.info.experiment_id)
    with pytest.raises(BadInput, match="mlflow experiments restore"):
        stored(store_uri)


def test_a_later_format_is_refused(store_uri):
    stored(store_uri, budget={"trials": 1})
    client, parent, _ = runs(store_uri)
    client.set_tag(parent.info.run_id, layout.VERSION, layout.FORMAT + 1)
    with pytest.raises(BadInput, match="later meshtune"):
        stored(store_uri)


def test_secrets_in_the_environment_are_not_stored(store_uri, tmp_path):
    stored(store_uri, trial={"maxEpochs": 3, "env": {"TOKEN": "hunter2"}})
    assert not any(b"hunter2" in file.read_bytes() for file in tmp_path.glob("mlflow.db*"))


def test_a_script_that_ends_its_run_and_crashes_is_shown_as_failed(store_uri):
    script = "import mlflow\nwith mlflow.start_run():\n mlflow.log_param('x', 'mine')\nraise SystemExit(3)"
    with pytest.raises(StudyFailed, match="status 3"):
        stored(
            store_uri,
            None,
            budget={"trials": 1},
            trial={"command": [sys.executable, "-c", script], "retries": 0},
        )
    _, parent, (run,) = runs(store_uri)
    assert (parent.info.status, run.info.status, run.data.params) == ("FAILED", "FAILED", {"x": "mine"})


def test_two_handles_take_turns_to_ask_and_tell(store_uri):
    one, other = (Study(spec(budget={"trials": 2}), tracking_uri=store_uri) for _ in range(2))
    first, second = one.ask(), other.ask()
    assert (first.number, second.number, one.ask()) == (0, 1, None)
    one.tell(second, 2.0)
    other.tell(first, 1.0)
    assert [trial.score for trial in other.trials] == [1.0, 2.0]
    assert runs(store_uri)[1].info.status == "FINISHED"


@given(st.text() | st.text("./a ", max_size=6))
def test_any_name_becomes_a_key_that_mlflow_accepts(name):
    _validate_metric_name(layout.key(name))
    assert layout.key(layout.key(name)) == layout.key(name)


@given(st.lists(st.floats(allow_nan=False) | st.text()), st.integers(1, 3000))
def test_packed_json_survives_an_earlier_longer_value(items, repeats):
    data = [*items * repeats, math.inf]
    tags = layout.pack("k", [data, data]) | layout.pack("k", data)
    assert layout.unpack("k", tags) == data
    assert max(map(len, tags.values())) <= 8000


def test_a_curve_in_mlflow_overrules_a_value_printed_before_training(store_uri):
    script = "print('loss=9')\nimport mlflow\nfor e in (1, 2, 3): mlflow.log_metric('loss', 1 / e, step=e)"
    trial = {"command": [sys.executable, "-c", script], "maxEpochs": 3}
    assert stored(store_uri, None, budget={"trials": 1}, trial=trial).best.curve == {1: 1, 2: 1 / 2, 3: 1 / 3}
    client, _, (run,) = runs(store_uri)
    assert len(client.get_metric_history(run.info.run_id, "loss")) == 3


def test_a_single_printed_value_is_logged(store_uri):
    stored(store_uri, None, budget={"trials": 1}, trial={"command": ["echo", "loss=9"], "maxEpochs": 3})
    assert runs(store_uri)[2][0].data.metrics["loss"] == 9
