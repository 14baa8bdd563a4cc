"""Either game, played through the public routes of a real server."""

import html
import json
import re
from collections.abc import Iterable
from typing import Any, Self

from benchmarks.rig.client import Client, Response
from benchmarks.rig.server import Server

NAMES = ("Ada", "Bjørn", "Cy", "Dee", "Eve")
CELLS = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]

# The actions whose forms name the latest move, in a hidden field.
NAME_THE_MOVE = {
    *("undo", "resolve", "cancel", "restart", "rematch", "playoff", "extend", "next-shots"),
    *("declare-draw", "substitute", "withdraw", "disqualify", "resign", "reinstate"),
}


class Game:
    """`host` is a signed-in client. `players` maps each name to the client that holds its seat."""

    def __init__(self, host: Client, code: str, players: dict[str, Client] | None = None) -> None:
        self.host, self.code, self.players = host, code, players or {}

    @classmethod
    def announce(
        cls, server: Server, host: Client, mode: str, names: Iterable[str] = NAMES, **fields: Any
    ) -> Self:
        fields = {"title": f"Friday {mode}", "mode": mode, **fields}
        game = cls(host, host.post("/organize/new/", fields).path.split("/")[2])
        for name in names:
            game.players[name] = server.client()
            game.play(name, "join", name=name)
        return game

    @classmethod
    def start(
        cls, server: Server, host: Client, mode: str, names: Iterable[str] = NAMES, **fields: Any
    ) -> Self:
        game = cls.announce(server, host, mode, names, **fields)
        game.act("lock")
        return game

    def attempt(self, action: str, /, **fields: Any) -> Response:
        """A host's POST. The site redirects when it has made the change."""
        path = f"/organize/{self.code}/{action}/"
        if action.rpartition("/")[2] in NAME_THE_MOVE:
            fields = hidden_fields(self.host.get(path, follow=False)) | fields
        elif "draw" in fields:
            fields = {"move": self.state()["game"]["move"]} | fields
        return self.host.post(path, fields, follow=False)

    def act(self, action: str, /, **fields: Any) -> None:
        response = self.attempt(action, **fields)
        assert response.status == 302, f"{action}: {_refusal(response)}"

    def play(self, player: str, action: str, **fields: Any) -> None:
        if action == "orders":
            response = self.try_orders(player, **fields)
        else:
            response = self.players[player].post(f"/g/{self.code}/{action}/", fields, follow=False)
        assert response.status == 302, f"{action}: {_refusal(response)}"

    def try_orders(self, player: str, shots: str) -> Response:
        """Send the board's form. The answer is the board itself if that has no form for orders."""
        phone, path = self.players[player], f"/g/{self.code}/orders/"
        board = phone.get(f"/g/{self.code}/board/")
        if 'id="orders"' not in board.text:
            return board
        return phone.post(path, board.form(path) | {"shots": shots}, follow=False)

    def enter_orders(self, message: str) -> None:
        """The moderator pastes a message, and ticks every cell in it."""
        shown = self.attempt("orders", message=message)
        self.act("orders", **paste_preview_fields(shown, tick_all=True))

    def record(self) -> Any:
        return self.host.get(f"/g/{self.code}/record.json").json()

    def feed(self) -> Response:
        return self.host.get(f"/g/{self.code}/live/")

    def state(self) -> Any:
        """What the feed says, which costs the server much less than the record."""
        return json.loads(html.unescape(re.findall(r'data-state="([^"]*)"', self.feed().text)[0]))

    def fleet_of(self, player: str) -> list[str]:
        """The player's own cells, as their board shows them."""
        board = self.players[player].get(f"/g/{self.code}/board/")
        tags = re.findall(r"<[^<>]*\bdata-ship\b[^<>]*>", board.text)
        cells = {cell for tag in tags for cell in re.findall(r'data-cell="(\w+)"', tag)}
        assert cells, f"{player} has no fleet at {board.path} ({board.status})"
        return sorted(cells)

    def fleets(self) -> dict[str, list[str]]:
        return {player: self.fleet_of(player) for player in self.players}

    def play_out(self) -> Any:
        """Aim at everybody but the first player until there is an outcome, and return it."""
        own, *others = self.fleets().values()
        # Cells that the first player shares come last, and may sink them too.
        targets = sorted({cell for fleet in others for cell in fleet}, key=lambda c: (c in own, c))
        record = self.record()
        while not (state := self.state())["outcome"]:
            if record["mode"] == "radio" and record["lives"] < 17:
                self.act("call", draw=1)
            elif record["mode"] == "radio":
                called = state["game"]["calls"]
                self.act("call", coordinate=next(cell for cell in targets if cell not in called))
            else:
                shots = record["current_round"]["shots"]
                self.play(next(iter(self.players)), "orders", shots=" ".join(targets[:shots]))
                targets = targets[shots:] + targets[:shots]
                self.act("resolve")
        return self.record()["outcome"]


def hidden_fields(page: Response) -> dict[str, str]:
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def paste_preview_fields(preview: Response, *, tick_all: bool = False) -> dict[str, Any]:
    """What pressing Save sends: the preview's hidden fields, its senders and its ticks."""
    page = preview.text
    fields: dict[str, Any] = hidden_fields(preview) | {"action": "add"}
    for name, options in re.findall(r'<select [^>]*name="(name-\d+)"(.*?)</select>', page, re.S):
        fields[name] = html.unescape(re.findall(r'value="([^"]*)" selected', options)[0])
    for name, value, checked in re.findall(r'name="(tick[\w-]*)" value="(\w+)"( checked)?', page):
        if checked or tick_all:
            fields.setdefault(name, []).append(value)
    return fields


def _refusal(response: Response) -> str:
    words = re.sub(r"<[^>]*>", " ", response.text.partition("<main")[2]).split()
    return f"{response.status} {' '.join(words[:80])}"
