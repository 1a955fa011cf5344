"""The cluster under test, as a user reaches it: through kubectl, on a context that was named."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}
"""What a container needs to pass the restricted Pod Security level."""


def image(target):
    """The name of one of the Dockerfile's targets."""
    return os.environ.get("MESHTUNE_TEST_IMAGE", "localhost/meshtune-{target}:dev").format(target=target)


def until(condition, what, timeout=120, every=0.3):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what}"
        time.sleep(every)
    return value


@dataclass(frozen=True)
class Namespace:
    context: str
    name: str

    @classmethod
    def create(cls, context, name):
        """A namespace that enforces the restricted Pod Security level, ready for pods."""
        space = cls(context, name)
        labels = {"pod-security.kubernetes.io/enforce": "restricted", "meshtune.dev/test": "true"}
        space.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
        until(lambda: space.get("serviceaccounts"), "the default service account")
        return space

    def command(self, *arguments):
        return ["kubectl", "--context", self.context, "--namespace", self.name, *arguments]

    def kubectl(self, *arguments, input=None, check=True):
        done = subprocess.run(self.command(*arguments), input=input, capture_output=True, text=True)
        assert not (check and done.returncode), f"kubectl {' '.join(arguments)}: {done.stderr}"
        return done.stdout

    def apply(self, *objects):
        items = json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})
        self.kubectl("apply", "--server-side", "-f", "-", input=items)

    def get(self, kinds, selector=""):
        """The objects of these kinds, such as "jobs,pods", as plain data."""
        return json.loads(self.kubectl("get", kinds, "--selector", selector, "-o", "json"))["items"]

    def delete(self):
        self.kubectl("delete", "namespace", self.name, "--wait=false")

    @contextmanager
    def forward(self, target, port):
        """A port on this machine that leads to one in the cluster."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            local = probe.getsockname()[1]
        command = self.command("port-forward", "--address=127.0.0.1", target, f"{local}:{port}")
        again = ["sh", "-c", 'while :; do "$@"; sleep 0.1; done', "-"]  # Any broken connection ends it.
        with subprocess.Popen(again + command, stdout=subprocess.DEVNULL, process_group=0) as process:
            try:
                until(lambda: answers("127.0.0.1", local), target)
                yield local
            finally:
                os.killpg(process.pid, signal.SIGTERM)


def answers(host, port):
    with suppress(OSError), socket.create_connection((host, port), timeout=2):
        return True
    return False


@dataclass(frozen=True)
class Mlflow:
    uri: str
    """For pods."""
    local_uri: str
    """For this machine."""


@contextmanager
def mlflow_server(space):
    """An MLflow server pod in the namespace. If one is there already, it is used."""
    labels = {"app": "mlflow"}
    container = {
        "name": "mlflow",
        "image": image("mlflow"),
        "securityContext": RESTRICTED,
        "readinessProbe": {"httpGet": {"path": "/health", "port": 5000}, "periodSeconds": 2},
    }
    container["readinessProbe"] |= {"timeoutSeconds": 10, "failureThreshold": 10}  # The machine is busy.
    space.apply(
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": "mlflow", "labels": labels},
            "spec": {"enableServiceLinks": False, "containers": [container]},
        },
        {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": "mlflow"},
            "spec": {"selector": labels, "ports": [{"port": 5000}]},
        },
    )
    space.kubectl("wait", "--for=condition=Ready", "pod/mlflow", "--timeout=300s")
    uri = f"http://mlflow.{space.name}.svc.cluster.local:5000"
    if "DEVCLUSTER_NETWORK" in os.environ:  # devcluster.sh runs the tests on the cluster's own network.
        until(lambda: answers(urlsplit(uri).hostname, 5000), "MLflow's Service")
        yield Mlflow(uri, uri)
    else:
        with space.forward("pod/mlflow", 5000) as port:
            yield Mlflow(uri, f"http://127.0.0.1:{port}")
