"""Fixtures for the tests that need Kubernetes. Start them with run.sh."""

import os
import uuid

import pytest

from tests.cluster.cluster import Namespace, mlflow_server
from tests.cluster.studies import Bench


@pytest.fixture(scope="session")
def context():
    """Never the current context: that may be somebody's production."""
    if not (name := os.environ.get("MESHTUNE_TEST_CONTEXT")):
        pytest.fail("no cluster is named: run tests/cluster/run.sh, or set MESHTUNE_TEST_CONTEXT")
    return name


@pytest.fixture(scope="session")
def mlflow(context):
    """One server for all tests, and for all of pytest's processes. run.sh removes it."""
    with mlflow_server(Namespace.create(context, "meshtune-test-mlflow")) as server:
        yield server


@pytest.fixture
def namespace(context):
    space = Namespace.create(context, f"meshtune-test-{uuid.uuid4().hex[:8]}")
    yield space
    space.delete()


@pytest.fixture
def bench(namespace, mlflow, tmp_path):
    return Bench(namespace, mlflow.local_uri, tmp_path)
