"""A stand-in for another site, which listens on loopback and keeps what it is sent."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from django.utils import timezone

PNG = b"\x89PNG\r\n\x1a\n"


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes

    def form(self):
        """Its fields and its files, whether it is JSON or multipart."""
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return json.loads(self.body), {}
        whole = f"Content-Type: {kind}\r\n\r\n".encode() + self.body
        fields, files = {}, {}
        for part in BytesParser(policy=HTTP).parsebytes(whole).iter_parts():
            name = part.get_param("name", header="content-disposition")
            content = part.get_payload(decode=True)
            if part.get_filename():
                files[name] = content
            else:
                fields[name] = content.decode()
        return fields, files


@dataclass
class Reply:
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Post:
    text: str
    picture: bytes | None = None
    pings: tuple = ()
    recipient: str = ""


class StandIn:
    """`interruptions` are used up in order, one for each request.

    Each is a `Reply` to give instead of the real one, or a function of the request that makes one.
    """

    def __init__(self, now=timezone.now):
        self.now = lambda: now().timestamp()
        self.interruptions, self._lock = deque(), threading.Lock()
        self.forget()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.port = self._server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def forget(self):
        """All that it has been sent."""
        self.requests, self.statuses, self.posts, self._times = [], [], [], {}

    @property
    def texts(self):
        return [post.text for post in self.posts]

    def handle(self, request):
        self.requests.append(request)
        reply = self.interruptions.popleft() if self.interruptions else self.serve
        reply = reply(request) if callable(reply) else reply
        self.statuses.append(reply.status)
        return reply

    def serve(self, request):
        with self._lock:
            return self.answer(request)

    def answer(self, request):
        return Reply(204)

    def spend(self, bucket, most, seconds):
        """Counts a request if there is room. Gives the room that there was, and when more comes."""
        now = self.now()
        times = [at for at in self._times.get(bucket, []) if at > now - seconds]
        room = most - len(times)
        self._times[bucket] = times = times + [now] * (room > 0)
        return room, times[0] + seconds - now


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers["Content-Length"]))
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers, body)
        reply = self.server.stand_in.handle(request)
        is_page = isinstance(reply.body, str)
        content = (reply.body if is_page else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "text/html" if is_page else "application/json", **reply.headers}
        try:
            self.send_response(reply.status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)
        except OSError:
            pass  # The sender has hung up, or was killed.

    def log_message(self, *arguments):
        pass
