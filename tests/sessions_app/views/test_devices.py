"""A player's devices, and which games a rejoin code opens (R15)."""

import pytest
from django.test import Client

from calls.domain.playoffs import start_playoff
from sessions_app.domain import lifecycle, roster
from tests.support.games import fresh, phone_of
from tests.support.radio import disqualify, entry_of, overlapping_radio, radio, sink_together
from tests.support.salvo import open_salvo
from tests.support.visits import (
    assert_refused,
    feed_state,
    followed_by,
    owner_of,
    send,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db


def code_of(session, name="Ada"):
    return entry_of(session, name).seat.grouped_rejoin_code


def has_board(client, session):
    return visit(client, session, "board").status_code == 200


@pytest.fixture(params=["radio", "salvo"])
def lobby(request, host):
    return radio(host, locked=False) if request.param == "radio" else open_salvo(host)


@pytest.fixture
def new_phone(lobby):
    client = Client()
    send(client, lobby, "rejoin", rejoin_code=code_of(lobby))
    return client


def test_both_devices_show_the_count_and_the_new_one_is_offered_the_sign_out(lobby, new_phone):
    new, old = (visit(client, lobby, "board").text for client in (new_phone, phone_of("Ada")))
    assert "2 devices hold your seat." in new
    assert "2 devices hold your seat." in old
    assert 'id="other-devices"' in new
    assert 'id="other-devices"' not in old
    assert feed_state(lobby)["changed"][-1][1] == entry_of(lobby, "Ada").pk

    send(new_phone, lobby, "keep-others")
    assert 'id="other-devices"' not in visit(new_phone, lobby, "board").text
    assert has_board(phone_of("Ada"), lobby)


def test_signing_out_the_others_shuts_every_old_way_in(lobby, new_phone):
    old_code, old_links = code_of(lobby), list(entry_of(lobby, "Ada").seat.links.all())
    assert send(new_phone, lobby, "sign-out-others").url == lobby.board_url
    assert "1 device holds your seat." in visit(new_phone, lobby, "board").text
    old_phone = phone_of("Ada")
    assert "signed out all the others" in old_phone.get(lobby.board_url, follow=True).text
    with unchanged(lobby):
        for action in ("rename", "withdraw", "sign-out-others"):
            assert send(old_phone, lobby, action, name="Thief").url == lobby.get_absolute_url()
        assert_refused(send(old_phone, lobby, "rejoin", rejoin_code=old_code), "not a rejoin code")
        for link in old_links:
            assert_refused(send(old_phone, lobby, f"seat/{link.token}"), "used or replaced")
    assert entry_of(lobby, "Ada").seat.links.filter(ended_at=None).count() == len(old_links)


def test_signing_out_this_device_keeps_the_code_and_raises_no_alarm(lobby, new_phone):
    code = code_of(lobby)
    assert code in visit(new_phone, lobby, "sign-out").text
    send(new_phone, lobby, "sign-out")
    assert (has_board(new_phone, lobby), has_board(phone_of("Ada"), lobby)) == (False, True)
    assert "tell the host" not in new_phone.get(lobby.get_absolute_url()).text
    assert send(new_phone, lobby, "rejoin", rejoin_code=code).url == lobby.board_url


def test_signing_out_from_a_closed_game_reaches_the_boards_of_its_successor(host):
    session, new_phone = radio(host), Client()
    successor = lifecycle.restart(session, host, "Static.")
    send(new_phone, session, "rejoin", rejoin_code=code_of(session))
    before = fresh(successor).revision
    send(new_phone, session, "sign-out-others")
    assert feed_state(successor)["changed"][-1] == [before + 1, entry_of(successor, "Ada").pk]
    assert not has_board(phone_of("Ada"), successor)


def test_the_code_of_another_game_opens_that_game_and_says_so(client, host, lobby):
    session = radio(host, ["Zed"])
    url = send(client, session, "rejoin", rejoin_code=code_of(lobby)).url
    assert url == lobby.board_url
    assert f"That rejoin code is for another game: {lobby}." in words_of(client.get(url))
    assert not has_board(client, session)


def test_the_code_of_this_game_is_not_called_another_games(client, lobby):
    url = send(client, lobby, "rejoin", rejoin_code=code_of(lobby)).url
    assert "another game" not in client.get(url).text


class TestAPlayerWhoIsOutBeforeAPlayoff:
    @pytest.fixture
    def game(self, host):
        return sink_together(disqualify(overlapping_radio(host), "Ada"), "Ben", "Cy")

    @pytest.fixture
    def playoff(self, host, game):
        return start_playoff(game, host)

    def test_is_told_that_they_are_watching(self, game, playoff):
        page = words_of(phone_of("Ada").get(playoff.board_url, follow=True))
        assert "You are watching the playoff." in page
        assert f'data-follow="{playoff.board_url}"' in page
        assert "You are watching" not in Client().get(playoff.get_absolute_url()).text

    def test_is_led_to_the_latest_game_of_the_night(self, host, playoff):
        again = lifecycle.restart(playoff, host, "Static.")
        assert visit(phone_of("Ada"), playoff, "board").url == again.get_absolute_url()

    def test_keeps_their_rejoin_code_in_the_rematch(self, host, game, playoff):
        lifecycle.cancel(playoff, host, "Too late.")
        rematch = lifecycle.rematch(playoff, host)
        assert 'value="Ada"' in phone_of("Ada").get(rematch.get_absolute_url()).text
        send(phone_of("Ada"), rematch, "join", name="Ada")
        assert code_of(rematch) == code_of(game)

    def test_can_use_their_code_on_the_playoffs_page(self, client, game, playoff):
        url = send(client, playoff, "rejoin", rejoin_code=code_of(game)).url
        page = client.get(url).text
        assert f"It last played in {game}" in page
        assert "You are watching the playoff." in page


class TestASharedPhone:
    def test_two_private_links_give_a_switch_and_each_board_keeps_its_player(self, client, host):
        session = radio(host, (), locked=False)
        ann, bob = roster.add_players(session, host, ["Ann", "Bob"])
        for entry in (ann, bob):
            url = send(client, session, f"seat/{entry.seat.links.get().token}").url
        assert "Switch to <bdi>Ann</bdi>" in client.get(url).text
        renamed = send(client, session, "rename", name="Anne", player=ann.pk)
        assert owner_of(client.get(renamed.url)) == "Anne"

    def test_an_address_that_names_nobody_offers_both_boards(self, client, host):
        session = radio(host, (), locked=False)
        links = [
            f"seat/{entry.seat.links.get().token}"
            for entry in roster.add_players(session, host, ["Ann", "Bob"])
        ]
        anns_first_address, _bobs = (send(client, session, link).url for link in links)
        page = client.get(anns_first_address, follow=True).text
        assert "data-ship" not in page
        assert page.count("Open the board of") == 2
        with unchanged(session):
            send(client, session, "withdraw")
        assert owner_of(client.get(send(client, session, links[0]).url)) == "Ann"

    def test_a_board_never_follows_a_restart_to_somebody_elses(self, host):
        session, phone = disqualify(radio(host), "Ada"), phone_of("Ada")
        restart = lifecycle.restart(session, host, "Static.", reopen=True)
        send(phone, restart, "join", name="Kid")
        follow = followed_by(visit(phone, session, "board")).replace(session.code, restart.code)
        assert phone.get(follow).url == restart.get_absolute_url()

    def test_the_second_to_join_a_rematch_is_not_given_the_first_ones_board(self, host):
        session, phone = radio(host, ["Ada", "Kid"]), phone_of("Ada")
        send(phone, session, "rejoin", rejoin_code=code_of(session, "Kid"))
        lifecycle.cancel(session, host, "Again.")
        rematch = lifecycle.rematch(session, host)
        send(phone, rematch, "join", name="Ada")
        assert_refused(send(phone, rematch, "join", name="Kid"), "already plays here as Ada.")

    def test_the_rematch_fills_in_nobodys_name_until_one_is_left(self, host):
        session, phone = radio(host, ["Ada"], locked=False, shared_devices=True), phone_of("Ada")
        send(phone, session, "join", name="Kid", second_player="true")
        lifecycle.cancel(session, host, "Again.")
        rematch = lifecycle.rematch(session, host)
        page = phone.get(rematch.get_absolute_url())
        assert page.context["form"].initial["name"] == ""
        assert "Join as <bdi>Ada</bdi>" in page.text
        assert "Join as <bdi>Kid</bdi>" in page.text

        send(phone, rematch, "join", name="Ada")
        assert 'name="name" value="Kid"' in phone.get(rematch.get_absolute_url()).text
        send(phone, rematch, "join", name="Kid", second_player="true")
        for name in ("Ada", "Kid"):
            assert code_of(rematch, name) == code_of(session, name)


class TestAPhoneThatIsGivenToAFriend:
    @pytest.fixture
    def rematch(self, host, lobby):
        lifecycle.cancel(lobby, host, "Again.")
        rematch = lifecycle.rematch(lobby, host)
        send(phone_of("Ada"), rematch, "join", name="Fay")
        return rematch

    def test_the_friend_gets_a_seat_of_their_own(self, client, lobby, rematch):
        assert code_of(rematch, "Fay") != code_of(lobby)
        send(client, rematch, "rejoin", rejoin_code=code_of(lobby))
        assert not has_board(client, rematch)
        assert has_board(phone_of("Ada"), lobby)

    def test_the_owner_joins_from_elsewhere_and_the_friend_never_gets_that_board(
        self, client, lobby, rematch
    ):
        send(client, rematch, "rejoin", rejoin_code=code_of(lobby))
        send(client, rematch, "join", name="Ada")
        assert code_of(rematch) == code_of(lobby)
        for device, name in ((client, "Ada"), (phone_of("Ada"), "Fay")):
            board = visit(device, rematch, "board")
            assert owner_of(board) == name
            assert "Switch to" not in board.text

    def test_nor_when_the_owner_is_first_to_join_a_later_game(self, client, host, lobby, rematch):
        lifecycle.cancel(rematch, host, "Again.")
        later = lifecycle.rematch(rematch, host)
        send(client, later, "rejoin", rejoin_code=code_of(lobby))
        send(client, later, "join", name="Ada")
        assert not has_board(phone_of("Ada"), later)
        send(phone_of("Ada"), later, "join", name="Fay")
        assert code_of(later, "Fay") == code_of(rematch, "Fay")


def test_a_players_second_device_follows_them_into_a_rematch(host, lobby, new_phone):
    lifecycle.cancel(lobby, host, "Again.")
    rematch = lifecycle.rematch(lobby, host)
    send(new_phone, rematch, "join", name="Ada")
    assert has_board(phone_of("Ada"), rematch)


def test_the_home_pages_box_takes_a_rejoin_code(client, lobby):
    with unchanged(lobby):
        page = client.get("/", {"code": code_of(lobby).lower()}, follow=True)
    [(address, _status)] = page.redirect_chain
    assert address == "/rejoin/"
    typed = page.context["form"]["rejoin_code"].value()
    assert client.post(address, {"rejoin_code": typed}).url == lobby.board_url
    assert has_board(client, lobby)
    assert typed not in client.get(address).text


def test_the_home_page_does_not_tell_which_rejoin_codes_exist(client):
    assert client.get("/", {"code": "2222-3333-4444"}).url == "/rejoin/"
    guesses = [client.post("/rejoin/", {"rejoin_code": "2222"}).status_code for _ in range(11)]
    assert guesses == [422] * 10 + [429]


def test_the_rejoin_page_speaks_of_a_fleet_seed_only_where_there_is_one(client, lobby):
    assert ("Fleet Seed" in visit(client, lobby, "rejoin").text) == (lobby.mode == "radio")
