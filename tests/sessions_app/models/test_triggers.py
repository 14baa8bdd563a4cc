import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from calls.domain.fleets import publish_fleet
from fleets.coordinates import Coordinate
from salvo.domain import rounds
from salvo.domain.orders import saving
from sessions_app.domain import community, lifecycle, notices
from sessions_app.domain.change import changing
from sessions_app.domain.substitutes import substitute
from sessions_app.models import CommunityRules, Entry, HistoryRow, IssuedCode, Session, triggers
from tests.support.games import delete_session
from tests.support.radio import entry_of, radio
from tests.support.records import eventful_radio
from tests.support.salvo import locked_salvo, play_round, publish_round, sink, undo_round
from tests.support.scratch import rolled_back

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db]

APPS = ("sessions_app", "calls", "salvo")
MODELS = [
    model
    for app in APPS
    for model in apps.get_app_config(app).get_models()
    if not model._meta.proxy
]
# A new model is taken for history, and must be guarded, until it is named here.
MAY_CHANGE = "Aim Community Hold Pairing Removal RetiredSeed Round Seat SeatLink Session".split()  # noqa: SIM905
GUARDED = [model for model in MODELS if model.__name__ not in MAY_CHANGE]


@pytest.fixture
def games(host):
    """A closed game of each kind, which between them have a row in every guarded table."""
    community.publish_rules(host, "Be kind.")
    by_radio = eventful_radio(host)
    notices.post_notice(by_radio, host, "Thank you all.")
    lifecycle.close(by_radio, host)
    publish_fleet(by_radio, entry_of(by_radio, "Ada"))
    salvo = locked_salvo(host, options={"orders_ahead": True})
    saving.leave_orders_ahead(salvo, salvo.entries.last(), {4: [Coordinate(0, 0)]})
    sink(salvo, 5)
    with changing(salvo) as locked:
        substitute(locked, salvo.entries.first(), "Zoe", host)
    undo_round(salvo, "A slip.")
    publish_round(salvo)
    for _ in range(5):
        play_round(salvo)
    rounds.declare_draw(salvo, host)
    lifecycle.close(salvo, host)
    return by_radio, salvo


def is_refused(statement):
    """By a trigger: foreign keys are checked only at a commit, which never comes."""
    try:
        with rolled_back(), connection.cursor() as cursor:
            cursor.execute(statement)
    except IntegrityError:
        return True
    return False


def let_through(model):
    """The ways of rewriting a table that the database does not refuse."""
    assert model.objects.exists(), f"The fixture needs a {model.__name__}."
    table, key = model._meta.db_table, model._meta.pk.column
    statements = [
        f"UPDATE {table} SET {key} = {key}",
        f"DELETE FROM {table}",
        f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}"
        if connection.vendor == "sqlite"
        else f"SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE {table} CASCADE",
    ]
    return [statement for statement in statements if not is_refused(statement)]


def unguarded():
    return [statement for model in GUARDED for statement in let_through(model)]


def test_no_history_table_or_locked_roster_can_be_rewritten(games):
    assert {Entry, IssuedCode, CommunityRules} < set(GUARDED)
    assert {model for model in MODELS if issubclass(model, HistoryRow)} < set(GUARDED)
    assert unguarded() == []


@pytest.mark.django_db(transaction=True)
def test_it_is_the_triggers_that_refuse(games):
    triggers.remove(connection)
    assert len(unguarded()) == 3 * len(GUARDED)


def test_a_roster_is_open_until_the_lock_and_shut_after_it(host):
    lobby, locked = radio(host, ["Zed"], locked=False), radio(host)
    table = Entry._meta.db_table
    assert not is_refused(f"UPDATE {table} SET name = 'Z' WHERE session_id = {lobby.pk}")
    assert not is_refused(f"DELETE FROM {table} WHERE session_id = {lobby.pk}")
    for source, target in [(lobby, locked), (locked, lobby)]:
        move = f"UPDATE {table} SET session_id = {target.pk}, seed = NULL"
        assert is_refused(f"{move} WHERE session_id = {source.pk}")
    latecomer = lobby.entries.get()
    latecomer.pk, latecomer.session, latecomer.seed = None, locked, None
    with pytest.raises(IntegrityError, match="A locked roster"), transaction.atomic():
        latecomer.save()


