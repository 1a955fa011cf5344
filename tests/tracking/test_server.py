"""Against a real tracking server."""

import socket
import subprocess
import sys
import urllib.request
from contextlib import suppress

import psutil
import pytest

from meshtune import BadInput, Study
from tests.helpers import spec, wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def answers(port):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False


def test_a_server_keeps_the_study_and_a_refused_host_is_explained(store_uri, monkeypatch):
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    port = free_port()
    options = f"--port {port} --workers 1 --allowed-hosts 127.0.0.1:{port},localhost --backend-store-uri"
    server = psutil.Popen(
        [sys.executable, "-m", "mlflow", "server", *options.split(), store_uri], stderr=subprocess.DEVNULL
    )
    try:
        wait_until(lambda: answers(port))
        with pytest.raises(BadInput, match=f"add localhost:{port}, with any port, to its .*ALLOWED_HOSTS"):
            Study(spec(), tracking_uri=f"http://localhost:{port}")
        study = Study(spec(), tracking_uri=f"http://127.0.0.1:{port}")
        study.optimize(lambda trial: trial.params["x"])
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()
    stored = Study(spec(), tracking_uri=store_uri).trials
    assert [trial.row() for trial in stored] == [trial.row() for trial in study.trials]


def test_a_server_that_is_not_there_is_named_without_its_password(monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    with pytest.raises(BadInput, match=r"cannot use MLflow at http://127\.0\.0\.1") as raised:
        Study(spec(), tracking_uri=f"http://me:hunter2@127.0.0.1:{free_port()}")
    assert "hunter2" not in str(raised.value)
