import re
import sqlite3
import threading
from contextlib import closing

import pytest

from battleship_site.backups import seal
from benchmarks.rig.games import Game
from benchmarks.rig.sql import query
from tests.battleship_site.guards import assert_history_is_guarded
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER, Server, wait_until


def succeeds(site, *command):
    done = site.run(*command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(site, *command):
    done = site.run(*command)
    assert done.returncode == 1
    (sentence,) = done.stderr.splitlines()
    return sentence


def before_the_restore(record):
    *log, stop, last = record["log"]
    assert (record["stage"], stop["action"], last["action"]) == ("paused", "paused", "restored")
    return {**record, "log": log, "stage": "playing"}


def epoch(game):
    return re.search(r"epoch\W+(?:quot\W+)*(\w+\.\w+)", game.feed().text)[1]


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """The bytes of a backup that holds one game."""
    with Server(tmp_path_factory.mktemp("backed-up")) as server:
        Game.start(server, server.admin(), "radio").act("call", coordinate="E4")
        succeeds(server, "backup", "copy")
    return (server.folder / "copy").read_bytes()


@pytest.mark.slow
def test_a_backup_made_in_mid_game_is_one_moment_of_it(make_server, database_url):
    server = make_server(database_url=database_url).start()
    game = Game.start(server, server.admin(), "radio")
    stop = threading.Event()

    def keep_playing():
        while not stop.is_set():
            game.act("call", coordinate="A1")
            game.act("undo")

    playing = threading.Thread(target=keep_playing)
    playing.start()
    try:
        before = len(wait_until(lambda: game.record()["moves"], "a first call"))
        said = succeeds(server, "backup", "copy")
        assert playing.is_alive()
    finally:
        stop.set()
        playing.join()

    assert f"the {'PostgreSQL' if database_url else 'SQLite'} database" in said
    assert (server.folder / "copy").stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(server.folder / "copy")) as copy:
        moves, logged = copy.execute(
            "SELECT (SELECT count(*) FROM calls_call) + (SELECT count(*) FROM calls_reversal), "
            "(SELECT count(*) FROM sessions_app_logentry WHERE action IN ('called', 'undone'))"
        ).fetchone()
    assert before < moves == logged


@pytest.mark.parametrize(
    "database_url", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)], indirect=True
)
@pytest.mark.slow
def test_a_restore_turns_back_the_games_in_public_and_keeps_the_seats(make_server, database_url):
    server = make_server(database_url=database_url).start()
    game = Game.start(server, server.admin(), "radio")
    lobby, closed = (Game.announce(server, game.host, "salvo", names=()) for _ in range(2))
    closed.act("cancel", reason="Storm.")
    closed_record = closed.record()
    game.act("call", coordinate="A1")
    succeeds(server, "backup", "copy")
    record, fleets, old_epoch = game.record(), game.fleets(), epoch(game)
    game.act("call", coordinate="B2")

    assert "is running: stop it" in refused(server, "restore", "--force", "copy")
    server.kill()  # Leaves SQLite's journal behind, which must not be replayed over the backup.
    assert "--force" in refused(server, "restore", "copy")
    said = succeeds(server, "restore", "--force", "copy")
    server.start()
    assert (before_the_restore(game.record()), game.fleets()) == (record, fleets)
    assert "restored from a backup" in server.client().get(f"/g/{lobby.code}/log/").text
    assert closed.record() == closed_record
    assert game.host.get("/organize/").path.startswith("/accounts/login/")
    game.host.sign_in(ADMIN_USER, ADMIN_PASSWORD)
    assert epoch(game) != old_epoch
    game.act("resume")
    game.act("call", coordinate="C3")
    assert_history_is_guarded(server)

    server.stop()
    succeeds(server, "restore", "--force", re.search(r"kept in (\S+)\.", said)[1])
    server.start()
    assert game.record()["calls"] == ["A1", "B2"]


@pytest.mark.slow
def test_a_site_moves_to_postgresql_and_back_but_never_by_a_forgotten_url(server, postgres):
    games = [Game.start(server, server.admin(), mode) for mode in ("radio", "salvo")]

    def play_and_back_up(cell):
        games[0].act("call", coordinate=cell)
        games[1].play("Ada", "orders", shots=cell)
        games[1].act("resolve")
        seen = [(game.record(), game.fleets()) for game in games]
        server.stop()
        succeeds(server, "backup", "move")
        return seen

    def assert_starts_with(seen):
        server.start()
        assert [(game.record(), game.fleets()) for game in games] == seen
        assert_history_is_guarded(server)
        Game.start(server, server.admin(), "radio")

    seen = play_and_back_up("A1")
    server.env["DATABASE_URL"] = url = postgres.new_database()
    assert "into the PostgreSQL database" in succeeds(server, "restore", "--moved", "move")
    assert_starts_with(seen)
    assert f"It uses the PostgreSQL database {url.rpartition('/')[2]} on 127.0.0.1" in server.log

    seen = play_and_back_up("A2")
    server.env["DATABASE_URL"] = None
    for command in (["serve", "--port", server.port], ["tick"], ["backup", "copy"]):
        assert "moved to the PostgreSQL database" in refused(server, *command)
    under_wsgi = server.run("manage", "shell", "-c", "import battleship_site.wsgi")
    assert under_wsgi.returncode == 1
    assert "set DATABASE_URL" in under_wsgi.stderr
    succeeds(server, "restore", "--force", "--moved", "move")
    assert_starts_with(seen)


