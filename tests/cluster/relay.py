"""A TCP relay on this machine, to cut one controller off from a real server that others go on using."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, host, port):
        super().__init__(("127.0.0.1", 0), None)
        self.port = self.server_address[1]
        self._target = host, port
        self._cut = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def server_close(self):
        self._cut.set()
        self.shutdown()
        super().server_close()

    @contextmanager
    def cut(self):
        """Drop every connection, and each new one."""
        self._cut.set()
        yield
        self._cut.clear()

    def finish_request(self, near, address):
        with suppress(OSError), socket.create_connection(self._target) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self._cut.is_set():
                for source in select.select([near, far], [], [], 0.1)[0]:
                    if not (data := source.recv(1 << 16)):
                        return
                    (far if source is near else near).sendall(data)
