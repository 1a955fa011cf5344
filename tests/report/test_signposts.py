"""What helps people who browse a study in MLflow."""

import json
import re

from meshtune.study.api import Study
from meshtune.tracking.signposts import DESCRIPTION, VIEW
from meshtune.tracking.store import Store
from tests.helpers import spec


def train(trial):
    trial.report(loss=trial.params["x"], ms=trial.number)


def test_the_description_links_to_a_view_of_the_trials_best_first(store_uri):
    settings = spec(objective={"metric": "loss", "direction": "maximize"}, constraints=["ms <= 2"])
    study = Study(settings, "demo", tracking_uri=store_uri)
    study.optimize(train)
    store = Store(store_uri)
    stored = store.get("demo")
    key = re.search(r"viewStateShareKey=(\w+)", stored.tags[DESCRIPTION])[1]
    view = json.loads(store.client.get_experiment(stored.experiment_id).tags[VIEW + key])
    order = f"{view['orderByKey']} {'ASC' if view['orderByAsc'] else 'DESC'}"
    runs = store.client.search_runs([stored.experiment_id], view["searchFilter"], order_by=[order])

    ranked = sorted(study.trials, key=lambda trial: -trial.score)
    assert [run.info.run_id for run in runs] == [trial.run_id for trial in ranked]
    assert [run.data.tags["meshtune.feasible"] == "true" for run in runs] == [t.number <= 2 for t in ranked]
    for column in view["selectedColumns"]:
        table, name, _ = column.split("`")
        assert name in getattr(runs[0].data, table.rstrip("."))

    store.client.set_tag(stored.id, DESCRIPTION, "my notes")
    Study(settings | {"budget": {"trials": 6}}, "demo", tracking_uri=store_uri).optimize(train)
    assert store.get("demo").tags[DESCRIPTION] == "my notes"
