"""A controller that is cut off from MLflow or from the API server, while its trials go on."""

import json
import os
import time
from urllib.parse import urlsplit

import pytest

from meshtune.runners.kubernetes import runner
from meshtune.runners.kubernetes.api import Api
from tests.cluster.cluster import until
from tests.cluster.relay import Relay
from tests.cluster.studies import UNTIL_TOLD, assert_all_complete, epochs, settings

pytestmark = pytest.mark.cluster

OUTAGE = 60
FIRST_TWO_WAIT = epochs(f"[ ${{trial.number}} -gt 1 ] || {UNTIL_TOLD}")


def survive(bench, controller, relay, note):
    """One trial ends during the outage, one after it, and two more start."""
    first, second = bench.running(2)
    until(lambda: bench.namespace.kubectl("logs", first), "the first epoch")
    with relay.cut():
        bench.tell(first)
        time.sleep(OUTAGE)
        assert note in controller.said()
        assert controller.poll() is None
    bench.tell(second)
    assert controller.wait(180) == 0
    assert_all_complete(bench.trials(), 4)
    assert bench.starts() == dict.fromkeys(range(4), 1)
    bench.assert_clean()


def test_mlflow_is_down_for_a_minute(bench):
    with (
        Relay(urlsplit(bench.uri).hostname, urlsplit(bench.uri).port) as relay,
        bench.controller(
            settings(FIRST_TWO_WAIT, 4, parallelism=2), uri=f"http://127.0.0.1:{relay.port}"
        ) as run,
    ):
        survive(bench, run, relay, "MLflow is not answering")


def test_the_api_server_is_unreachable_for_a_minute(bench, tmp_path):
    config = json.loads(bench.namespace.kubectl("config", "view", "--minify", "--raw", "-o", "json"))
    cluster = config["clusters"][0]["cluster"]
    server = urlsplit(cluster["server"])
    with Relay(server.hostname, server.port or 443) as relay:
        cluster |= {"server": f"https://127.0.0.1:{relay.port}", "tls-server-name": server.hostname}
        (tmp_path / "kubeconfig").write_text(json.dumps(config))
        env = os.environ | {"KUBECONFIG": str(tmp_path / "kubeconfig")}
        with bench.controller(settings(FIRST_TWO_WAIT, 4, parallelism=2), env=env) as run:
            survive(bench, run, relay, "Kubernetes is not answering")


def test_watches_expire(bench, monkeypatch):
    watches, stream = [], Api.stream

    def counted(api, path, query, *rest):
        watches.extend(query.keys() & {"watch"})
        return stream(api, path, query, *rest)

    monkeypatch.setattr(Api, "stream", counted)
    monkeypatch.setattr(runner, "WATCH_SECONDS", 1)
    assert_all_complete(bench.run(settings(epochs("sleep 1"), 2)), 2)
    assert len(watches) > 3
    assert bench.starts() == {0: 1, 1: 1}
    bench.assert_clean()
