"""The compiled pipelines, as the backend will read them."""

import json
from pathlib import Path

import pytest
import yaml
from google.protobuf.json_format import ParseDict
from kfp.kubernetes.kubernetes_executor_config_pb2 import KubernetesExecutorConfig
from kfp.pipeline_spec.pipeline_spec_pb2 import PipelineDeploymentConfig, PipelineSpec, PlatformSpec

from meshtune.spec.load import parse_yaml, validate
from meshtune.spec.study import StudyFile
from meshtune_components.kfp.steps import describe_cnn_study
from pipelines.__main__ import compile_into

FOLDER = Path(__file__).parents[2] / "pipelines"
each_pipeline = pytest.mark.parametrize("name", ["tune-image", "tune-cnn"])


def read(name, folder=FOLDER):
    pipeline, platform = yaml.safe_load_all((folder / f"{name}.yaml").read_text())
    return pipeline, platform


def test_the_yaml_is_what_the_source_compiles_to(tmp_path):
    compile_into(tmp_path)
    fresh, kept = ({file.name: file.read_text() for file in f.glob("*.yaml")} for f in (tmp_path, FOLDER))
    assert fresh == kept, "run: make generate"


@each_pipeline
def test_it_meets_the_pipeline_spec_schema(name):
    pipeline, platform = read(name)
    ParseDict(pipeline, PipelineSpec())
    ParseDict(pipeline["deploymentSpec"], PipelineDeploymentConfig())
    ParseDict(platform, PlatformSpec())
    for executor in platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"].values():
        ParseDict(executor, KubernetesExecutorConfig())


@each_pipeline
def test_each_field_of_the_run_form_is_plain_and_has_a_default_and_a_description(name):
    for field in read(name)[0]["root"]["inputDefinitions"]["parameters"].values():
        assert field["parameterType"] in ("STRING", "NUMBER_INTEGER", "BOOLEAN")
        assert "defaultValue" in field
        assert field["description"]


@each_pipeline
def test_the_study_step_is_never_cached_and_knows_its_run(name):
    task = read(name)[0]["root"]["dag"]["tasks"]["run-study"]
    assert not task["cachingOptions"].get("enableCache")
    assert task["retryPolicy"]["maxRetryCount"] > 0
    assert task["inputs"]["parameters"]["run_id"] == {"runtimeValue": {"constant": "{{$.pipeline_job_uuid}}"}}


@each_pipeline
def test_no_step_installs_anything(name):
    assert "pip install" not in json.dumps(read(name)[0]["deploymentSpec"])


def test_the_gpu_limit_comes_from_text_as_the_backend_needs():
    pipeline, _ = read("tune-cnn")
    container = pipeline["deploymentSpec"]["executors"]["exec-retrain-best"]["container"]
    assert "pipelinechannel--gpus" in container["resources"]["accelerator"]["resourceCount"]
    assert pipeline["root"]["inputDefinitions"]["parameters"]["gpus"]["parameterType"] == "STRING"


@pytest.mark.parametrize(("gpus", "resources"), [("0", {}), ("1", {"limits": {"nvidia.com/gpu": 1}})])
def test_the_cnn_form_makes_a_valid_study_in_which_text_stays_text(gpus, resources):
    dataset = '/data/"é", no: $(HOME) \U0001f600'
    text = describe_cnn_study("no", dataset, 7, 2, 5, 3, gpus, "trainer:1")
    study = validate(StudyFile, parse_yaml(text))
    assert (study.metadata.name, study.spec.space["dataset"].value) == ("no", dataset)
    assert (study.spec.budget.trials, study.spec.budget.time, study.spec.parallelism) == (7, 120, 3)
    assert (study.spec.trial.max_epochs, study.spec.trial.resources) == (5, resources)
