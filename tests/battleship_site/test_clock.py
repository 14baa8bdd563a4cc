import threading

from django.db import OperationalError

from battleship_site.server import jobs


def test_the_clock_outlasts_an_outage_and_reports_it_once(monkeypatch, caplog):
    stop = threading.Event()
    outages = [OperationalError("down")] * 3

    def tick():
        if outages:
            raise outages.pop()
        stop.set()
        return ["Resolved round 2."]

    monkeypatch.setattr("salvo.services.clock.tick", tick)
    thread = threading.Thread(target=jobs.run, args=[stop, 0])
    thread.start()
    thread.join()
    assert caplog.messages == [
        "The clock failed, and will keep trying.",
        "Resolved round 2.",
        "The clock is running again.",
    ]
