"""What a restart, a playoff and a rematch carry over (R14, R21)."""

import pytest

from calls.domain.playoffs import start_playoff
from common.errors import Refused
from sessions_app.domain import creation, handovers, joining, lifecycle, names, roster, seats
from sessions_app.domain.seats import printable_entries
from sessions_app.models import Entry
from tests.support.games import device_of, fresh, phone_of
from tests.support.radio import disqualify, entry_of, overlapping_radio, radio, sink, sink_together
from tests.support.salvo import locked_salvo, open_salvo
from tests.support.visits import act, assert_refused, look, send, unchanged, visit

pytestmark = pytest.mark.django_db


def names_on(session):
    return list(session.entries.values_list("name", flat=True))


@pytest.fixture
def tied(host):
    """Ben and Cy went down together. Ada was disqualified."""
    session = overlapping_radio(host, options={"playoff_lives": 1})
    return sink_together(disqualify(session, "Ada"), "Ben", "Cy")


@pytest.mark.parametrize("action", ["restart", "rematch", "playoff"])
def test_a_second_bare_post_leads_to_the_successor(host_client, tied, action):
    first = act(host_client, tied, action, reason="Static.")
    with unchanged(tied):
        second = act(host_client, tied, action, reason="Static.")
    assert first.url == second.url == fresh(tied).next_session().dashboard_url


def test_no_outsider_gets_into_a_restarted_playoff(host, host_client, tied):
    playoff = start_playoff(tied, host)
    assert 'name="reopen"' not in look(host_client, playoff, "restart").text
    with pytest.raises(Refused, match="This is a playoff"):
        lifecycle.restart(playoff, host, "Static.", reopen=True)
    act(host_client, playoff, "restart", reason="Static.", reopen="true")
    again = fresh(playoff).next_session()
    with unchanged(again):
        assert_refused(act(host_client, again, "registration/open"), "This is a playoff")
        assert_refused(act(host_client, again, "add", name="Eve"), "This is a playoff")
        assert_refused(send(phone_of("Eve"), again, "join", name="Eve"), "This is a playoff")
    roster.lock(again, host)
    assert lifecycle.restart(again, host, "More static.").is_playoff


def test_boards_say_what_happened_and_that_the_fleet_is_new(host, tied):
    playoff = start_playoff(tied, host)
    page = visit(phone_of("Ben"), playoff, "board").text
    assert "This is a playoff." in page
    assert "any printed card is void" in page
    page = visit(phone_of("Ben"), lifecycle.restart(playoff, host, "Static."), "board").text
    assert "The playoff was restarted.</strong> Static." in page
    salvo = lifecycle.restart(locked_salvo(host), host, "Wrong size.")
    page = visit(phone_of("Ada"), salvo, "board").text
    assert "The game was restarted.</strong> Wrong size." in page
    assert "Your fleet is new" in page


def test_a_rematch_carries_the_roster_only_if_asked(host, host_client):
    for fields, carried in (({}, []), ({"carry_roster": "on"}, ["Ada", "Ben"])):
        session = sink(disqualify(radio(host), "Cy"), "Ada")
        assert "Carry over the roster" in look(host_client, session, "rematch").text
        act(host_client, session, "rematch", **fields)
        rematch = fresh(session).next_session()
        assert (names_on(rematch), rematch.takes_registrations) == (carried, True)
    assert visit(phone_of("Ada"), rematch, "board").status_code == 200
    old_board = visit(phone_of("Ada"), session, "board").text
    assert "Go to the rematch" in old_board
    assert "Join the rematch" not in old_board


def test_a_rematch_after_a_playoff_has_the_first_games_players_and_lives(host):
    session = overlapping_radio(host, ["Ada", "Ben", "Cy"], options={"playoff_lives": 1})
    lifecycle.close(sink_together(session, "Ada", "Ben", "Cy"), host)
    playoff = disqualify(start_playoff(session, host), "Cy")
    lifecycle.cancel(playoff, host, "Too late.")
    rematch = lifecycle.rematch(playoff, host, carry_roster=True)
    assert (playoff.options["lives"], rematch.options["lives"]) == (1, 17)
    assert (names_on(rematch), rematch.is_playoff) == (["Ada", "Ben"], False)


class TestPaperSeats:
    @pytest.fixture
    def session(self, host):
        session = radio(host, ["Ada"], locked=False)
        roster.add_players(session, host, ["Pat", "Quin"], paper=True)
        roster.lock(session, host)
        return fresh(session)

    def test_the_roster_and_the_log_mark_them(self, client, session):
        assert visit(client, session, "roster").text.count("Paper seat") == 2
        assert "to play on paper: Pat and Quin." in visit(client, session, "log").text

    def test_one_that_a_device_has_held_is_never_printed_or_carried_as_paper(self, host, session):
        pat = entry_of(session, "Pat")
        handovers.redeem_link(device_of("Pat"), pat.seat.links.get().token)
        seats.sign_out_device(session, pat, device_of("Pat"))
        successor = lifecycle.restart(session, host, "Static.")
        for game in (session, successor):
            assert [entry.name for entry in printable_entries(game)] == ["Quin"]
        assert not entry_of(successor, "Pat").paper

    def test_salvo_has_none(self, host):
        with pytest.raises(Refused, match="cannot be played on paper"):
            roster.add_players(open_salvo(host), host, ["Pat"], paper=True)


class TestNamesThatOnlyNowCollide:
    @pytest.fixture
    def session(self, host):
        """As release 1.0.0 could have stored it."""
        session = radio(host, (), locked=False)
        pairs = zip(["W0XYZ", "WOXYZ"], seats.new_seats(session, 2), strict=True)
        for entry in roster.enter(session, [Entry(name=name, seat=seat) for name, seat in pairs]):
            seats.give_hold(entry.seat, device_of(entry.name))
        roster.lock(session, host)
        return fresh(session)

    def test_a_restart_carries_both_and_takes_no_third(self, host, session):
        successor = lifecycle.restart(session, host, "Static.", reopen=True)
        assert names_on(successor) == ["W0XYZ", "WOXYZ"]
        response = send(phone_of("Eve"), successor, "join", name="w-0xyz")
        assert_refused(response, "W0XYZ is already on the roster.")
        assert "To differ" in response.text

    @pytest.mark.parametrize("name", ["W0XYZ", "WOXYZ"])
    def test_a_pairing_finds_the_exact_one(self, session, name):
        assert handovers.request_pairing(session, "device", name.lower()).entry.name == name

    def test_both_can_join_the_rematch_but_no_unrelated_game(self, host, session):
        lifecycle.cancel(session, host, "Again.")
        rematch = lifecycle.rematch(session, host)
        for name in ("WOXYZ", "W0XYZ"):
            assert joining.join(rematch, device_of(name), name).seat == entry_of(session, name).seat
        with pytest.raises(names.NameTaken):
            radio(host, ["W0XYZ", "WOXYZ"])


def test_a_new_code_cannot_be_the_twin_of_an_issued_one(client, host):
    session = radio(host, code="NET0")
    with pytest.raises(Refused, match="used before as NET0"):
        creation.issue_code("neto")
    assert session.title in client.get("/g/neto/").text
