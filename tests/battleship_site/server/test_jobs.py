import threading

import pytest
from django.db import OperationalError

from battleship_site.server import jobs
from battleship_site.upkeep import notes


@pytest.fixture(autouse=True)
def _own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def test_a_job_outlasts_an_outage_reports_it_once_and_stops_no_other(caplog):
    stop, noted = threading.Event(), []
    outages = [OperationalError("down")] * 3

    def tick():
        if outages:
            raise outages.pop()
        stop.set()
        return ["Resolved round 2."]

    def look():
        noted.append([note.text for note in notes.read_all(notes.JOB_FAILED)])

    work = [jobs.Job("The clock", tick), jobs.Job("Another", look)]
    thread = threading.Thread(target=jobs.repeat, args=[work, stop, 0])
    thread.start()
    thread.join()
    assert caplog.messages == [
        "The clock failed, and will keep trying.",
        "The clock is running again.",
        "Resolved round 2.",
    ]
    assert noted == [["The clock is failing: down"]] * 3 + [[]]
