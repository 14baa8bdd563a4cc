"""A poor connection to a test's own server, on loopback."""

import contextlib
import socket
import threading
import time

from tests.support.server import HOST_NAME


class SlowLine:
    """`with SlowLine(server, rng) as line:` is another address of the server, for `devices`.

    Within `line.lagging()`, answers are held back after the server has made them. Each waits a
    time of its own, so an older one can arrive after a newer.
    """

    def __init__(self, server, rng, delays=(0, 0, 0.15, 0.5)):
        self._target, self._rng, self._delays = ("127.0.0.1", server.port), rng, delays
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._is_lagging, self._clear_at = False, 0
        self._is_cut, self._connections = False, []
        port = self._listener.getsockname()[1]
        self.url, self.public_url = f"http://127.0.0.1:{port}", f"http://{HOST_NAME}:{port}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    @contextlib.contextmanager
    def lagging(self):
        """It ends when the last answer that was held back has been passed on."""
        self._is_lagging = True
        try:
            yield
        finally:
            self._is_lagging = False
            time.sleep(max(0, self._clear_at - time.monotonic()))

    @contextlib.contextmanager
    def cut(self):
        """Every connection is dropped, and so is each new one."""
        self._is_cut = True
        for browser in self._connections:
            with contextlib.suppress(OSError):
                browser.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self._is_cut = False

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                self._connections.append(browser)
                if self._is_cut:
                    browser.close()
                else:
                    threading.Thread(target=self._relay, args=[browser], daemon=True).start()

    def _relay(self, browser):
        with browser, socket.create_connection(self._target) as server:
            for end in (browser, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            asking = threading.Thread(target=_copy, args=[browser, server], daemon=True)
            asking.start()
            _copy(server, browser, before=self._hold_back)
            asking.join()

    def _hold_back(self, data):
        if self._is_lagging and data.startswith(b"HTTP/1.1 "):
            delay = self._rng.choice(self._delays)
            self._clear_at = max(self._clear_at, time.monotonic() + delay)
            time.sleep(delay)


def _copy(source, sink, before=lambda data: None):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            before(data)
            sink.sendall(data)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
