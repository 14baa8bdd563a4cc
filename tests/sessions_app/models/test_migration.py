"""What becomes of rows that release 1.0.0 stored."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from sessions_app.models import Session, triggers

pytestmark = [pytest.mark.slow, pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def add():
    """Takes the tables back to release 1.0.0, and gives a function that adds a row to one."""
    call_command("migrate", "sessions_app", "0001", verbosity=0)
    triggers.remove(connection)
    apps = MigrationLoader(connection).project_state(("sessions_app", "0001_initial")).apps
    yield lambda model, **fields: apps.get_model("sessions_app", model).objects.create(**fields)
    call_command("migrate", verbosity=0)


def test_twins_playoffs_banners_and_outcomes_are_brought_up_to_date(host, add):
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

    call_command("migrate", verbosity=0)

    game = Session.objects.get(code="GAME")
    assert list(game.entries.values_list("name", "folded_name", "twin")) == [
        ("W0XYZ", "woxyz", 0),
        ("WOXYZ", "woxyz", 1),
    ]
    assert {each.code for each in Session.objects.filter(is_playoff=True)} == {"PLAY", "NEXT"}
    assert game.current_notice() is None
    assert str(game.outcome()).endswith("A disqualification brought this about.")
