"""A radio game on a real server, and clients that follow its feed."""

import html
import http.client
import json
import re
import socket
import sys
import threading
from http.client import HTTPConnection

from tests.support.server import ROOT, wait_until


def probed(make_server, env=None, **options):
    """A server, not yet started, that also answers `probe`."""
    program = [sys.executable, "-m", "tests.battleship_site.server.probed_server"]
    return make_server(program=program, env={"PYTHONPATH": str(ROOT), **(env or {})}, **options)


def probe(server, *, collect=False):
    return server.client().get("/probe?collect" if collect else "/probe").json()


def wait_for_held(server, count):
    wait_until(lambda: probe(server)["held"] == count, f"{count} polls to be held")


class LiveGame:
    """A locked radio game. `organizer` is signed in; `new_client` makes each player's browser."""

    def __init__(self, organizer, new_client, players=("Ada", "Bob")):
        self.organizer = organizer
        dashboard = organizer.post("/organize/new/", {"title": "Net", "mode": "radio"})
        self.code = dashboard.path.split("/")[2]
        self.players = [new_client() for _ in players]
        for player, name in zip(self.players, players, strict=True):
            assert player.post(f"/g/{self.code}/join/", {"name": name}).status == 200
        assert organizer.post(f"/organize/{self.code}/lock/").status == 200
        self.feed_path = f"/g/{self.code}/live/"

    def call(self, coordinate):
        reply = self.organizer.post(f"/organize/{self.code}/call/", {"coordinate": coordinate})
        assert reply.status == 200, reply.text

    def undo(self):
        path = f"/organize/{self.code}/undo/"
        assert self.organizer.post(path, self.organizer.get(path).form(path)).status == 200

    def revision(self):
        return int(self.organizer.get(self.feed_path).headers["X-Revision"])

    def official_history(self):
        return self.organizer.get(f"/g/{self.code}/record.json").json()["calls"]

    def hold(self, server, count):
        """That many up-to-date polls, all held. Call `getresponse()` on each."""
        path = f"{self.feed_path}?after={self.revision()}"
        polls = [HTTPConnection("127.0.0.1", server.port, timeout=60) for _ in range(count)]
        for poll in polls:
            poll.request("GET", path)
        wait_for_held(server, count)
        return polls


def history_in(feed):
    state = json.loads(html.unescape(re.search(r'data-state="([^"]*)"', feed)[1]))
    return state["game"]["calls"]


def half_send(server, request):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(request)
    return connection


class Follower(threading.Thread):
    """Polls as a page does, and keeps every answer's status and every revision it was given."""

    def __init__(self, client, game):
        super().__init__(daemon=True)
        self.history = None
        self.revisions = [0]
        self.failures = []
        self._client, self._path = client, game.feed_path
        self._leaving = threading.Event()
        self.start()

    def run(self):
        while not self._leaving.is_set():
            try:
                reply = self._client.get(f"{self._path}?after={self.revisions[-1]}")
            except (OSError, http.client.HTTPException) as error:
                self._fail(error)
                continue
            if reply.status == 200:
                self.revisions.append(int(reply.headers["X-Revision"]))
                self.history = history_in(reply.text)
            elif reply.status != 204:
                self._fail(reply.status)

    def leave(self):
        self._leaving.set()

    def _fail(self, reason):
        self.failures.append(reason)
        self._leaving.wait(0.1)
