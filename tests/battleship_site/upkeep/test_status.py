import re
import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from battleship_site import __version__
from battleship_site.backups import nightly, seal
from battleship_site.upkeep import notes, status
from outbox.domain.destinations import add
from outbox.models import Destination
from outbox.rules.results import Cause
from sessions_app.domain.creation import create_session

PAGE = "/admin/status/"


@pytest.fixture(autouse=True)
def _healthy_site(db, settings, tmp_path):
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path, tmp_path / "backups"
    notes.write(notes.LAST_TICK)
    nightly.make_if_due()
    notes.write(notes.BACKUP_DOWNLOADED)


def advice():
    return {finding.subject: finding.advice for finding in status.findings() if finding.advice}


def test_a_healthy_site_shows_its_facts_and_lacks_only_an_address(admin_client):
    page = admin_client.get(PAGE).text
    for fact in (__version__, "the SQLite database", "Free disk", nightly.latest().name):
        assert fact in page
    assert advice() == {}
    assert re.findall(r"<dt>(.*) <span>Needs attention", page) == ["Public address"]
    assert PAGE in admin_client.get("/admin/").text


def test_the_last_backup_can_be_downloaded(admin_client, tmp_path):
    response = admin_client.get(f"{PAGE}backup/")
    (tmp_path / "copy").write_bytes(b"".join(response.streaming_content))
    seal.check(tmp_path / "copy")
    assert response["Content-Disposition"].startswith('attachment; filename="nightly-')
    assert "no-store" in response["Cache-Control"]


def test_jobs_that_have_stopped_are_noticed(time_machine):
    time_machine.move_to(timedelta(minutes=6))
    assert list(advice()) == ["Last tick"]
    time_machine.shift(timedelta(days=2))
    assert list(advice()) == ["Last backup", "Last tick"]
    assert all("battleship tick" in words for words in advice().values())


def test_a_new_site_is_not_told_to_restart_for_its_first_backup():
    nightly.latest().unlink()
    assert advice() == {"Last backup": "Press “Back up now”."}


def test_backups_on_the_same_disk_want_a_download_every_month(admin_client, time_machine):
    notes.remove(notes.BACKUP_DOWNLOADED)
    assert list(advice()) == ["A copy elsewhere"]
    b"".join(admin_client.get(f"{PAGE}backup/").streaming_content)
    assert advice() == {}
    time_machine.move_to(timedelta(days=32))
    assert "Download the last backup" in advice()["A copy elsewhere"]


def test_a_disk_that_is_filling_is_noticed_before_backups_stop(monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=100 * 10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert nightly.make_now()
    assert list(advice()) == ["Free disk"]


def test_a_failing_job_is_named(admin_client):
    notes.write(f"{notes.JOB_FAILED}clock", "The clock is failing: <b>")
    assert "The clock is failing: &lt;b&gt;" in admin_client.get(PAGE).text


def test_a_failed_backup_shows_on_the_admins_pages_until_it_is_put_right(
    admin_client, client, settings
):
    def pages_that_warn():
        pages = ["/admin/", "/admin/sessions_app/session/", PAGE]
        return sum("See what to do" in admin_client.get(page).text for page in pages)

    shutil.rmtree(settings.BACKUP_DIR)
    settings.BACKUP_DIR.write_text("A file is in the way.")
    assert pages_that_warn() == 0
    admin_client.post(PAGE, {"action": "back_up"})
    assert pages_that_warn() == 3
    assert "BATTLESHIP_BACKUP_DIR" in advice()["Last backup"]
    assert "See what to do" not in client.get("/admin/", follow=True).text

    settings.BACKUP_DIR.unlink()
    assert "made and checked" in admin_client.post(PAGE, {"action": "back_up"}, follow=True).text
    assert pages_that_warn() == 0


def test_a_failure_that_had_no_room_to_give_its_cause_still_shows():
    notes.write(notes.BACKUP_FAILED, "")
    assert "the disk is full" in status.backup_failure().facts


def test_a_destination_that_has_stopped_is_listed_without_its_address(admin_client, admin_user):
    session = create_session(admin_user, mode="radio", title="Friday net")
    access = {"url": "https://discord.example/api/webhooks/1/a-token-that-is-secret-x7Qk"}
    add(session, admin_user, "discord", access, [], "http://club.test")
    Destination.objects.update(stopped_at=timezone.now(), cause=Cause.GONE.value)
    page = admin_client.get(PAGE).text
    assert "has been deleted" in page
    assert "Give the right address" in advice()["Destination"]
    assert "token-that-is-secret" not in page
