import pytest

from calls.domain import fleets
from sessions_app.domain import lifecycle
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.records.closing import closing_fingerprint
from tests.support.games import fresh
from tests.support.radio import entry_of, radio
from tests.support.records import closed_radio, damaged, eventful_radio, record_of
from tests.support.salvo import closed_salvo

pytestmark = pytest.mark.django_db


def test_only_a_locked_and_closed_session_has_one(host):
    assert record_of(eventful_radio(host))["closing_fingerprint"] is None
    never_locked = radio(host, locked=False)
    lifecycle.cancel(never_locked, host, "Storm.")
    assert closing_fingerprint_of(fresh(never_locked)) is None


def test_nothing_that_may_happen_after_the_close_changes_it(host):
    session = closed_radio(host)
    noted = closing_fingerprint_of(session)
    fleets.publish_fleet(session, entry_of(session, "Ada"))
    lifecycle.rematch(session, host)
    host.display_name = "Another name"
    host.save()
    assert record_of(session)["closing_fingerprint"] == noted


@pytest.mark.parametrize(
    ("make", "paths"),
    [
        (closed_radio, [("calls", 0), ("moves", 0, "eliminated"), ("status_changes", 0, "name")]),
        (closed_salvo, [("orders", 0, "shots"), ("rounds", 0, "waves"), ("game_key",)]),
    ],
)
def test_it_covers_what_decides_the_result(host, make, paths):
    record = record_of(make(host))
    for path in [*paths, ("outcome", "winner"), ("roster", 0, "status"), ("ending",)]:
        assert closing_fingerprint(damaged(record, path, "x")) != record["closing_fingerprint"], (
            path
        )


def test_its_recipe_never_changes():
    record = {"code": "NET42", "title": "Left out", "roster": [{"name": "Bjørn", "fleet_key": "k"}]}
    # printf 'radio-battleship-closing-1\n{"code":"NET42","roster":[{"name":"Bjørn"}]}' | sha256sum
    digest = "4088f449b62a25b57405de1fe8a6b7d330b100be759ab7cf8d34537335f41179"
    assert closing_fingerprint(record) == digest


@pytest.mark.parametrize("make", [closed_radio, closed_salvo])
def test_a_field_is_covered_unless_it_is_known_to_decide_nothing(host, make):
    record = {"substitutions": [], "orders_ahead": [], "house_rules": [], **record_of(make(host))}
    noted = closing_fingerprint(record)
    left_out = {key for key in record if closing_fingerprint({**record, key: "x"}) == noted}
    described = {"format", "version", "title", "organizer", "announcements", "log", "locked_at"}
    derived = {"stage", "history_check", "key_commitment", "current_round", "closing_fingerprint"}
    assert left_out <= {*described, *derived, "closed_at", "predecessor", "successor"}
