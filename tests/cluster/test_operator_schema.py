"""What the API server itself makes of a Study."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from meshtune.spec.load import load_study, read_yaml, validate
from meshtune.spec.study import StudyFile
from tests.cluster.cluster import Namespace
from tests.cluster.installation import MANIFESTS

pytestmark = pytest.mark.cluster

EXAMPLES = [
    f for f in sorted(Path(__file__).parents[2].glob("examples/**/*.yaml")) if "kind: Study" in f.read_text()
]
FLOAT = {"type": "float", "low": 0, "high": 1}


@pytest.fixture(scope="module")
def submit(context):
    """A dry run: kubectl's exit status, and what it printed."""
    space = Namespace(context, "default")
    space.kubectl("apply", "--server-side", "-f", str(MANIFESTS / "operator/crd.yaml"))
    space.kubectl("wait", "--for=condition=Established", "crd/studies.meshtune.dev")

    def submit(study):
        command = space.command("create", "--dry-run=server", "-o", "json", "-f", "-")
        done = subprocess.run(command, input=json.dumps(study), capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return submit


def study(name="demo", **changes):
    spec = {
        "objective": {"metric": "loss", "direction": "minimize"},
        "space": {"x": FLOAT},
        "budget": {"trials": 1},
        "trial": {"image": "train:1", "command": ["train"]},
    } | changes
    spec = {key: value for key, value in spec.items() if value is not None}
    return {"apiVersion": "meshtune.dev/v1alpha1", "kind": "Study", "metadata": {"name": name}, "spec": spec}


def blocks(**space):
    return {"layers": {"type": "blocks", "max": 2, "space": space}}


REFUSED = [
    (study(paralelism=2), 'unknown field "spec.paralelism"'),
    (study(parallelism=0), "spec.parallelism"),
    (study(parallelism=1001), "spec.parallelism"),
    (study(budget={"failures": 1}), "spec.budget.trials: Required"),
    (study(objective=None), "needs a metric and a direction"),
    (study(objective={"metric": "loss", "direction": "down"}), "Unsupported value"),
    (study(space={"x": {"low": 0, "high": 1}}), "each parameter needs a type"),
    (study(space={"x": {"type": "int", "low": 0}}), "type int needs low and high"),
    (study(space={"x": FLOAT | {"low": 1.5}}), "is above high"),
    (study(space={"x": FLOAT | {"log": True}}), "a log scale needs it above 0"),
    (study(space={"x": FLOAT | {"ordered": True}}), "only for type categorical"),
    (study(space=blocks(width=FLOAT | {"low": 2})), "is above high"),
    (study(space=blocks(inner={"type": "blocks"})), "Unsupported value"),
    (study(search={"method": "random", "kappa": 1}), "only for method bayes"),
    (study(search={"kappa": 1}), "only for method bayes"),
    (study(stopping={"method": "median", "minTrials": 0}), "spec.stopping.minTrials"),
    (study(trial={"command": ["train"]}), "is required on a cluster"),
    (study(warmStart={"csv": "old.csv"}), "no file of yours to read"),
    (study(name="n" * 53), "metadata.name"),
]


@pytest.mark.parametrize(("bad", "fault"), REFUSED, ids=[fault for _, fault in REFUSED])
def test_an_invalid_study_is_rejected(submit, bad, fault):
    code, said = submit(bad)
    assert code
    assert fault in said


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_an_example_means_the_same_after_the_api_server(submit, file):
    for data in (read_yaml(file), load_study(file).dump()):
        data["metadata"].pop("namespace", None)
        data["spec"]["trial"] = {"image": "train:1"} | data["spec"].get("trial", {})
        data["spec"].pop("warmStart", None)
        code, said = submit(data)
        assert not code, said
        assert validate(StudyFile, json.loads(said)).spec == validate(StudyFile, data).spec


def test_values_of_any_kind_pass_unchanged(submit):
    choices = [None, True, 1, 1e-5, "no", [1, "a"], {"a": {"b": 2}}]
    space = {"c": {"type": "categorical", "choices": choices}, "x": FLOAT | {"when": {"c": 1}}}
    trial = {"image": "train:1", "command": ["train", 3], "env": {"N": 1.5}, "timeout": "1h30m"}
    data = study(space=space, budget={"time": 0.5}, trial=trial)
    code, said = submit(data)
    assert not code, said
    assert json.loads(said)["spec"] == data["spec"]


@pytest.mark.parametrize(
    ("folder", "servers"), [(".", 1), ("overlays/kubeflow", 1), ("overlays/own-mlflow", 0)]
)
def test_one_setting_names_the_registry_of_each_installation(context, tmp_path, folder, servers):
    copy = shutil.copytree(MANIFESTS, tmp_path / "manifests")
    setting = copy / "images/images.yaml"
    setting.write_text(
        re.sub(
            r"\ndata:.*", '\ndata: {registry: "host:5000/ml", tag: "1.0"}', setting.read_text(), flags=re.S
        )
    )
    built = Namespace(context, "default").kubectl("kustomize", str(copy / folder))
    images = ["host:5000/ml/meshtune-controller:1.0"] * 2 + ["host:5000/ml/meshtune-mlflow:1.0"] * servers
    assert sorted(re.findall(r"\S+/meshtune-\w+:\S+", built)) == images
    assert ("mlflow.meshtune.svc" in built) == bool(servers)
    assert ("aggregate-to-kubeflow-edit" in built) == ("kubeflow" in folder)
