"""A night on shared hosting: `battleship install passenger`, under Debian's real Passenger.

Phones follow a short game that runs by itself, and no host has a page open. Midway, all the site's
processes are killed, and later the installer is run again, as for an upgrade. Run it as an
ordinary user, with Python 3.11, after `apt install passenger`.
"""

import argparse
import html
import http.client
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.crowd.sites import ms, percentile
from benchmarks.rig.client import Client, Response
from benchmarks.rig.games import Game
from benchmarks.rig.listener import Listener
from benchmarks.rig.push import PushService
from benchmarks.rig.server import Server, wait_until

_PROCESSES = 3
# Passenger looks for restart.txt only every ten seconds, and then has processes to start.
_SECONDS_TO_SETTLE = 20
_CALLS_AT = """
import json
from calls.models import Call
print(json.dumps([call.created_at.timestamp() for call in Call.objects.order_by("number")]))
"""


class SharedHosting(Server):
    def __init__(self, home: Path) -> None:
        self.app = home / "battleship"
        self.entry = self.app / "passenger_wsgi.py"
        super().__init__(home)
        self.env |= dict.fromkeys(["BATTLESHIP_DATA_DIR", "BATTLESHIP_PUBLIC_URL"])
        self.env |= {"HOME": str(home), "BATTLESHIP_PRIVATE_DESTINATIONS": "1"}
        del self.env["BATTLESHIP_STATIC_DIR"]
        self.cron_line = ""

    def install(self) -> None:
        done = self.run("install", "passenger", "--url", self.url, self.app)
        assert done.returncode == 0, done.stderr
        self.cron_line = re.findall(r"(?m)^\* \* \* \* \* (.*)", done.stdout)[0]

    def serve(self) -> None:
        self.launch(
            [
                *("passenger", "start", str(self.app), "--engine=builtin", "--app-type=wsgi"),
                *(f"--startup-file={self.entry}", "--python=/usr/bin/python3"),
                *("--address=127.0.0.1", f"--port={self.port}", f"--max-pool-size={_PROCESSES}"),
                *("--environment=production", f"--log-file={self.folder / 'passenger.log'}"),
                *("--disable-security-update-check", "--disable-anonymous-telemetry"),
            ]
        )

    def tick(self) -> None:
        subprocess.run(self.cron_line, shell=True, check=True, **self._surroundings())

    def kill_processes(self) -> int:
        """SIGKILL those that Passenger runs in this site's folder, and say how many they were."""
        killed = 0
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_ours = (process / "cwd").readlink() == self.app
                if is_ours and b"wsgi-loader" in (process / "cmdline").read_bytes():
                    os.kill(int(process.name), signal.SIGKILL)
                    killed += 1
        return killed


class Phone:
    """It asks what static/js/live.js and countdown.js ask of a server that holds no polls."""

    def __init__(self, client: Client, code: str, stop: threading.Event) -> None:
        self._client, self._path, self._stop = client, f"/g/{code}/", stop
        self.heard: list[float] = []  # When it had each call.
        self.due: dict[int, float] = {}  # When its countdown to each call ran out.
        self.answers: Counter[str] = Counter()
        self.is_over = False

    def follow(self) -> None:
        revision, poll_at, ask_at = "", time.time() + 2 * random.random(), float("inf")
        while not (self.is_over or self._stop.wait(min(poll_at, ask_at) - time.time())):
            if ask_at <= time.time():
                late = time.time() - self.due[max(self.due)]
                ask_at = time.time() + max(late, 1)
                self._ask("POST", f"due/?revision={revision}")
            answer = self._ask("GET", f"live/?after={revision}")
            poll_at = time.time() + (int(answer.headers["X-Poll-Wait"]) / 1000 if answer else 1)
            if answer and answer.status == http.HTTPStatus.OK:
                revision, ask_at = answer.headers["X-Revision"], self._read(answer)

    def _read(self, feed: Response) -> float:
        """Note the calls, and return when the page will see that its countdown has run out."""
        state = json.loads(html.unescape(re.findall(r'data-state="([^"]*)"', feed.text)[0]))
        self.heard += [time.time()] * (len(state["game"]["calls"]) - len(self.heard))
        self.is_over = bool(state["outcome"])
        if not (moments := re.findall(r'data-countdown="([^"]+)"', feed.text)):
            return float("inf")
        self.due[len(self.heard)] = datetime.fromisoformat(moments[0]).timestamp()
        return self.due[len(self.heard)] + random.random() / 5

    def _ask(self, method: str, tail: str) -> Response | None:
        try:
            answer = self._client.request(method, self._path + tail)
        except (OSError, http.client.HTTPException) as error:
            self.answers[type(error).__name__] += 1
            return None
        self.answers[str(answer.status)] += 1
        return answer if answer.status < http.HTTPStatus.MULTIPLE_CHOICES else None


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.passenger", description=__doc__)
    parser.add_argument("--phones", type=int, default=80, metavar="N")
    parser.add_argument("--seconds", type=int, default=4, metavar="N", help="between two calls")
    arguments = parser.parse_args()
    if os.geteuid() == 0:
        parser.error("shared hosting gives nobody root: run this as an ordinary user")
    with tempfile.TemporaryDirectory() as home, Listener() as webhook, PushService() as push:
        site = SharedHosting(Path(home).resolve())
        site.install()
        try:
            site.serve()
            _radio_night(site, webhook, arguments.phones, arguments.seconds)
            _the_rest(site, webhook, push)
        except BaseException:
            print(site.log[-4000:], file=sys.stderr)
            raise
        finally:
            site.stop()


