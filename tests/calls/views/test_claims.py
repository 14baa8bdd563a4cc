"""Claims, and the review of sunk fleets by hosts and the admin (R10, R15)."""

import pytest
from django.test import Client

from calls.domain.calling import undo_call
from calls.domain.claims import queue_claim, verify_claim
from calls.domain.position import Position, waiting_claims
from fleets.spelling import spell
from sessions_app.domain import lifecycle
from sessions_app.records.closing import closing_fingerprint
from tests.support.games import fresh, phone_of
from tests.support.radio import (
    call_all,
    cells_of,
    crowd,
    disqualify,
    draw,
    entry_of,
    overlapping_radio,
    radio,
    sink,
    sink_together,
)
from tests.support.visits import (
    HTMX,
    act,
    assert_refused,
    hidden_fields,
    look,
    record_of,
    send,
    unchanged,
    visit,
    words_of,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def session(host):
    """Ada is sunk, and has not said so."""
    return sink(radio(host, ["Ada", "Ben Adams", "Ben Bow"]), "Ada")


def seed_of(session, name):
    return str(entry_of(session, name).seed)


def verified(session):
    return [line["name"] for line in record_of(session)["roster"] if line["verified"]]


@pytest.mark.parametrize("given", [["name"], ["seed"], ["name", "seed"]])
def test_a_true_claim_is_recorded_once(host_client, session, given):
    said = {"name": "ADA", "seed": seed_of(session, "Ada")}
    fields = {name: said[name] for name in given}
    assert (
        "is verified: sunk by call 17" in act(host_client, session, "verify", HTMX, **fields).text
    )
    assert verified(session) == ["Ada"]
    with unchanged(session):
        assert "verified already" in act(host_client, session, "verify", HTMX, **fields).text


def test_a_false_claim_is_logged_and_leaves_the_queue(host_client, session):
    send(phone_of("Ben Bow"), session, "claim")
    assert "says sunk" in host_client.get(session.dashboard_url).text
    answer = act(host_client, session, "verify", HTMX, name="bow")
    assert "says sunk" not in answer.text
    assert session.log.last().text.endswith("was checked: still afloat.")
    assert verified(session) == []


def test_a_claim_that_points_to_no_one_player_is_refused(host_client, session):
    for fields, cause in [
        ({"name": "Ada", "seed": seed_of(session, "Ben Adams")}, "do not belong together"),
        ({"name": "Ben"}, "Add the Fleet Seed."),
        ({"name": "Zed"}, "Nobody on the roster"),
        ({"seed": "12"}, "four digits"),
    ]:
        with unchanged(session):
            response = act(host_client, session, "verify", **fields)
        assert_refused(response, cause, typed=next(iter(fields.values())))


@pytest.mark.parametrize(
    "typed", ["{seed}", "ada", "Ada {seed}", "{seed} Ada", "Ada, Fleet Seed {seed}", "Ada {words}"]
)
def test_one_field_takes_a_seed_a_name_or_both(host_client, session, typed):
    seed = seed_of(session, "Ada")
    act(host_client, session, "verify", seed=typed.format(seed=seed, words=spell(seed)))
    assert verified(session) == ["Ada"]


def test_signs_are_no_name_and_one_field_still_checks_both(host_client, session):
    seed = seed_of(session, "Ada")
    with unchanged(session):
        for fields in [
            {"name": "???", "seed": seed},
            {"seed": f"Ben Bow {seed}"},
            {"seed": f"??? {seed}"},
        ]:
            assert_refused(act(host_client, session, "verify", **fields), "do not belong together")
        assert_refused(act(host_client, session, "verify", name="???"), "Nobody on the roster")


def test_a_disqualified_fleet_is_not_offered_and_its_calls_totals_stay(host_client, session):
    send(phone_of("Ada"), session, "claim")
    page = host_client.get(disqualify(session, "Ada").dashboard_url)
    assert "Verify <bdi>" not in page.text
    assert page.context["recent"][0].fleets_sunk == 1
    with unchanged(session):
        assert "No fleet is waiting" in act(host_client, session, "verify-all", HTMX).text


def test_verify_all_gives_each_fleet_that_is_out_one_record(host, host_client):
    session = draw(crowd(host, 30, options={"lives": 1}))
    first, second = session.entries.filter(pk__in=Position(session).unverified)[:2]
    verify_claim(session, host, first.name)
    queue_claim(session, second)
    with unchanged(session):
        look(host_client, session, "verify-all")

    assert "28 fleets are verified" in act(host_client, session, "verify-all", HTMX).text
    with unchanged(session):
        assert act(host_client, session, "verify-all").url == session.dashboard_url

    record = record_of(session)
    assert {(line["name"], line["call"], line["by"]) for line in record["eliminations"]} == {
        (line["name"], line["eliminated_at"], "Net Control")
        for line in record["roster"]
        if line["eliminated_at"]
    }
    assert len(record["eliminations"]) == 29
    assert not waiting_claims(session).exists()


def test_a_playoff_asks_first_and_starts_once(host, host_client):
    session = sink_together(overlapping_radio(host), "Ada", "Ben", "Cy")
    with unchanged(session):
        for action in ("playoff", "close", "rematch"):
            assert "Closing verifies the 3 fleets" in look(host_client, session, action).text
    first, again = (act(host_client, session, "playoff").url for _ in range(2))
    assert first == again == fresh(session).next_session().dashboard_url


@pytest.mark.parametrize("action", ["close", "playoff", "rematch", "restart", "cancel"])
def test_every_way_of_closing_verifies_those_out_in_the_closers_name(host, admin_user, action):
    session = overlapping_radio(host, ["Ada", "Ben", "Cy", "Dee"])
    sink_together(disqualify(session, "Dee"), "Ada", "Ben", "Cy")
    verify_claim(session, host, "Ada")
    send(phone_of("Ben"), session, "claim")
    session.cohosts.add(admin_user)
    closer = Client()
    closer.force_login(admin_user)

    assert act(closer, session, action, reason="Time is up").status_code == 302

    verifiers = {row.entry.name: row.by for row in session.eliminations.all()}
    assert verifiers == {"Ada": host, "Ben": admin_user, "Cy": admin_user}
    assert not waiting_claims(session).exists()
    record = record_of(session)
    assert record["log"][-1]["action"] in ("closed", "successor")
    assert record["closing_fingerprint"] in closer.get(session.dashboard_url).text
    assert len(record["eliminations"]) == 3
    assert closing_fingerprint(record) == record["closing_fingerprint"]


def test_closing_answers_the_claim_of_a_fleet_that_is_afloat(host):
    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    queue_claim(session, entry_of(session, "Ben"))
    lifecycle.close(session, host)
    assert (verified(session), waiting_claims(session).exists()) == (["Ada"], False)


def test_a_rematch_at_a_tie_says_that_it_gives_up_the_playoff(host, host_client):
    session = overlapping_radio(host, ["Ada", "Ben"])
    opened_earlier = hidden_fields(look(host_client, session, "rematch"))
    sink_together(session, "Ada", "Ben")
    for step in (lambda: None, lambda: lifecycle.close(session, host)):
        step()
        page = words_of(look(host_client, session, "rematch"))
        assert "Give up the playoff" in page
        assert "Ada and Ben are tied for first place" in page
        refused = act(host_client, session, "rematch", move=opened_earlier["move"])
        assert_refused(refused, "The game has moved on")
    won = sink(radio(host, ["Ada", "Ben"]), "Ada")
    assert "playoff" not in look(host_client, won, "rematch").text


def test_who_may_review_a_fleet_and_when(client, host, host_client):
    session = sink(radio(host, ["Ada", "Ben"]), "Ada")
    sunk, winner = (f"fleets/{seed_of(session, name)}" for name in ("Ada", "Ben"))

    def statuses():
        return [
            ask(viewer, session, fleet).status_code
            for ask, viewer in [(look, host_client), (visit, client)]
            for fleet in (sunk, winner)
        ]

    assert statuses() == [200, 403, 403, 403]
    assert_refused(send(phone_of("Ben"), session, "publish"), "only after the session is closed")
    lifecycle.close(session, host)
    assert statuses() == [200, 403, 200, 403]
    send(phone_of("Ben"), session, "publish")
    assert statuses() == [200, 403, 200, 200]


class TestTheAdmin:
    def listed(self, admin_client, model, **query):
        return list(admin_client.get(f"/admin/calls/{model}/", query).context["cl"].result_list)

    def test_a_sunk_fleet_waits_on_one_list_until_it_is_verified(self, admin_client, host, session):
        assert [fleet.name for fleet in self.listed(admin_client, "unverifiedfleet")] == ["Ada"]
        elimination = verify_claim(session, host, "Ada").elimination
        assert self.listed(admin_client, "unverifiedfleet") == []
        assert self.listed(admin_client, "elimination", q=seed_of(session, "Ada")) == [elimination]
        assert self.listed(admin_client, "elimination", q="Bow") == []

    def test_an_undo_reverses_a_record_and_hides_the_fleet(self, admin_client, host, session):
        page = (
            f"/admin/calls/elimination/{verify_claim(session, host, 'Ada').elimination.pk}/change/"
        )
        before = admin_client.get(page)
        assert before.text.count("data-ship=") == len(cells_of(session, "Ada"))
        assert "Net Control" in words_of(before)

        last = record_of(session)["calls"][-1]
        undo_call(session, host)
        after = admin_client.get(page)
        assert "Reversed by Net Control" in words_of(after)
        assert "data-ship" not in after.text

        call_all(session, [last])
        assert "Reversed by Net Control" in words_of(admin_client.get(page))


@pytest.mark.parametrize("by_itself", [False, True])
def test_a_board_asks_for_a_claim_only_where_a_host_listens(host, by_itself):
    game = radio(host, options={"lives": 5, "by_itself": by_itself})
    assert ("Say on the air" in phone_of("Ada").get(game.board_url).text) != by_itself
