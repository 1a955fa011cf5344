"""What the code assumes of the handwritten manifests."""

import inspect
from urllib.parse import urlsplit

import yaml
from mlflow.server.security_utils import is_allowed_host_header

from meshtune.cli.cluster import manifest
from meshtune.operator.objects import CONTROLLER
from meshtune.runners.kubernetes.names import TRIAL
from meshtune_components.kfp.study import INSTALLED_MLFLOW
from meshtune_components.kfp.tasks import LABEL
from tests.helpers import ROOT


def last_spec(file):
    return list(yaml.safe_load_all((ROOT / "manifests" / file).read_text()))[-1]["spec"]


def environment(file):
    return {v["name"]: v["value"] for v in last_spec(file)["template"]["spec"]["containers"][0]["env"]}


def test_every_way_in_defaults_to_an_address_that_the_installed_mlflow_answers_to():
    assert environment("operator/deployment.yaml")["MESHTUNE_TRACKING_URI"] == INSTALLED_MLFLOW
    assert inspect.signature(manifest).parameters["tracking_uri"].default == INSTALLED_MLFLOW
    allowed = environment("mlflow/server.yaml")["MLFLOW_SERVER_ALLOWED_HOSTS"].split(", ")
    for host in (
        urlsplit(INSTALLED_MLFLOW).netloc,
        "mlflow.meshtune.svc.cluster.local:5000",
        "localhost:8080",
    ):
        assert is_allowed_host_header(allowed, host)
    assert not is_allowed_host_header(allowed, "example.com")


def test_the_network_policy_names_the_labels_that_our_pods_have():
    (rule,) = last_spec("mlflow/network-policy.yaml")["ingress"]
    labels = {peer["podSelector"]["matchExpressions"][0]["key"] for peer in rule["from"]}
    assert labels == {CONTROLLER, TRIAL, LABEL}
