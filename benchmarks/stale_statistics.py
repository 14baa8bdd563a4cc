"""Time the work on a full roster under PostgreSQL, with fresh statistics and with stale ones.

PostgreSQL plans a query from its statistics, which lag behind a rush of joins. The target is that
no step takes more than three times as long when they still say that every table is empty.
"""

import sys
import tempfile
from collections.abc import Callable
from time import perf_counter
from typing import Any

import psycopg

from benchmarks.rig.postgres import Cluster
from benchmarks.rig.server import Server
from fleets.seeds import SEEDS

_MOST_SLOWDOWN = 3
# What autovacuum leaves behind if it last saw each table with only deleted rows in it.
_STALE = """
    UPDATE pg_class SET reltuples = 0, relpages = 1 WHERE relnamespace = 'public'::regnamespace
"""
# Much quicker than joining one by one. All have a private link, and half have a device.
_FILL = """
from sessions_app.models import Entry, Hold, Session
from sessions_app.domain import roster, seats
from sessions_app.domain.change import changing
with changing(Session.objects.get(code={code!r})) as session:
    made = seats.new_seats(session, {count}, with_links=True)
    Hold.objects.bulk_create(Hold(seat=seat, device=str(seat.pk)) for seat in made[::2])
    roster.enter(session, [Entry(name=f"Guest {{seat.pk}}", seat=seat) for seat in made])
"""
_REPLACE_LINKS = """
from sessions_app.models import Session
from sessions_app.domain.change import changing
from sessions_app.domain.links import replace_links_seen_by
with changing(Session.objects.get(code={code!r})) as session:
    replace_links_seen_by(session, session.organizer, None)
"""


def _play(server: Any, before_each_step: Callable[[], object]) -> dict[str, float]:
    """The seconds that each step takes."""
    host, seconds = server.admin(), {}

    def timed(step: str, path: str, fields: dict[str, str] | None = None) -> Any:
        before_each_step()
        start = perf_counter()
        answer = host.get(path) if fields is None else host.post(path, fields, follow=False)
        seconds[step] = perf_counter() - start
        assert answer.status == (200 if fields is None else 302), (step, answer.status)
        return answer

    def new_game() -> str:
        fields = {"title": "Friday net", "mode": "radio", "lives": 1}
        code: str = host.post("/organize/new/", fields).path.split("/")[2]
        return code

    def full_game() -> str:
        code = new_game()
        server.python(_FILL.format(code=code, count=len(SEEDS)))
        return code

    everybody = {"since": "2000-01-01T00:00"}
    # A small flood first, so that the server's connections have planned for small tables.
    code = new_game()
    for number in range(10):
        server.client().post(f"/g/{code}/join/", {"name": f"Early {number}"})
    host.post(f"/organize/{code}/registration/flood/", everybody)
    timed("Stop a flood", f"/organize/{full_game()}/registration/flood/", everybody)

    code = full_game()
    dashboard = f"/organize/{code}/"
    server.python(_REPLACE_LINKS.format(code=code))
    timed("The lobby, with every link replaced", dashboard)
    timed("The private links", f"{dashboard}links/")
    timed("Lock", f"{dashboard}lock/", {})
    while "notice outcome" not in (page := host.get(dashboard)).text:
        host.post(f"{dashboard}call/", page.form("call/") | {"draw": 1}, follow=False)
    timed("Verify all", f"{dashboard}verify-all/", {})
    timed("record.json", f"/g/{code}/record.json")
    carry = host.get(f"{dashboard}rematch/").form("rematch/") | {"carry_roster": "on"}
    rematch = timed("Rematch, with the roster", f"{dashboard}rematch/", carry)
    timed("Clear that roster", f"{rematch.headers['Location']}registration/flood/", everybody)
    return seconds


def _measure(cluster: Any, *, is_stale: bool) -> dict[str, float]:
    url = cluster.new_database(migrated=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, database_url=url) as server,
        psycopg.connect(url, autocommit=True) as database,
    ):
        database.execute(_STALE)
        return _play(server, lambda: is_stale or database.execute("ANALYZE"))


def main() -> int:
    with Cluster() as cluster:
        fresh, stale = _measure(cluster, is_stale=False), _measure(cluster, is_stale=True)
    print("| step | fresh | stale | ratio |\n| --- | --- | --- | --- |")
    for step, seconds in fresh.items():
        print(f"| {step} | {seconds:.2f} s | {stale[step]:.2f} s | {stale[step] / seconds:.1f} |")
    return int(any(stale[step] > _MOST_SLOWDOWN * fresh[step] for step in fresh))


if __name__ == "__main__":
    sys.exit(main())
