"""The moderator's pages, without JavaScript."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.test import Client

from salvo.models import Publication
from sessions_app.domain import handovers, lifecycle, roster
from tests.support.games import device_of, fresh, phone_of
from tests.support.salvo import (
    enter,
    hidden,
    locked_salvo,
    open_salvo,
    play_round,
    publish_round,
    running_salvo,
    send,
    ship_cells,
    ship_cells_on,
    sink,
    state_of,
    submit,
    undo_round,
    water,
    words,
)
from tests.support.visits import assert_refused, record_of, save_settings, unchanged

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
        assert handovers.redeem_link(device_of("tablet"), token) == (game, bo.seat)
        assert handovers.redeem_link(device_of("laptop"), token) == (game, bo.seat)
        handovers.replace_link(game, bo, game.organizer)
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
        undo_round(game, "I misread [b]Bo.")
        assert post().startswith("[b]Round 1 was undone")
        assert "I misread ［b］Bo." in post()
        publish_round(game)
        assert post().startswith("[b]Round 1 results (corrected)")

    def test_the_post_leaves_out_those_who_have_left_since(self, game, host_client):
        play_round(game)
        submit(phone_of("Ed"), f"/g/{game.code}/resign/")
        post = words(host_client.get(game.dashboard_url))
        assert "Left the game since: Ed Still afloat (4): Ada, Bo, Cy, Di " in post

    def test_so_does_the_opening_post(self, game, host_client):
        submit(phone_of("Ed"), f"/g/{game.code}/resign/")
        assert "Players (4): Ada, Bo, Cy, Di The ocean" in words(
            host_client.get(game.dashboard_url)
        )

    def test_the_opening_post_of_a_restart_says_that_the_ships_are_new(
        self, game, host, host_client
    ):
        roster.lock(successor := lifecycle.restart(game, host, "The ocean leaked."), host)
        assert "Everybody’s ships are new" in words(host_client.get(successor.dashboard_url))

    def test_a_cancelled_game_has_no_winner_and_a_closing_post(self, host, host_client):
        game = sink(locked_salvo(host), 2, 3, 4, 5)
        lifecycle.cancel(game, host, "The ocean leaked.")
        page = words(host_client.get(game.dashboard_url))
        assert ("Ada wins" in page, "Winner" in page) == (False, False)
        assert f"Closing fingerprint: {record_of(game)['closing_fingerprint']}" in page

    def test_a_preview_that_no_longer_holds_gives_a_new_one(self, game, host_client):
        old = host_client.get(url := f"{game.dashboard_url}resolve/")
        send(game, 1, ["A1"])
        new = host_client.post(url, hidden(old))
        assert "This is the new preview. The deadline" in words(new)
        assert "Random shots Bo (3)" in words(new)
        assert host_client.post(url, hidden(new)).status_code == 302

    @pytest.mark.parametrize(
        ("page", "missing"), [("resolve/", "move"), ("resolve/", "previewed"), ("undo/", "move")]
    )
    def test_a_move_needs_its_forms_hidden_fields(self, game, host_client, page, missing):
        url = play_round(game).dashboard_url + page
        fields = hidden(host_client.get(url)) | {"reason": "Typo."}
        del fields[missing]
        with unchanged(game):
            refusal = host_client.post(url, fields)
        assert_refused(refusal, "lacks the hidden fields of its form")
        assert host_client.post(url, fields | hidden(refusal)).status_code == 302

    @pytest.mark.parametrize(("page", "standing"), [("resolve/", 3), ("undo/", 1)])
    def test_a_move_that_is_sent_again_acts_once(self, game, host_client, page, standing):
        url = play_round(play_round(game)).dashboard_url + page
        fields = hidden(host_client.get(url)) | {"reason": "Typo.", "once": ""}
        for _ in range(2):
            host_client.post(url, fields)
        assert len(state_of(game).publications) == standing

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
        assert "Round 2 is published" in words(second)
        second = host_client.post(url, fields | {"once": ""}, follow=True)
        assert "Round 2 is published" in words(first)
        assert "Round 3: 4 shots each" in words(first)
        assert "Round 2 has been published since" in words(second)
        assert Publication.objects.count() == 2

    def test_extending_reads_the_time_in_the_sessions_zone(self, host, host_client):
        game = locked_salvo(host, time_zone="Asia/Tokyo")
        url = f"{game.dashboard_url}extend/"
        before = state_of(game).round.deadline
        one_hour = re.search(r'value="([^"]+)">Add 1 hour', host_client.get(url).text)[1]
        submit(host_client, url, {"deadline": unescape(one_hour)})
        assert state_of(game).round.deadline == before + timedelta(hours=1)
        submit(host_client, url, {"deadline": "2199-01-01T09:00"})
        assert state_of(game).round.deadline.isoformat() == "2199-01-01T00:00:00+00:00"

    def test_undo_planning_and_a_draw(self, game, host_client):
        url = game.dashboard_url
        for _ in range(5):
            assert "Declare a draw" not in words(host_client.get(url))
            play_round(game)
        submit(host_client, f"{url}next-shots/", {"next_shots": 6})
        assert state_of(game).round.next_shots == 6
        page = words(submit(host_client, f"{url}declare-draw/", follow=True))
        assert "a draw between Ada, Bo, Cy, Di and Ed" in page
        assert submit(host_client, f"{url}undo/").status_code == 422
        page = words(submit(host_client, f"{url}undo/", {"reason": "Typo."}, follow=True))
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


class TestSettings:
    def save(self, client, game, **options):
        fields = {f"options-{name}": value for name, value in options.items()}
        return save_settings(client, game, time_zone="Europe/Oslo", **fields)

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
        [
            ({"length": 61}, "60 days at most"),
            ({"deadline": "fixed", "weekdays": []}, "at least one day"),
        ],
    )
    def test_refusals(self, host, host_client, options, cause):
        assert cause in words(self.save(host_client, open_salvo(host), **options))
