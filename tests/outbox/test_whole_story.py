"""A game on the real server, which its players follow only through Discord and Discourse."""

import json
import re
import threading
from datetime import timedelta

import pytest

from benchmarks.rig.games import paste_preview_fields
from tests.outbox.stand_ins.discord import Discord
from tests.outbox.stand_ins.discourse import Discourse
from tests.outbox.stand_ins.server import PNG, Reply
from tests.outbox.support import assert_in_order
from tests.support.salvo import words
from tests.support.server import wait_until

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
CODE = "STORY"


class Story:
    def __init__(self, server, discord, discourse):
        self.server, self.discord, self.discourse = server, discord, discourse
        self.moderator = server.admin()
        self.phones, self.ships, self.fired = {}, {}, set()

    def moderate(self, page, fields=None):
        path = f"/organize/{CODE}/{page}"
        if page in ("resolve/", "undo/", "settings/"):
            fields = self.moderator.get(path).form(page) | (fields or {})
        response = self.moderator.post(path, fields)
        assert response.status == 200, words(response)
        return response

    def both_hear(self, news):
        for each in (self.discord, self.discourse):
            wait_until(lambda each=each: any(news in text for text in each.texts), repr(news))

    def announce(self):
        start = self.server.now() + timedelta(hours=3)
        fields = {"title": "Autumn Salvo", "mode": "salvo", "code": CODE, "time_zone": "UTC"}
        fields |= {"starts_at": f"{start:%Y-%m-%dT%H:%M}"}
        self.moderator.post("/organize/new/", fields)
        self.moderate("settings/", {**fields, "options-resolves": "all_in"})
        for each in (self.discord, self.discourse):
            self.moderate("destinations/", each.fields)
        self.both_hear("Registration is open")
        for name in NAMES:
            self.server.client().post(f"/g/{CODE}/join/", {"name": name})

    def deal(self):
        """Each player learns their ships, and takes their seat, from the private message alone."""
        page = re.search(r"destinations/\d+/private-messages/", self.moderate_get("destinations/"))[
            0
        ]
        form = self.moderator.get(f"/organize/{CODE}/{page}").form("private-messages/")
        # The forum names are guesses, so nobody is ticked until the moderator has checked them.
        form |= {name.replace("to_", "send_"): "on" for name in form if name.startswith("to_")}
        self.moderate(page, self.moderate(page, form).form("private-messages/"))
        wait_until(lambda: len(self.discourse.messages) == len(NAMES), "the private messages")
        for message in self.discourse.messages:
            lines = " ".join(re.findall(r"Ship \d: (.*)", message.text))
            self.ships[message.recipient] = re.findall(r"[A-O]\d+", lines)
            phone = self.phones[message.recipient] = self.server.client()
            phone.post(re.search(r"/g/\w+/seat/[^)]+", message.text)[0])

    def moderate_get(self, page):
        return self.moderator.get(f"/organize/{CODE}/{page}").text

    def afloat(self):
        return [name for name in NAMES if not self.fired.issuperset(self.ships[name])]

    def volleys(self):
        """All fire at the last on the roster, so that Ada wins."""
        cells = [
            cell for name in NAMES[:0:-1] for cell in self.ships[name] if cell not in self.fired
        ]
        names = self.afloat()
        return {name: cells[3 * place :][:3] or cells[:1] for place, name in enumerate(names)}

    def fire(self, volleys):
        for name, shots in volleys.items():
            form = self.phones[name].get(f"/g/{CODE}/board/").form("orders/")
            # The last orders resolve the round, which the player has to confirm.
            form |= {"shots": " ".join(shots), "warned": "1"}
            answer = self.phones[name].post(f"/g/{CODE}/orders/", form)
            assert answer.status == 200, words(answer)
            self.fired.update(shots)


@pytest.mark.slow
def test_eight_play_from_announcement_to_winner_through_faults(make_server):
    server = make_server(env={"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}).start()
    with Discord(server.now) as discord, Discourse(server.now, users=NAMES) as discourse:
        story, both = Story(server, discord, discourse), (discord, discourse)
        story.announce()
        server.move_clock(timedelta(hours=2, minutes=30))
        story.both_hear("Reminder: the game starts")
        story.moderate("lock/")
        story.deal()
        story.both_hear("The game begins")

        # Round 1 waits for one player until the reminder, and then meets a 429 and a 500.
        volleys = story.volleys()
        last = {"Hal": volleys.pop("Hal")}
        story.fire(volleys)
        server.move_clock(timedelta(hours=40))
        story.both_hear("1 order is missing")
        for each in both:
            each.interruptions += [each.rate_limited(1), Reply(500)]
        story.fire(last)
        story.both_hear("Round 1 results")

        # The server is killed with round 2 in flight. Discord loses it, and Discourse has saved it.
        in_flight, killed = threading.Semaphore(0), threading.Event()

        def never_answer(reply):
            in_flight.release()
            killed.wait(60)
            return reply

        discord.interruptions.append(lambda request: never_answer(Reply(504)))
        discourse.interruptions.append(discourse.serve)
        discourse.interruptions.append(lambda request: never_answer(discourse.serve(request)))
        volleys = story.volleys()
        story.fire({**volleys, "Ada": volleys["Bo"]})
        assert all(in_flight.acquire(timeout=60) for _ in both)
        server.kill()
        killed.set()
        server.start()
        server.move_clock(timedelta(seconds=30))
        story.both_hear("Round 2 results")

        # Ada's orders were not the ones that she meant.
        story.moderate("undo/", {"reason": "Wrong orders"})
        message = {"message": f"Ada: {' '.join(volleys['Ada'])}"}
        shown = story.moderate("orders/", message)
        story.moderate("orders/", paste_preview_fields(shown, tick_all=True))
        story.moderate("resolve/")
        story.fired.update(volleys["Ada"])
        story.both_hear("Round 2 results (corrected)")

        rounds = 2
        while len(story.afloat()) > 1:
            story.fire(story.volleys())
            rounds += 1
        for each in both:
            wait_until(lambda each=each: "Results" in each.texts[-1], "the outcome")
        record = json.loads(story.moderator.get(f"/g/{CODE}/record.json").text)

    expected = [
        *("Registration is open", "Reminder: the game starts", record["fingerprint"]),
        *("The game begins", "1 order is missing", "Round 1 results", "Round 2 results"),
        *("Round 2 was undone", "corrected for: Ada", "Round 2 results (corrected)"),
        *(f"Round {number} results" for number in range(3, rounds + 1)),
        "Ada wins",
    ]
    for each in both:
        assert_in_order(each.texts, *expected)
        assert len(each.texts) == len(expected)
        assert {429, 500} <= set(each.statuses)
        assert not any(post.pings for post in each.posts)
        pictures = [
            post.picture for post in each.posts if re.search(r"Round \d+ results", post.text)
        ]
        assert [picture[: len(PNG)] for picture in pictures] == [PNG] * (rounds + 1)
    assert not any(secret in server.log for secret in (Discord.TOKEN, Discourse.KEY))
