"""Do the timed work once. For a site under another server, run it from cron every minute.

It does the due work (deadlines, openings, starts, calls and closes), sends deliveries and makes the
nightly backup. `battleship serve` does all of this by itself.
"""

import argparse
import logging

from django.conf import settings

from battleship_site.cli import startup


def run(arguments: argparse.Namespace) -> int:
    startup.load_site()
    from battleship_site.backups import locks

    if not settings.DATA_DIR.exists():
        startup.require_database()  # A run in the wrong place must make no folder there.
    startup.prepare_data_folder()
    # cron goes on while the site is stopped for a restore.
    with locks.serving():
        startup.require_current_database()
        return _tick()


def _tick() -> int:
    from battleship_site.backups import nightly
    from battleship_site.server import jobs
    from battleship_site.upkeep import checkpoints, notes

    # cron mails whatever is printed, and a backup that went well is no news.
    logging.getLogger("battleship.backup").setLevel(logging.ERROR)
    work = jobs.once()
    for job in work:
        for sentence in job.run():
            print(sentence)
    notes.write(notes.LAST_TICK)
    checkpoints.checkpoint_if_due()
    is_backed_up = nightly.make_if_due()
    return 0 if is_backed_up and not any(job.is_failing for job in work) else 1
