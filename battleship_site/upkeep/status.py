"""The admin's status page: how each part of the site fares, and what to do if it is wrong."""

import shutil
import sqlite3
from datetime import datetime, timedelta
from pathlib import Path

from django import template
from django.conf import settings
from django.contrib import admin, messages
from django.db import connection
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.views.decorators.http import require_http_methods, require_safe

from battleship_site import __version__
from battleship_site.backups import nightly, saving
from battleship_site.config import data_folder
from battleship_site.upkeep import checkpoints, from_outside, health, notes
from battleship_site.upkeep.health import Finding
from outbox.domain.trouble import failing_destinations

register = template.Library()

_BACKUP_OVERDUE, _TICK_OVERDUE = timedelta(hours=26), timedelta(minutes=5)
_DOWNLOAD_OVERDUE = timedelta(days=31)
_SPARE_BYTES = 200 * 10**6
_START_THE_JOBS = (
    "“battleship serve” does this by itself, so restart it. Under any other server, run "
    "“battleship tick” from cron every minute: “battleship install passenger” prints the line."
)


def findings() -> list[Finding]:
    release = Finding("Release", f"{__version__}, build {settings.RELEASE}.")
    return [release, _database(), *_disks(), _backup(), *_copy(), *_clock(), *_destinations()]


@register.simple_tag
def backup_failure() -> Finding | None:
    """Every page of the admin shows it."""
    if not (failure := notes.read(notes.BACKUP_FAILED)):
        return None
    cause = failure.text.rstrip(".") or "the disk is full"
    return Finding(
        "Last backup",
        f"The backup of {_when(failure.at)} failed: {cause}.",
        f"Make sure that {settings.BACKUP_DIR} has room and that the site may write there, or set "
        "BATTLESHIP_BACKUP_DIR to another folder. Then press “Back up now”. The older backups "
        "are untouched, and the site keeps trying by itself.",
    )


@require_http_methods(["GET", "HEAD", "POST"])
def status_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        # A failure needs no message of its own, since every page of the admin then shows it.
        if request.POST.get("action") == "back_up" and nightly.make_now():
            messages.success(request, "The backup was made and checked.")
        if request.POST.get("action") == "hold" and from_outside.can_try_holding():
            held = from_outside.try_holding()
            say = messages.error if held.advice else messages.success
            say(request, f"{held.facts} {held.advice}")
        return redirect("status")
    context = {
        **admin.site.each_context(request),
        "title": "Site status",
        "findings": [*from_outside.findings(), *findings()],
        "can_try_holding": from_outside.can_try_holding(),
        "has_backup": nightly.latest() is not None,
    }
    return render(request, "admin/site/status.html", context)


@require_safe
def download_backup(request: HttpRequest) -> HttpResponseBase:
    if file := nightly.latest():
        notes.write(notes.BACKUP_DOWNLOADED)
        return FileResponse(file.open("rb"), as_attachment=True)
    return redirect("status")


def _database() -> Finding:
    size = filesizeformat(saving.database_bytes())
    facts = f"The site uses {data_folder.describe_database()}, of {size}."
    if connection.vendor == "sqlite":
        facts += f" SQLite is version {sqlite3.sqlite_version}."
        if checkpoints.has_wal_reset_bug():
            facts += (
                " That version has the WAL-reset bug. The site guards against it, provided that "
                "no other program writes to the file while the site runs."
            )
    if trouble := health.trouble():
        advice = "Close any other program that has the database open, and check the free disk."
        return Finding("Database", f"{facts} It cannot be written to: {trouble}.", advice)
    return Finding("Database", facts)


def _disks() -> list[Finding]:
    """One for the data folder's disk, and one for the backups' if that is another."""
    folders = [settings.DATA_DIR, settings.BACKUP_DIR]
    if connection.vendor == "sqlite":
        folders.insert(1, Path(connection.settings_dict["NAME"]).parent)
    by_disk: dict[int, Path] = {}
    for folder in folders:
        try:
            by_disk.setdefault(folder.stat().st_dev, folder)
        except OSError:
            continue  # A backup folder that cannot be made shows as a failed backup.
    wanted = 2 * saving.database_bytes() + _SPARE_BYTES
    advice = (
        f"Free enough to have {filesizeformat(wanted)}. Backups stop when the disk is nearly "
        "full, and games stop when it is full. Old “before-” backups can be deleted."
    )
    return [
        Finding(
            "Free disk", f"{filesizeformat(free)} at {folder}.", advice if free < wanted else ""
        )
        for folder, free in ((each, shutil.disk_usage(each).free) for each in by_disk.values())
    ]


def _backup() -> Finding:
    file = nightly.latest()
    facts = "There is none yet."
    if file:
        facts = f"{_when(notes.time_of(file))}: {file}, of {filesizeformat(file.stat().st_size)}."
    if failure := backup_failure():
        good = f"The last good one is from {facts}" if file else "There is no good one."
        return Finding(failure.subject, f"{failure.facts} {good}", failure.advice)
    if file and timezone.now() - notes.time_of(file) < _BACKUP_OVERDUE:
        return Finding("Last backup", facts)
    advice = "Press “Back up now”."
    if file:  # A new site's first is still to come. If its clock has stopped, `_clock` says so.
        advice += f" One should also be made every night. {_START_THE_JOBS}"
    return Finding("Last backup", facts, advice)


def _copy() -> list[Finding]:
    """Whether a backup would outlive the disk that the database is on."""
    subject = "A copy elsewhere"
    if not (file := nightly.latest()):
        return []
    database = connection.settings_dict["NAME"]
    folder = Path(database).parent if connection.vendor == "sqlite" else settings.DATA_DIR
    if file.stat().st_dev != folder.stat().st_dev:
        return [Finding(subject, "The backups are on another disk than the site's data.")]
    facts = "The backups are on the same disk as the site's data, and would be lost with it."
    if download := notes.read(notes.BACKUP_DOWNLOADED):
        facts += f" The last download was on {_when(download.at)}."
        if timezone.now() - download.at < _DOWNLOAD_OVERDUE:
            return [Finding(subject, facts)]
    advice = (
        "Press “Download the last backup” at least once a month, or set BATTLESHIP_BACKUP_DIR to "
        "a folder on another disk."
    )
    return [Finding(subject, facts, advice)]


def _clock() -> list[Finding]:
    tick = notes.read(notes.LAST_TICK)
    is_stopped = not tick or timezone.now() - tick.at > _TICK_OVERDUE
    advice = f"The clock has stopped: deadlines, series and deliveries wait. {_START_THE_JOBS}"
    facts = f"{_when(tick.at)}." if tick else "There has been none."
    failures = [
        Finding("Background job", note.text, "The server's log has the whole error.")
        for note in notes.read_all(notes.JOB_FAILED)
    ]
    return [Finding("Last tick", facts, advice if is_stopped else ""), *failures]


def _destinations() -> list[Finding]:
    return [
        Finding("Destination", f"{each}, of {each.owner}: {cause}", advice, each.get_absolute_url())
        for each, _headline, cause, advice in failing_destinations()
    ] or [Finding("Destinations", "None is failing.")]


def _when(moment: datetime) -> str:
    ago = "just now" if timezone.now() - moment < timedelta(minutes=1) else None
    return f"{moment:%Y-%m-%d %H:%M} UTC ({ago or timesince(moment, timezone.now()) + ' ago'})"