def _radio_night(site: SharedHosting, webhook: Listener, count: int, seconds: int) -> None:
    names = [f"Guest {number}" for number in range(count)]
    # The form takes whole minutes, so everybody has 30 seconds or more in which to join.
    start = f"{datetime.now(UTC) + timedelta(seconds=90):%Y-%m-%dT%H:%M}"
    by_itself = {"by_itself": "on", "seconds": seconds, "starts_at": start, "time_zone": "UTC"}
    game = Game.announce(site, site.admin(), "radio", names, lives=5, **by_itself)
    stop = threading.Event()
    game.act("destinations", kind="webhook", url=webhook.url)
    phones = [Phone(client, game.code, stop) for client in game.players.values()]

    def wait_for_call(number: int) -> None:
        def is_made() -> bool:
            return phones[0].is_over or len(phones[0].heard) >= number

        wait_until(is_made, f"call {number}", seconds=210 + number * seconds)

    def cron() -> None:
        while not stop.wait(60):
            site.tick()

    with ThreadPoolExecutor(count + 1) as threads:
        try:
            running = [threads.submit(work) for work in (cron, *(each.follow for each in phones))]
            started = time.time()
            wait_for_call(8)
            time.sleep(max(0, phones[0].due[max(phones[0].due)] + 0.05 - time.time()))
            killed_at, killed = time.time(), site.kill_processes()
            wait_for_call(16)
            site.install()
            restarted_at = time.time()
            wait_until(lambda: all(each.is_over for each in phones), "the end", 100 * seconds)
            lasted, load = time.time() - started, os.getloadavg()[0]
        finally:
            stop.set()
    for work in running:
        work.result()

    site.program = [sys.executable, str(site.entry)]
    made = json.loads(site.python(_CALLS_AT))
    assert killed, "No process was killed."
    assert {len(phone.heard) for phone in phones} == {len(made)}, "A phone missed a call."
    assert not any(move["by"] for move in game.record()["moves"]), "A host made a call."
    game.act("close")
    (site.folder / "record.json").write_text(json.dumps(game.record()))
    assert site.run("verify", "record.json").returncode == 0

    answers = sum((phone.answers for phone in phones), Counter[str]())
    print(f"{count} phones heard all {len(made)} calls, and the record verifies.")
    print(f"{killed} processes were killed. The load was {load:.1f} on {os.cpu_count()} cores.")
    print(f"{answers.total() / lasted:.0f} requests a second, answered {dict(answers)}.")
    delays = [each.heard[n] - at for each in phones for n, at in enumerate(made)]
    print(f"From call to phone: {_spread(delays)}")
    lateness: dict[str, list[float]] = {
        "usually": [],
        "after the kill": [],
        "after the upgrade": [],
    }
    for phone in phones:
        for number, due in phone.due.items():
            if number < len(made):
                events = {"after the kill": killed_at, "after the upgrade": restarted_at}
                near = (
                    name for name, at in events.items() if -seconds < due - at < _SECONDS_TO_SETTLE
                )
                lateness[next(near, "usually")].append(phone.heard[number] - due)
    for when, times in lateness.items():
        if times:
            print(f"From the countdown's end to phone, {when}: {_spread(times)}")


def _the_rest(site: SharedHosting, webhook: Listener, push: PushService) -> None:
    host = site.admin()
    salvo = Game.start(site, host, "salvo")
    push.subscribe(salvo.players["Ada"])
    assert salvo.play_out()["kind"]
    # A series puts its players' names in addresses.
    host.post("/series/new/", {"title": "Nights", "code": "NIGHTS", "mode": "radio"})
    night = Game(host, host.submit("/series/NIGHTS/next/").path.split("/")[2])
    for name in ("Zoë Ann", "Bo"):
        night.players[name] = site.client()
        night.play(name, "join", name=name)
    night.act("lock")
    night.play_out()
    night.act("close")
    links = set(re.findall(r'href="(/s/NIGHTS/players/[^"]+)"', host.get("/s/NIGHTS/").text))
    assert [host.get(link).status for link in links] == [200, 200], links

    site.tick()
    assert webhook.bodies, "Nothing was delivered."
    assert push.messages(), "Nobody was notified."
    status = host.get("/admin/status/").text
    wrong = re.findall(r"<dt>(.*) <span>Needs attention", status)
    assert wrong == ["Public address", "https", "A copy elsewhere"], wrong
    assert "Traceback" not in site.log
    print("Salvo and a series were played. Cron delivered, notified and backed up.")


def _spread(seconds: list[float]) -> str:
    median, p99 = percentile(seconds, 50), percentile(seconds, 99)
    return f"median {ms(median)}, p99 {ms(p99)}, worst {ms(max(seconds))}."


if __name__ == "__main__":
    main()
