"""The moderator's pages, without JavaScript."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.test import Client

from salvo.models import Orders, Publication
from salvo.records.verify import verify
from salvo.services import rounds
from sessions_app.models import Session
from sessions_app.services import lifecycle, roster, seats
from tests.support.games import device_of, fresh, phone_of
from tests.support.salvo import (
    enter,
    hidden,
    locked_salvo,
    open_salvo,
    play_round,
    running_salvo,
    send,
    ship_cells,
    ship_cells_on,
    sink,
    state_of,
    water,
    words,
)
from tests.support.visits import record_of

pytestmark = pytest.mark.django_db

HOSTS_ONLY = ["orders/", "resolve/", "extend/", "next-shots/", "declare-draw/", "ocean/"]
HOSTS_ONLY += ["messages/", "tracking.xlsx", "shots.csv"]


@pytest.fixture
def game(host):
    return locked_salvo(host)


class TestDashboard:
    def test_it_shows_who_has_sent_orders_and_no_secret(self, game, host_client):
        send(game, 1, ["K13", "K14"])
        for path in ("", "live/"):
            response = host_client.get(game.dashboard_url + path)
            assert "Orders in: 1 of 5" in words(response)
            assert "Still waiting for orders from: Bo, Cy, Di, Ed" in words(response)
            assert "K13, K14" not in response.text
            assert "/seat/" not in response.text
            assert not ship_cells_on(response)

    def test_the_ocean_is_a_click_away(self, game, host_client):
        send(game, 1, ["K13", "K14"])
        response = host_client.get(f"{game.dashboard_url}ocean/")
        assert len(ship_cells_on(response)) == 75
        assert "K13, K14" in response.text

    def test_a_private_message_has_that_players_ships_and_a_lasting_link(self, game, host_client):
        def message():
            page = host_client.get(f"{game.dashboard_url}messages/").text
            return re.search(rf'<textarea id="message-{bo.pk}-text".*?>(.*?)<', page, re.S)[1]

        bo = game.entries.get(name="Bo")
        ships = " ".join(re.findall(r"Ship \d: (.*)", message()))
        assert re.findall(r"\w+", ships) == ship_cells(game, 2)
        token = re.search(r"/seat/(\w+)/", message())[1]
        assert seats.redeem_link(device_of("tablet"), token) == bo
        assert seats.redeem_link(device_of("laptop"), token) == bo
        seats.replace_link(game, bo, game.organizer)
        assert token not in message()

    def test_a_player_who_is_out_is_not_asked_for_shots(self, game, host_client):
        page = host_client.get(f"{sink(game, 2).dashboard_url}messages/").text
        texts = re.findall(r'<textarea id="message-\d+-text".*?>(.*?)<', page, re.S)
        assert ["your shots" in text for text in texts] == [True, False, True, True, True]

    def test_the_post_is_always_the_latest_news(self, game, host, host_client):
        def post():
            page = host_client.get(game.dashboard_url).text
            return re.search(r'<textarea id="post-bbcode".*?>(.*?)<', page, re.S)[1]

        assert post().startswith("[b]The game begins")
        play_round(game)
        assert post().startswith("[b]Round 1 results:")
        rounds.undo(game, host, "I misread [b]Bo.")
        assert post().startswith("[b]Round 1 was undone")
        assert "I misread ［b］Bo." in post()
        rounds.publish(game, host)
        assert post().startswith("[b]Round 1 results (corrected)")

    def test_the_post_leaves_out_those_who_have_left_since(self, game, host_client):
        play_round(game)
        phone_of("Ed").post(f"/g/{game.code}/resign/")
        post = words(host_client.get(game.dashboard_url))
        assert "Left the game since: Ed Still afloat (4): Ada, Bo, Cy, Di " in post

    def test_a_host_is_warned_not_to_play(self, host, host_client):
        page = open_salvo(host).get_absolute_url()
        assert "do not let you play" in host_client.get(page).text
        assert "do not let you play" not in Client().get(page).text

    def test_the_preview_changes_nothing_and_publishing_sets_the_shots(self, game, host_client):
        cells = ship_cells(play_round(game, next_shots=15), 2)
        enter(game, {1: cells, 2: water(game)[:1], 3: water(game)[:1], 4: water(game)[:1]})
        preview = host_client.get(url := f"{game.dashboard_url}resolve/")
        assert "Random shots Ed (15)" in words(preview)
        assert "Goes out Bo" in words(preview)
        assert "missing orders count as misses" in words(preview)
        assert Publication.objects.count() == 1

        fields = {**hidden(preview), "next_shots": 4}
        first, second = (host_client.post(url, fields, follow=True) for _ in range(2))
        assert "Round 2 is published" in words(first)
        assert "Round 3: 4 shots each" in words(first)
        assert "Round 2 has been published since" in words(second)
        assert Publication.objects.count() == 2

    def test_extending_reads_the_time_in_the_sessions_zone(self, host, host_client):
        game = locked_salvo(host, time_zone="Asia/Tokyo")
        url = f"{game.dashboard_url}extend/"
        before = state_of(game).round.deadline
        one_hour = re.search(r'value="([^"]+)">Add 1 hour', host_client.get(url).text)[1]
        host_client.post(url, {"deadline": unescape(one_hour)})
        assert state_of(game).round.deadline == before + timedelta(hours=1)
        host_client.post(url, {"deadline": "2199-01-01T09:00"})
        assert state_of(game).round.deadline.isoformat() == "2199-01-01T00:00:00+00:00"

    def test_undo_planning_and_a_draw(self, game, host_client):
        url = game.dashboard_url
        for _ in range(5):
            assert "Declare a draw" not in words(host_client.get(url))
            play_round(game)
        host_client.post(f"{url}next-shots/", {"next_shots": 6})
        assert state_of(game).round.next_shots == 6
        page = words(host_client.post(f"{url}declare-draw/", follow=True))
        assert "a draw between Ada, Bo, Cy, Di and Ed" in page
        assert host_client.post(f"{url}undo/").status_code == 422
        page = words(host_client.post(f"{url}undo/", {"reason": "Typo."}, follow=True))
        assert "Round 5 was undone. Typo." in page

    @pytest.mark.parametrize("path", HOSTS_ONLY)
    def test_only_hosts_get_in_and_only_after_the_lock(
        self, host, host_client, django_user_model, path
    ):
        url = running_salvo(host).dashboard_url + path
        other = Client()
        other.force_login(django_user_model.objects.create_user("other"))
        assert [each.get(url).status_code for each in (phone_of("Ada"), other, host_client)] == [
            302,
            403,
            200,
        ]
        assert host_client.get(open_salvo(host).dashboard_url + path).status_code == 409


class TestPasting:
    def paste(self, client, game, message, **fields):
        return client.post(f"{game.dashboard_url}orders/", {"message": message, **fields})

    def test_what_was_understood_is_shown_before_it_is_saved(self, game, host_client):
        send(game, 2, ["C3"])
        message = "> A1 hit\nRound 1 shots: delta four and H12. Thanks!"
        shown = self.paste(host_client, game, message, player=2)
        assert "Bo D4, H12 Only 2 of 3 shots used." in words(shown)
        assert "Replaces C3, sent by the player." in words(shown)
        assert state_of(game).orders[2].shots == "C3"
        self.paste(host_client, game, message, player=2, **hidden(shown))
        assert state_of(game).orders[2].shots == "D4 H12"

    def test_text_edited_after_the_check_is_shown_again(self, game, host_client):
        shown = self.paste(host_client, game, "Ada: A1")
        assert "Ada B2" in words(self.paste(host_client, game, "Ada: B2", **hidden(shown)))
        assert not Orders.objects.exists()

    def test_one_bad_line_stops_them_all(self, game, host_client):
        message = "Ada: A1\nBob: B2\nEd: C3"
        response = self.paste(host_client, sink(game, 5), message, checked="1:A1")
        assert response.status_code == 422
        assert "Nobody on the roster is called “Bob”" in words(response)
        assert "out of the game (eliminated)" in words(response)
        assert message in response.text
        assert state_of(game).orders == {}

    def test_a_check_made_for_an_earlier_round_saves_nothing(self, game, host_client):
        shown = self.paste(host_client, game, "Ada: A1")
        response = self.paste(host_client, play_round(game), "Ada: A1", **hidden(shown))
        assert "Round 1 has been published since" in words(response)
        assert state_of(game).orders == {}

    def test_a_paste_begun_in_an_earlier_round_is_questioned(self, game, host_client):
        began = hidden(host_client.get(game.dashboard_url))
        response = self.paste(host_client, play_round(game), "Ada: A1", **began)
        assert "Do these orders belong to round 2?" in words(response)
        assert "Save these orders" not in words(response)

    def test_orders_entered_for_the_wrong_player_can_be_withdrawn(self, game, host_client):
        enter(game, {1: ["A1"]})
        send(game, 2, ["B2"])
        assert host_client.post(f"{game.dashboard_url}orders/1/withdraw/").status_code == 302
        refused = host_client.post(f"{game.dashboard_url}orders/2/withdraw/")
        assert "Bo has no orders that a host entered." in words(refused)
        assert list(state_of(game).orders) == [2]

        rounds.publish(game, game.organizer)
        assert state_of(game).game.rounds[0].volleys[1].random
        lifecycle.cancel(game, game.organizer, "Enough.")
        assert verify(record_of(game)).confirmed

    def test_a_whole_game_for_players_who_never_open_the_site(self, host_client):
        host_client.post("/organize/new/", {"title": "By post", "mode": "salvo"})
        game = Session.objects.get()
        roster.add_players(game, game.organizer, ["Ada", "Bo", "Cy", "Di", "Ed"])
        host_client.post(f"{game.dashboard_url}lock/")
        while (state := state_of(game)).round:
            _ada, *others = state.game.active
            shots = " ".join(ship_cells(game, others[0])[: state.round.shots])
            lines = [
                f"Ada: {shots}",
                *(f"{name}: {water(game)[0]}" for name in state.named(others)),
            ]
            shown = self.paste(host_client, game, "\n".join(lines))
            self.paste(host_client, game, "\n".join(lines), **hidden(shown))
            host_client.post(f"{game.dashboard_url}resolve/", {"next_shots": 15})
            assert state_of(game).round_number > state.round_number
        host_client.post(f"{game.dashboard_url}close/")
        assert (fresh(game).is_closed, game.outcome().winner.name) == (True, "Ada")


class TestSettings:
    def save(self, client, game, **options):
        fields = {f"options-{name}": value for name, value in options.items()}
        return client.post(
            f"{game.dashboard_url}settings/",
            {"title": game.title, "time_zone": "Europe/Oslo", **fields},
        )

    def test_a_fixed_time_on_some_days(self, host, host_client):
        game = open_salvo(host)
        self.save(host_client, game, deadline="fixed", time="20:30", weekdays=[2, 6])
        page = words(Client().get(game.get_absolute_url()))
        assert "due every Wednesday and Sunday at 20:30, Europe/Oslo time" in page

    def test_saving_what_is_there_changes_nothing(self, host, host_client):
        game = open_salvo(host)
        before = game.options
        self.save(host_client, game, **before)
        assert fresh(game).options == before

    @pytest.mark.parametrize(
        ("options", "cause"),
        [({"length": 61}, "60 days at most"), ({"deadline": "fixed"}, "at least one day")],
    )
    def test_refusals(self, host, host_client, options, cause):
        assert cause in words(self.save(host_client, open_salvo(host), **options))
