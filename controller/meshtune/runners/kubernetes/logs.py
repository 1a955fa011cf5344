"""Reading a container's output once and in order, however often the connection breaks."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from contextlib import suppress

import urllib3

from meshtune.runners.kubernetes.api import Api, Refused, Unavailable
from meshtune.runners.output import MAX_LINE
from meshtune.spec.pod import CONTAINER

_STAMPED = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.+Z-]{9,30} ")
_SILENCE = 30.0  # A stream can stall for good, at a rotation or on a dead connection, and look merely quiet.
_UNROTATED = 4 << 20
LOST = b"[meshtune: the kubelet rotated its log here, and output may be missing]\n"


class Lines:
    """Strips the kubelet's timestamps, and uses them to pass over what an earlier request delivered."""

    def __init__(self) -> None:
        self.stamp = b""
        """Of the last line, from which the next request must start."""
        self.complained = False
        """Whether this request's answer held a message of the kubelet's own, such as that the log is gone."""
        self._alike = 0  # How many lines in a row had that stamp.
        self._partial = b""
        self._to_skip = 0

    def restart(self) -> None:
        self._partial, self._to_skip, self.complained = b"", self._alike, False

    def feed(self, chunk: bytes) -> bytes:
        *lines, rest = (self._partial + chunk).split(b"\n")
        self._partial = rest if len(rest) < 4 * MAX_LINE else rest[:64] + rest[-2 * MAX_LINE :]
        return b"".join(map(self._take, lines))

    def finish(self) -> bytes:
        return self.feed(b"\n")

    def _take(self, line: bytes) -> bytes:
        if not (match := _STAMPED.match(line)):
            self.complained |= bool(line)
            return b""
        stamp, gap = match[0][:-1], b""
        if self._to_skip:
            if stamp <= self.stamp:
                self._to_skip -= stamp == self.stamp
                return b""
            self._to_skip, gap = 0, LOST
        self.stamp, self._alike = stamp, self._alike + 1 if stamp == self.stamp else 1
        return gap + line[match.end() :] + b"\n"


class Follower:
    """Passes a pod's output to `deliver` from a thread of its own. `ended` is called when a stream ends."""

    def __init__(
        self, api: Api, pod: str, deliver: Callable[[bytes], None], ended: Callable[[], None]
    ) -> None:
        self._api = api
        self._path = f"pods/{pod}/log"
        self._deliver = deliver
        self._ended = ended
        self._lines = Lines()
        self._size = 0
        self._response: urllib3.BaseHTTPResponse | None = None
        self._halted = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()

    def halt(self, *, drain: bool) -> None:
        """Stop following, rather than wait the second that the kubelet takes to notice an exit."""
        self._halted.set()
        while self._thread.is_alive():
            # Only the open stream can still read a file that was rotated away, so a long one is let run out.
            if (response := self._response) and not (drain and self._size > _UNROTATED):
                with suppress(OSError, RuntimeError, ValueError):  # It has closed meanwhile.
                    response.shutdown()
            self._thread.join(0.01)

    def finish(self) -> bool:
        """After `halt`, read what remains of an ended container's output. Answers whether it was there."""
        try:
            self._read(follow=False)
        except Refused:
            return False
        self._deliver(self._lines.finish())
        return not self._lines.complained

    def _follow(self) -> None:
        while not self._halted.is_set():
            with suppress(Refused, Unavailable):
                self._read(follow=True)
            self._ended()
            self._halted.wait(1)

    def _read(self, *, follow: bool) -> None:
        query = {"container": CONTAINER, "timestamps": "true", "follow": str(follow).lower()}
        query |= {"sinceTime": self._lines.stamp.decode()} if self._lines.stamp else {}
        self._lines.restart()
        with self._api.stream(self._path, query, _SILENCE) as response:
            self._response = response
            try:
                while chunk := response.read1(1 << 16):
                    self._size += len(chunk)
                    self._deliver(self._lines.feed(chunk))
            finally:
                self._response = None