@pytest.mark.parametrize(
    "spoil",
    [
        *(
            pytest.param(spoil, marks=pytest.mark.slow)
            for spoil in (
                lambda good: b"",
                lambda good: b"Minutes of the annual meeting. " * 200,
                lambda good: good[: len(good) // 2],
                lambda good: good[:4096] + bytes(8192) + good[12288:],
            )
        ),
        lambda good: good.replace(b"Friday radio", b"Fridge radio"),
    ],
    ids=["empty", "not a database", "cut short", "pages wiped", "a value changed"],
)
def test_a_damaged_backup_is_refused_and_nothing_changes(make_server, backup, spoil):
    site = make_server()
    site.data_dir.mkdir()
    database = site.data_dir / "battleship.sqlite3"
    database.write_bytes(backup)
    (site.folder / "copy").write_bytes(spoil(backup))
    assert refused(site, "restore", "--force", "copy").startswith("Nothing was restored: copy ")
    assert list(site.data_dir.iterdir()) == [database]
    assert database.read_bytes() == backup


@pytest.mark.slow
def test_another_applications_database_is_left_alone(make_server, postgres, backup):
    site = make_server(database_url=postgres.new_database())
    query(site, "CREATE TABLE django_session AS SELECT 1 AS theirs")
    (site.folder / "copy").write_bytes(backup)
    assert "another application's tables" in refused(site, "restore", "--force", "copy")
    assert query(site, "SELECT theirs FROM django_session") == [(1,)]


@pytest.mark.slow
def test_nothing_is_restored_while_another_instance_runs(make_server, postgres, backup, tmp_path):
    for url in (f"sqlite:///{tmp_path}/shared.sqlite3", postgres.new_database(migrated=True)):
        running, other = make_server(database_url=url).start(), make_server(database_url=url)
        (other.folder / "copy").write_bytes(backup)
        assert "stop every instance" in refused(other, "restore", "--force", "copy")
        running.stop()
        succeeds(other, "restore", "--force", "copy")


@pytest.mark.slow
def test_a_later_releases_postgresql_tables_are_kept(make_server, postgres, backup):
    site = make_server(database_url=postgres.new_database(migrated=True))
    code = Game.start(site.start(), site.admin(), "radio").code
    site.stop()
    query(site, "INSERT INTO django_migrations VALUES (999, 'cups', '0001_initial', now())")
    query(site, "CREATE TABLE cups_cup AS SELECT 'Gold' AS name")
    (site.folder / "copy").write_bytes(backup)
    schema = re.search(r"schema (\w+)", succeeds(site, "restore", "--force", "copy"))[1]
    assert query(site, f"SELECT name FROM {schema}.cups_cup") == [("Gold",)]
    assert query(site, "SELECT to_regclass('cups_cup')") == [(None,)]
    assert_history_is_guarded(site)

    # The later release gets them back in the way that the docs give.
    query(site, f"DELETE FROM {schema}.django_migrations WHERE app = 'cups'")
    site.env["PGOPTIONS"] = f"-c search_path={schema}"
    succeeds(site, "backup", "later")
    del site.env["PGOPTIONS"]
    succeeds(site, "restore", "--force", "--moved", "later")
    assert query(site, "SELECT code FROM sessions_app_session") == [(code,)]


def test_a_backup_from_a_later_release_is_refused(make_server, backup):
    site = make_server()
    file = site.folder / "copy"
    file.write_bytes(backup)
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (999, 'calls', '9999_x', '2099')")
    seal.add(file)
    assert "from a later release" in refused(site, "restore", "copy")


@pytest.mark.slow
def test_a_damaged_database_can_be_restored_over_and_is_kept(make_server, backup):
    site = make_server()
    site.data_dir.mkdir()
    (site.data_dir / "battleship.sqlite3").write_bytes(b"wreckage" * 999)
    (site.folder / "copy").write_bytes(backup)
    assert "--force" in refused(site, "restore", "copy")
    succeeds(site, "restore", "--force", "copy")
    (kept,) = site.data_dir.glob("backups/damaged-*/battleship.sqlite3")
    assert kept.read_bytes() == b"wreckage" * 999
    assert "Friday radio" in site.start().admin().get("/organize/").text


@pytest.mark.slow
def test_a_backup_replaces_only_a_backup(shared_server, tmp_path):
    for _ in range(2):
        succeeds(shared_server, "backup", tmp_path / "copy")
    assert [file.name for file in tmp_path.iterdir()] == ["copy"]
    live = shared_server.data_dir / "battleship.sqlite3"
    assert "is not a backup" in refused(shared_server, "backup", live)
    assert "is not a backup" in refused(shared_server, "backup", tmp_path)
    assert "cannot be written" in refused(shared_server, "backup", tmp_path / "absent" / "copy")
    assert "There is no file" in refused(shared_server, "restore", tmp_path / "absent")


@pytest.mark.slow
def test_serve_backs_up_the_old_tables_before_it_migrates(make_server, database_url, tmp_path):
    server = make_server(database_url=database_url, env={"BATTLESHIP_BACKUP_DIR": str(tmp_path)})
    game = Game.start(server.start(), server.admin(), "radio")
    game.act("call", coordinate="E4")
    record = game.record()
    server.restart().stop()
    assert not list(tmp_path.glob("before-*"))

    succeeds(server, "manage", "migrate", "sessions", "zero")  # As an earlier release left it.
    assert "earlier release" in refused(server, "tick")
    server.start()
    (kept,) = tmp_path.glob("before-*")
    assert str(kept) in server.log
    with closing(sqlite3.connect(kept)) as copy:
        assert not copy.execute("SELECT * FROM django_migrations WHERE app = 'sessions'").fetchall()
    assert_history_is_guarded(server)

    server.stop()
    succeeds(server, "restore", "--force", kept)
    server.start()
    assert before_the_restore(game.record()) == record
