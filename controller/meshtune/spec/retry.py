"""Waiting out an outage of a service."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("meshtune")


def retry(
    request: Callable[[], T], closed: threading.Event, service: str, passes: Callable[[Exception], bool]
) -> T:
    """Repeat a request for as long as its error is one that `passes`, or until `closed` is set."""
    delay = 0.1
    while True:
        try:
            return request()
        except Exception as error:
            if not passes(error) or closed.wait(delay):
                raise
            if 1 < delay < 2:
                log.warning("%s failed, and will be tried until it answers: %.300s", service, error)
            delay = min(2 * delay, 3)
