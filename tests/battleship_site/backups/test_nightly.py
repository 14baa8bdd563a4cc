import os
import shutil
from datetime import UTC, date, datetime, timedelta

import pytest

from battleship_site.backups import nightly, saving, seal
from battleship_site.upkeep import notes
from benchmarks.rig.games import Game
from tests.support.server import wait_until

FRIDAY = datetime(2031, 3, 7, 3, 1, tzinfo=UTC)


@pytest.fixture
def folder(db, settings, tmp_path, time_machine):
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path, tmp_path / "elsewhere" / "backups"
    time_machine.move_to(FRIDAY)
    return settings.BACKUP_DIR


@pytest.fixture
def old_files(folder):
    folder.mkdir(parents=True)
    for days in range(1, 60):
        (folder / f"nightly-{FRIDAY.date() - timedelta(days)}.backup").touch()
    return names_in(folder)


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def test_a_year_of_nights_always_leaves_seven_daily_and_four_weekly():
    kept = set()
    for days in range(365):
        tonight = date(2030, 6, 5) + timedelta(days)
        kept = nightly.nights_to_keep({*kept, tonight})
        if days > 35:
            weekly, daily = sorted(kept)[:-7], sorted(kept)[-7:]
            assert daily == [tonight - timedelta(back) for back in range(6, -1, -1)]
            assert weekly == [weekly[0] + timedelta(weeks=week) for week in range(4)]
            assert daily[0] - weekly[-1] <= timedelta(7)


def test_a_site_that_is_seldom_on_keeps_as_many():
    nights = [date(2030, 1, 4) + timedelta(weeks=3 * number) for number in range(20)]
    assert nightly.nights_to_keep(nights) == set(nights[-11:])


def test_one_private_checked_backup_is_made_each_night(folder, time_machine):
    for hours in (0, 12, 23.9, 24):
        time_machine.move_to(FRIDAY + timedelta(hours=hours))
        assert nightly.make_if_due()
    assert names_in(folder) == ["nightly-2031-03-07.backup", "nightly-2031-03-08.backup"]
    assert notes.time_of(folder / "nightly-2031-03-07.backup") - FRIDAY < timedelta(hours=1)
    seal.check(nightly.latest())
    assert nightly.latest().stat().st_mode & 0o077 == folder.stat().st_mode & 0o077 == 0


def test_only_old_nightly_backups_are_removed(folder, old_files):
    others = ["before-upgrade-2020-01-01-ab.backup", "nightly-2099-01-01.backup", "notes.txt"]
    for name in [*others, "nightly-2031-99-99.backup"]:
        (folder / name).touch()
    (folder / ".draft-abandoned").mkdir()
    os.utime(folder / ".draft-abandoned", (0, 0))
    assert nightly.make_if_due()
    assert len(names_in(folder)) == 7 + 4 + 4
    assert set(others) < set(names_in(folder))


def test_nothing_is_removed_when_the_new_copy_fails_its_check(folder, old_files, monkeypatch):
    def seal_then_spoil(file, add=seal.add):
        digest = add(file)
        file.write_bytes(file.read_bytes()[:-9000])
        return digest

    monkeypatch.setattr(seal, "add", seal_then_spoil)
    assert not nightly.make_if_due()
    assert names_in(folder) == old_files
    assert "the copy is damaged" in notes.read(notes.BACKUP_FAILED).text


def test_a_backup_never_takes_the_room_that_the_games_need(folder, old_files, monkeypatch):
    usage = shutil.disk_usage(folder)._replace(free=saving.RESERVE_BYTES)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    monkeypatch.setattr(saving, "draft_in", lambda folder: pytest.fail("It began to write."))
    assert not nightly.make_if_due()
    assert names_in(folder) == old_files
    assert "50 MB free" in notes.read(notes.BACKUP_FAILED).text


def test_a_server_waits_after_its_start_and_tries_again_after_a_failure(folder, time_machine):
    def run_after(**time):
        time_machine.shift(timedelta(**time))
        schedule.run_if_due()
        return bool(notes.read(notes.BACKUP_FAILED)), bool(nightly.latest())

    schedule = nightly.Schedule()
    folder.parent.write_text("A file is in the way.")
    assert run_after(seconds=0) == (False, False)
    assert run_after(minutes=1) == (True, False)
    folder.parent.unlink()
    assert run_after(minutes=1) == (True, False)
    assert run_after(minutes=10) == (False, True)


def test_a_backup_on_request_leaves_tonights_as_it_was(folder, time_machine):
    nightly.make_if_due()
    time_machine.shift(timedelta(hours=1))
    assert nightly.make_now()
    assert names_in(folder) == ["nightly-2031-03-07.backup", "on-request.backup"]
    assert nightly.latest().name == "on-request.backup"


@pytest.mark.slow
def test_serve_makes_a_backup_that_the_admin_can_download_and_restore(
    make_server, database_url, tmp_path
):
    env = {"BATTLESHIP_BACKUP_DIR": str(tmp_path / "safe")}
    server = make_server(database_url=database_url, env=env, arguments=["--workers", "2"]).start()
    game = Game.start(server, server.admin(), "radio")
    game.act("call", coordinate="E4")
    server.move_clock(timedelta(days=1))
    wait_until(lambda: "Backed up to" in server.log, "the backup")
    assert "Last backup <span>Fine" in game.host.get("/admin/status/").text

    other = make_server()
    (other.folder / "copy").write_bytes(game.host.get("/admin/status/backup/").body)
    assert other.run("restore", "copy").returncode == 0
    assert Game(other.start().admin(), game.code).record()["calls"] == ["E4"]
    assert server.log.count("Backed up to") == len(list((tmp_path / "safe").iterdir()))
    assert " ERROR " not in server.log


def test_a_clock_that_was_a_week_ahead_costs_no_night_its_backup(folder, time_machine):
    next_friday = FRIDAY + timedelta(weeks=1)
    for moment in (FRIDAY, next_friday, FRIDAY + timedelta(days=1)):
        time_machine.move_to(moment)
        nightly.make_if_due()
    assert nightly.latest().name == "nightly-2031-03-08.backup"
    misdated = (folder / "nightly-2031-03-14.backup").stat().st_ino
    time_machine.move_to(next_friday)
    nightly.make_if_due()
    assert (folder / "nightly-2031-03-14.backup").stat().st_ino != misdated


def test_a_clock_that_starts_in_the_past_removes_no_backup(folder, old_files, time_machine):
    time_machine.move_to(datetime(1980, 1, 1, 12, tzinfo=UTC))
    assert nightly.make_if_due()
    assert set(old_files) < set(names_in(folder))