def test_a_key_a_lock_and_a_close_are_final(host):
    running, closed = radio(host), radio(host)
    lifecycle.cancel(closed, host, "Rain.")
    table = Session._meta.db_table
    key = f"(SELECT game_key FROM {table} WHERE id = {closed.pk})"
    for session, change in [
        (running, f"game_key = {key}"),
        (running, "code = 'OTHER'"),
        (running, "locked_at = NULL"),
        (running, "fingerprint = ''"),
        (running, "marked_for_deletion = TRUE"),
        (closed, "closed_at = NULL"),
        (closed, "ending = 'finished'"),
    ]:
        assert is_refused(f"UPDATE {table} SET {change} WHERE id = {session.pk}"), change
    assert is_refused(f"DELETE FROM {table} WHERE id = {closed.pk}")
    assert not is_refused(f"UPDATE {table} SET marked_for_deletion = TRUE WHERE id = {closed.pk}")
    Session.objects.filter(pk=closed.pk).update(marked_for_deletion=True)
    assert is_refused(f"UPDATE {table} SET marked_for_deletion = FALSE")


def test_a_whole_closed_session_can_be_deleted(games):
    by_radio, salvo = games
    delete_session(by_radio)
    assert is_refused(f"DELETE FROM {Entry._meta.db_table}")
    delete_session(salvo)
    connection.check_constraints()
    assert {model for model in MODELS if model.objects.exists()} == {CommunityRules, IssuedCode}


MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = {dependencies}
    operations = [{operations}]
"""


@pytest.fixture
def add_migration(tmp_path, monkeypatch, settings):
    """Gives an app a migration beyond its latest, and unapplies it after the test."""
    graph = MigrationLoader(None).graph
    extended = []

    def add(app, name, operations):
        (folder := tmp_path / f"{name}_{app}").mkdir()
        (folder / "__init__.py").write_text(
            f"from {app} import migrations\n__path__ = [*__path__, *migrations.__path__]"
        )
        text = MIGRATION.format(dependencies=graph.leaf_nodes(), operations=", ".join(operations))
        (folder / f"9999_{name}.py").write_text(text)
        monkeypatch.syspath_prepend(tmp_path)
        settings.MIGRATION_MODULES = {**settings.MIGRATION_MODULES, app: folder.name}
        extended.append(app)

    yield add
    for app in extended:
        call_command("migrate", *graph.leaf_nodes(app)[0], verbosity=0)


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_they_outlast_migrations_that_remake_and_fill_the_tables(games, add_migration):
    # SQLite cannot add a constraint to a table, so Django copies it to a new one.
    remake = (
        "migrations.AddConstraint({0!r}, "
        "models.CheckConstraint(condition=models.Q(pk__isnull=False), name={1!r}))"
    )
    fill = "migrations.RunSQL('UPDATE calls_call SET number = number', '')"
    for app in APPS:
        metas = [model._meta for model in [*GUARDED, Session] if model._meta.app_label == app]
        operations = [remake.format(meta.model_name, f"later_{meta.db_table}") for meta in metas]
        add_migration(app, "remake", [*operations, fill])
    call_command("migrate", verbosity=0)
    with connection.cursor() as cursor:
        assert "later_calls_call" in connection.introspection.get_constraints(cursor, "calls_call")
    assert unguarded() == []


@pytest.mark.django_db(transaction=True)
def test_they_go_back_on_when_a_migration_fails(host, add_migration):
    radio(host)
    add_migration("calls", "fail", ["migrations.RunPython(lambda *_: 1 / 0)"])
    with pytest.raises(ZeroDivisionError):
        call_command("migrate", verbosity=0)
    assert let_through(Entry) == []
