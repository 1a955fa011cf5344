"""The compiled pipeline's study step, in pods that have the rights of `pipeline-runner` and no others.

There is no Kubeflow here. kfp.local stands in for its backend in one test, and the test itself in the others.
"""

import json
import uuid
from pathlib import Path

import pytest
import yaml

from meshtune.tracking.store import Store
from tests.cluster.cluster import RESTRICTED, image, until
from tests.cluster.studies import GPU, TRIALS, UNTIL_TOLD, assert_all_complete, epochs, settings

pytestmark = pytest.mark.cluster

COMPILED = (Path(__file__).parents[2] / "pipelines/tune-image.yaml").read_text()

RIGHTS = [
    ("", "secrets", "get"),
    ("", "configmaps", "get list watch"),
    ("", "persistentvolumeclaims pods pods/exec pods/log services", "*"),
    ("apps", "deployments replicasets", "*"),
    ("batch", "jobs", "*"),
]
"""What the Role of that name allows on Kubernetes's own namespaced kinds."""

TWO_NIGHTS = """
import json, sys
from kfp import components, local
local.init(local.SubprocessRunner(use_venv=False), pipeline_root="/tmp/runs")
pipeline = components.load_component_from_file("/pipeline/tune-image.yaml")
runs = [pipeline(study=sys.argv[1], tracking_uri=sys.argv[2], warm_start=True).outputs for _ in range(2)]
print(json.dumps(runs))
"""


@pytest.fixture(autouse=True)
def account(namespace):
    rules = [{"apiGroups": [g], "resources": r.split(), "verbs": v.split()} for g, r, v in RIGHTS]
    name = "pipeline-runner"
    namespace.apply(
        {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "Role",
            "metadata": {"name": name},
            "rules": rules,
        }
    )
    namespace.kubectl("create", "serviceaccount", name)
    namespace.kubectl(
        "create", "rolebinding", name, f"--role={name}", f"--serviceaccount={namespace.name}:{name}"
    )
    namespace.kubectl(
        "create", "configmap", "pipeline", "--from-file=tune-image.yaml=/dev/stdin", input=COMPILED
    )


def start(namespace, name, command):
    container = {
        "name": "main",
        "image": image("pipeline"),
        "command": [argument.replace("$", "$$") for argument in command],
        "securityContext": RESTRICTED,
        "volumeMounts": [{"name": "pipeline", "mountPath": "/pipeline"}],
    }
    spec = {
        "serviceAccountName": "pipeline-runner",
        "restartPolicy": "Never",
        "terminationGracePeriodSeconds": 1,
        "containers": [container],
        "volumes": [{"name": "pipeline", "configMap": {"name": "pipeline"}}],
    }
    namespace.apply({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec})


def ended(namespace, name):
    """The pod's phase and log, once it has ended."""

    def phase():
        now = namespace.kubectl("get", "pod", name, "-o", "jsonpath={.status.phase}")
        return now in ("Succeeded", "Failed") and now

    return until(phase, f"{name} to end", timeout=400, every=1), namespace.kubectl("logs", name)


def result(namespace, name):
    phase, log = ended(namespace, name)
    assert phase == "Succeeded", log
    return json.loads(log.splitlines()[-1])


def text(spec):
    spec = {"objective": {"metric": "loss", "direction": "minimize"}, "stopping": {"method": "none"}} | spec
    return json.dumps(
        {"apiVersion": "meshtune.dev/v1alpha1", "kind": "Study", "metadata": {"name": "demo"}, "spec": spec}
    )


def step(**inputs):
    """The compiled command, with its input filled in as the launcher would."""
    container = next(yaml.safe_load_all(COMPILED))["deploymentSpec"]["executors"]["exec-run-study"][
        "container"
    ]
    artifacts = {
        name: {"artifacts": [{"name": name, "type": {"schemaTitle": kind}, "uri": f"/tmp/out/{name}"}]}
        for name, kind in (("metrics", "system.Metrics"), ("report", "system.HTML"))
    }
    outputs = {"artifacts": artifacts, "outputFile": "/tmp/out/outputs.json"}
    given = json.dumps({"inputs": {"parameterValues": inputs}, "outputs": outputs})
    return [
        given if argument == "{{$}}" else argument for argument in container["command"] + container["args"]
    ]


def terminate(namespace, name):
    """Stop the pod without deleting it, as Terminate does."""
    namespace.kubectl("patch", "pod", name, "-p", '{"spec": {"activeDeadlineSeconds": 1}}')


def training(namespace):
    return [pod for pod in namespace.get("pods", TRIALS) if pod["status"]["phase"] in ("Pending", "Running")]


def test_each_run_is_a_new_study_that_learns_from_the_last(namespace, mlflow, bench):
    start(namespace, "nights", ["python", "-c", TWO_NIGHTS, text(settings(epochs())), mlflow.uri])
    first, second = result(namespace, "nights")
    assert (json.loads(first["best_params"]), first["best_score"]) == ({"x": 1}, 1.1)
    store = Store(mlflow.local_uri)
    studies = [store.get(run["study_name"], namespace.name) for run in (first, second)]
    assert studies[0].id != studies[1].id
    assert studies[0].experiment_id == studies[1].experiment_id
    assert studies[0].spec.warm_start is None
    assert studies[1].spec.warm_start.study == first["study_name"]
    bench.assert_clean()


def test_a_step_killed_outright_frees_its_gpus_and_a_retry_continues(namespace, mlflow, bench):
    script = f"[ ${{params.x}} = 1 ] || {{ {UNTIL_TOLD}; }}; {epochs()}"
    spec = settings(script, 2, trial={"resources": GPU, "orphanTimeout": 15})
    command = step(study=text(spec), run_id=str(uuid.uuid4()), tracking_uri=mlflow.uri)
    # As process 1, the shell ignores SIGTERM, so the step gets SIGKILL alone.
    shell = ["sh", "-c", '"$@" && grep -qi "<html" /tmp/out/report && cat /tmp/out/outputs.json', "sh"]
    start(namespace, "first", shell + command)
    until(lambda: namespace.get("pods", f"{TRIALS}=1"), "the second trial", timeout=240, every=1)
    bench.running()
    terminate(namespace, "first")
    assert "Interrupted" not in ended(namespace, "first")[1]
    until(lambda: not training(namespace), "the GPU to be freed", timeout=60, every=1)

    start(namespace, "retry", shell + command)
    until(lambda: training(namespace), "the second trial again", timeout=240, every=1)
    bench.tell(*bench.running())
    outputs = result(namespace, "retry")
    values, (metrics,) = outputs["parameterValues"], outputs["artifacts"]["metrics"]["artifacts"]
    assert json.loads(values["best_params"]) == {"x": 1}
    assert metrics["metadata"] == {
        "loss": 1.1,
        "trials": 2,
        "epochs": 6,
        "stopped_trials": 0,
        "failed_trials": 0,
    }
    store = Store(mlflow.local_uri)
    trials = store.trials(store.get(values["study_name"], namespace.name))
    assert_all_complete(trials, 2)
    assert [trial.launches for trial in trials] == [1, 2]
    bench.assert_clean()
