"""What becomes of rows that release 1.0.0 stored."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from sessions_app.domain.links import players_with_new_links
from sessions_app.models import Hold, SeatLink, Session, triggers

pytestmark = [pytest.mark.slow, pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def add():
    """Takes the tables back to release 1.0.0, and gives a function that adds a row to one."""
    call_command("migrate", "sessions_app", "0001", verbosity=0)
    triggers.remove(connection)
    apps = MigrationLoader(connection).project_state(("sessions_app", "0001_initial")).apps
    yield lambda model, **fields: apps.get_model("sessions_app", model).objects.create(**fields)
    call_command("migrate", verbosity=0)


def test_the_rows_are_brought_up_to_date(host, add, django_user_model):
    """One upgrade serves both cases, as the way back and forth takes seconds."""
    gone = django_user_model.objects.create_user("gone", is_active=False)
    store_twins_playoffs_banners_and_outcomes(add, host)
    old, kept = store_links(add, host, gone)

    call_command("migrate", verbosity=0)

    assert_twins_playoffs_banners_and_outcomes_are_up_to_date()
    assert_links_that_a_removed_or_deactivated_host_saw_are_replaced(old, kept)


def store_twins_playoffs_banners_and_outcomes(add, host):
    def session(code, **fields):
        return add("Session", code=code, mode="radio", organizer_id=host.pk, **fields)

    game = session("GAME")
    playoff = session("PLAY", origin="playoff", predecessor=game)
    session("NEXT", origin="restart", predecessor=playoff)
    versions = {"game_rules_version": 1, "community_rules_version": 0, "announcement_version": 1}
    winner, _ = (
        add("Entry", session=game, seat=add("Seat"), name=n, folded_name=n.lower(), **versions)
        for n in ("W0XYZ", "WOXYZ")
    )
    add("Notice", session=game, text="The announcement of game GAME has changed: the prize.")
    for who, cause in [
        (winner, "disqualification"),
        (None, "disqualification"),
        (winner, "reinstatement"),
    ]:
        kind = "winner" if who else "no_winner"
        add("Outcome", session=game, kind=kind, winner=who, cause=cause, position=0)
    type(game).objects.update(locked_at=timezone.now())


def assert_twins_playoffs_banners_and_outcomes_are_up_to_date():
    game = Session.objects.get(code="GAME")
    assert list(game.entries.values_list("name", "folded_name", "twin")) == [
        ("W0XYZ", "woxyz", 0),
        ("WOXYZ", "woxyz", 1),
    ]
    assert {each.code for each in Session.objects.filter(is_playoff=True)} == {"PLAY", "NEXT"}
    assert game.current_notice() is None
    assert str(game.outcome()).endswith("A disqualification brought this about.")


def store_links(add, host, gone):
    """Returns every token, and the links that no host who has left has seen."""
    versions = {"game_rules_version": 1, "community_rules_version": 0, "announcement_version": 1}

    def link_in(game, name):
        seat = add("Seat")
        add("Entry", session=game, seat=seat, name=name, folded_name=name, **versions)
        return add("SeatLink", seat=seat)

    def session(code, *lines, organizer=host):
        game = add("Session", code=code, mode="salvo", organizer_id=organizer.pk)
        link = link_in(game, code)
        for line in lines:
            add("LogEntry", session=game, action="cohosts", text=line)
        return game, link

    came, left = "Cora became a co-host.", "Cora is no longer a co-host."
    game, seen = session("LEFT", came, left)
    add("Hold", seat=seen.seat, device="phone", link=seen)
    kept = [link_in(game, "latecomer"), session("STAY", came)[1], session("BACK", left, came)[1]]
    session("GONE", organizer=gone)
    return set(type(seen).objects.values_list("token", flat=True)), kept


def assert_links_that_a_removed_or_deactivated_host_saw_are_replaced(old, kept):
    working = set(SeatLink.objects.filter(ended_at=None).values_list("token", flat=True))
    assert (len(working), working & old) == (5, {link.token for link in kept})
    assert Hold.objects.get(ended_at=None).link.token in working - old
    assert players_with_new_links(Session.objects.get(code="GONE")) == ["GONE"]
