"""The one home of requests to the API server. Objects are plain JSON data, going and coming."""

from __future__ import annotations

import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

import urllib3

from meshtune.spec.errors import BadInput
from meshtune.spec.retry import retry

T = TypeVar("T")
Object = dict[str, Any]

_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")
_GROUPS = {"jobs": "/apis/batch/v1"}
_TIMEOUT = 15.0


class Unavailable(Exception):
    """No answer, or one that says to try again. The request may have been carried out all the same."""


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Api:
    """One namespace of the cluster that a context names, or else that this pod is in."""

    def __init__(self, context: str | None = None, namespace: str | None = None) -> None:
        from kubernetes import client

        self._configuration = client.Configuration()
        self._configuration.connection_pool_maxsize = 64
        home = _configure(self._configuration, context)
        self.namespace = namespace or home
        # The client's credentials and connections are alike in all its versions, and its calls are not.
        self._pool: urllib3.PoolManager = client.ApiClient(self._configuration).rest_client.pool_manager
        self._skew = 0.0

    def now(self) -> float:
        """The API server's time, which may be up to a second later."""
        return time.monotonic() + self._skew

    def get(self, path: str) -> Object | None:
        """The object at a path such as jobs/NAME, if it exists."""
        return self._if_found("GET", path)

    def list(self, kind: str, **query: str) -> list[Object]:
        return list(self.request("GET", kind, query=query)["items"])

    def create(self, kind: str, body: Object, **query: str) -> Object:
        return self.request("POST", kind, body, query)

    def patch(self, path: str, operations: Any) -> Object | None:
        """Apply a JSON patch, if the object exists."""
        return self._if_found("PATCH", path, operations)

    def delete(self, path: str, **options: Any) -> None:
        """Without a policy, deleting a Job would leave its pod running."""
        self._if_found("DELETE", path, {"propagationPolicy": "Background", **options})

    def request(self, method: str, path: str, body: Any = None, query: Mapping[str, str] = {}) -> Object:
        with self.stream(path, query, _TIMEOUT, method, body) as response:
            return dict(json.loads(response.read()))

    @contextmanager
    def stream(
        self, path: str, query: Mapping[str, str], silence: float, method: str = "GET", body: Any = None
    ) -> Iterator[urllib3.BaseHTTPResponse]:
        """An answer to read as it comes. It fails after `silence` seconds without a byte."""
        if not path.startswith("/"):
            path = f"{_GROUPS.get(path.partition('/')[0], '/api/v1')}/namespaces/{self.namespace}/{path}"
        headers = {auth["key"]: auth["value"] for auth in self._configuration.auth_settings().values()}
        headers["Content-Type"] = "application/json-patch+json" if method == "PATCH" else "application/json"
        try:
            response = self._pool.request(
                method,
                f"{self._configuration.host}{path}?{urlencode(query)}",
                body=None if body is None else json.dumps(body),
                headers=headers | {"User-Agent": "meshtune"},
                preload_content=False,
                retries=False,
                timeout=urllib3.Timeout(connect=5, read=silence),
            )
        except urllib3.exceptions.HTTPError as error:
            raise Unavailable(error) from None
        try:
            self._check(response)
            yield response
        except urllib3.exceptions.HTTPError as error:
            raise Unavailable(error) from None
        finally:
            response.close()  # One that was read to its end has already given its connection back.
            response.release_conn()

    def _check(self, response: urllib3.BaseHTTPResponse) -> None:
        if date := response.headers.get("Date"):
            self._skew = parsedate_to_datetime(date).timestamp() - time.monotonic()
        if response.status < 300:
            return
        message = response.read().decode(errors="replace")
        if response.headers.get("Content-Type") == "application/json":
            message = json.loads(message).get("message", message)
        if response.status in (401, 408, 429) or response.status >= 500:  # 401: a token is being renewed.
            raise Unavailable(message)
        raise Refused(response.status, message)

    def _if_found(self, method: str, path: str, body: Any = None) -> Object | None:
        try:
            return self.request(method, path, body)
        except Refused as refusal:
            if refusal.status == 404:
                return None
            raise


def persist(request: Callable[[], T], closed: threading.Event) -> T:
    """Repeat a request through an outage, until it is answered or `closed` is set."""
    return retry(request, closed, "Kubernetes", lambda error: isinstance(error, Unavailable))


def seconds(timestamp: str) -> float:
    """A time in an object, to compare with `Api.now`."""
    return datetime.fromisoformat(timestamp).timestamp()


def _configure(configuration: Any, context: str | None) -> str:
    """Fill in the address and the credentials, and answer with the default namespace."""
    from kubernetes import config

    file = os.environ.get("KUBECONFIG")
    try:
        if not (context or file) and _OWN_NAMESPACE.exists():
            config.load_incluster_config(configuration)
            return _OWN_NAMESPACE.read_text().strip()
        config.load_kube_config(file, context, configuration)
        merged = config.kube_config.KubeConfigMerger(file or "~/.kube/config").config
    except config.ConfigException as error:
        raise BadInput(f"no cluster to run on: {error}; check KUBECONFIG and --context") from None
    chosen = merged["contexts"].get_with_name(context or merged["current-context"])
    return str(chosen["context"].safe_get("namespace") or "default")
