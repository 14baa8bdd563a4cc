import re

import pytest
from django.urls import reverse

from outbox.models import Delivery
from sessions_app.domain import handovers, lifecycle, roster
from sessions_app.domain.links import links_for
from sessions_app.domain.notices import post_notice
from tests.outbox.stand_ins.server import Reply
from tests.outbox.support import add, change, deliver, states
from tests.support.salvo import hidden, locked_salvo, ship_cells, words

pytestmark = pytest.mark.django_db


class Game:
    def __init__(self, host, client, forum, players=5):
        self.client, self.session = client, locked_salvo(host, players)
        self.destination = add(self.session, forum, "changes")
        self.url = reverse("outbox:private_messages", args=[self.session.code, self.destination.pk])
        self.entries = list(self.session.entries.all())

    def preview(self, **renamed):
        """The form as the page fills it in, but for these forum names. All who lack one get one."""
        fields = {each.name: each.value() for each in self.client.get(self.url).context["form"]}
        for entry in self.entries:
            had = self.destination.deliveries.filter(seat=entry.seat_id, state="sent")
            fields[f"send_{entry.seat_id}"] = not had.exists()
            fields[f"to_{entry.seat_id}"] = renamed.get(entry.name, fields[f"to_{entry.seat_id}"])
        return self.client.post(self.url, {name: value for name, value in fields.items() if value})

    def ticked(self):
        rows = self.client.get(self.url).context["form"].rows()
        return [name.value() for _, tick, name in rows if tick.value()]

    def confirm(self, preview):
        return self.client.post(self.url, hidden(preview))


@pytest.fixture
def game(host, host_client, discourse):
    return Game(host, host_client, discourse)


def test_each_player_gets_their_own_ships_and_link_after_a_preview(game, host, discourse):
    discourse.users.add("captain.bo")
    preview = game.preview(Bo="@captain.bo")
    expected = ["Ada", "captain.bo", "Cy", "Di", "Ed"]
    assert all(f"go to @{name}" in words(preview) for name in expected)
    assert deliver() == 0
    for _ in range(2):
        assert game.confirm(preview).status_code == 302
        deliver()
    assert [message.recipient for message in discourse.messages] == expected
    tokens = links_for(game.session, host)
    for player, (entry, message) in enumerate(
        zip(game.entries, discourse.messages, strict=True), 1
    ):
        assert set(re.findall(r"\b[A-O]\d+\b", message.text.split("The ocean")[0])) == set(
            ship_cells(game.session, player)
        )
        assert [pk for pk, token in tokens.items() if token in message.text] == [entry.pk]
    assert discourse.posts == []
    assert not Delivery.objects.exclude(text="").exists()


def test_nothing_is_sent_that_the_preview_did_not_show(game, host):
    preview = game.preview()
    altered = {**hidden(preview), f"to_{game.entries[0].seat_id}": "somebody"}
    assert "nothing was sent" in words(game.client.post(game.url, altered))
    handovers.replace_link(game.session, game.entries[1], host)
    assert "nothing was sent" in words(game.confirm(preview))
    assert not Delivery.objects.exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("ADA", "has that forum name too"),
        ("bo,cy", "has only"),
        ("Moderators", "name of a group"),
        ("trust_level_0", "name of a group"),
    ],
)
def test_one_message_has_one_reader_and_one_reader_one_message(game, name, cause):
    assert cause in words(game.preview(Bo=name))


def test_a_wrong_name_fails_alone_and_can_be_corrected(game, discourse):
    game.confirm(game.preview(Ada="nobody1", Bo="nobody2", Cy="nobody3"))
    deliver()
    assert "could not be found" in words(game.client.get(game.session.dashboard_url))
    game.confirm(game.preview(Ada="ada", Bo="bo", Cy="cy"))
    deliver()
    assert [each.recipient for each in discourse.messages] == ["Di", "Ed", "ada", "bo", "cy"]
    assert "could not be found" not in words(game.client.get(game.session.dashboard_url))


def test_the_daily_limit_on_messages_does_not_hold_up_the_topic(
    host, host_client, discourse, clock
):
    discourse.is_staff = False
    game = Game(host, host_client, discourse, players=22)
    game.confirm(game.preview())
    deliver()
    assert len(discourse.messages) == 20
    post_notice(game.session, host, "Meanwhile")
    deliver()
    assert "Meanwhile" in discourse.texts[0]
    clock.shift(86400)
    deliver()
    assert len(discourse.messages) == 22


def test_waiting_messages_do_not_follow_a_move_to_another_forum(game):
    game.confirm(game.preview())
    change(game.client, game.destination, url="https://other.example/t/1", api_key="another")
    assert set(Delivery.objects.values_list("state", "text")) == {("dropped", "")}


def test_only_a_name_that_this_forum_has_taken_before_comes_ticked(game, host, discourse):
    assert game.ticked() == []
    discourse.users.add("captain.bo")
    game.confirm(game.preview(Ada="nobody", Bo="captain.bo"))
    deliver()
    assert game.ticked() == []

    again = lifecycle.restart(game.session, host, "A fault.")
    roster.lock(again, host)
    game.url = reverse("outbox:private_messages", args=[again.code, game.destination.pk])
    assert game.ticked() == ["captain.bo", "Cy", "Di", "Ed"]

    change(game.client, again.destinations.get(), url="https://other.example/t/1", api_key="new")
    assert game.ticked() == []


@pytest.mark.parametrize("status", [403, 422])
def test_recipients_who_take_no_messages_stop_nothing(game, host, discourse, status):
    game.confirm(game.preview())
    discourse.interruptions += [Reply(status, {"errors": ["Not accepting messages."]})] * 3
    deliver()
    post_notice(game.session, host, "Meanwhile")
    deliver()
    assert states(game.destination) == ["failed"] * 3 + ["sent"] * 3


def test_a_message_holds_no_link_to_localhost(game, discourse, settings):
    settings.PUBLIC_URL = "http://localhost:8000"
    game.confirm(game.preview())
    deliver()
    assert "localhost" not in discourse.messages[0].text
    assert "Reply to this message" in discourse.messages[0].text
