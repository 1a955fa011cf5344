"""Which study a step runs, learns from and records to."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshtune_components.errors import BadInput
from meshtune_components.kfp.study import INSTALLED_MLFLOW, last_study, name_for_run, tune, use_mlflow

RUN = "0b8f3a52-7c1d-4e0f-9a11-5d2c6e7f8a90"


@given(st.lists(st.uuids(version=4).map(str), min_size=2, unique_by=lambda run: run[:13]))
def test_each_run_has_its_own_study_and_finds_the_one_before(runs):
    names = [name_for_run("net", run) for run in runs]
    assert len(set(names)) == len(runs)
    studies = [{"name": name, "namespace": "ml", "state": "complete"} for name in names]
    # A retry must learn from the same study as the first attempt, whatever has run since.
    assert [last_study(studies, "net", name, "ml") for name in names] == [*names[1:], None]


@pytest.mark.parametrize("run_id", ["{{$.pipeline_job_uuid}}", "{{workflow.uid}}", "", "nightly"])
def test_an_unresolved_run_id_is_never_an_identity(run_id):
    with pytest.raises(BadInput, match="PIPELINE_JOB_ID_PLACEHOLDER"):
        name_for_run("net", run_id)


def test_only_a_completed_study_of_the_series_and_namespace_is_learnt_from():
    rows = [
        ("net-aaaaaaaaaaaa", "other", "complete"),
        ("net-big-bbbbbbbbbbbb", "ml", "complete"),
        ("net-cccccccccccc", "ml", "failed"),
        ("net-dddddddddddd", "ml", "complete"),
    ]
    studies = [dict(zip(("name", "namespace", "state"), row, strict=True)) for row in rows]
    assert last_study(studies, "net", name_for_run("net", RUN), "ml") == "net-dddddddddddd"


@pytest.mark.parametrize(
    ("given_uri", "injected", "used", "nested"),
    [
        ("", None, INSTALLED_MLFLOW, False),
        ("", "http://plugin", "http://plugin", True),
        ("http://plugin", "http://plugin", "http://plugin", True),
        ("http://own", "http://plugin", "http://own", False),
    ],
)
def test_the_plugins_run_is_kept_only_on_the_plugins_server(monkeypatch, given_uri, injected, used, nested):
    env = {"MLFLOW_TRACKING_URI": injected, "MLFLOW_RUN_ID": "abc"} if injected else {}
    monkeypatch.setattr(os, "environ", env)
    assert use_mlflow(given_uri) == env["MLFLOW_TRACKING_URI"] == used
    assert ("MLFLOW_RUN_ID" in env) == nested


def test_a_bad_study_ends_the_step_with_the_fault(tmp_path, capfd):
    with pytest.raises(SystemExit, match="2"):
        tune(
            "{apiVersion: meshtune.dev/v1alpha1, kind: Study, metadata: {name: a}}", RUN, tmp_path / "r.html"
        )
    assert "spec: missing" in capfd.readouterr().err
