import json

import pytest
from kfp import dsl, local
from kfp.local.config import LocalExecutionConfig
from mlflow import MlflowClient

from meshtune_components.kfp.steps import retrain_best


@pytest.mark.filterwarnings("ignore:You may be attemping", "ignore:The default base_image")
def test_the_step_registers_a_model_and_outputs_its_test_score(store_uri, tmp_path, monkeypatch):
    monkeypatch.setattr(LocalExecutionConfig, "instance", None)  # So that kfp.local is off again afterwards.
    local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(tmp_path / "runs"))
    step = dsl.component(retrain_best, install_kfp_package=False)
    conv = [{"channels": 8, "kernel": 3, "stride": 1, "padding": 1, "pool": 2}]
    params = json.dumps({"dataset": "digits", "image_size": 8, "conv": conv})

    outputs = step(params=params, epochs=2, register="digits", tracking_uri=store_uri).outputs

    client = MlflowClient(store_uri)
    version = client.get_model_version("digits", outputs["model_version"])
    assert version.source == outputs["model_uri"]
    logged = client.get_run(version.run_id).data.metrics["test_accuracy"]
    assert outputs["metrics"].metadata["test_accuracy"] == logged > 0.1
