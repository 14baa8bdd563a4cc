"""Radio games in known states, for tests."""

from django.db.models import F

from calls.domain.calling import draw_call, make_call
from calls.domain.fleets import fleet_of
from calls.domain.history import read_history
from fleets.placement import place_fleet
from fleets.seeds import SEEDS
from sessions_app.domain import joining, roster
from sessions_app.domain.creation import create_session
from sessions_app.domain.outcomes import change_status
from sessions_app.models import StatusChange
from tests.support.games import device_of, fresh

SHARED_CELL = "E5"


def radio(host, names=("Ada", "Ben", "Cy"), *, locked=True, **fields):
    """A session that these players have joined, each on the device `device_of(name)`."""
    session = create_session(host, mode="radio", **{"title": "Friday net", **fields})
    for name in names:
        joining.join(session, device_of(name), name)
    if locked:
        roster.lock(session, host)
    return fresh(session)


def entry_of(session, name):
    return session.entries.get(name=name)


def cells_of(session, name):
    return {str(cell) for cell in fleet_of(session, entry_of(session, name)).cells}


def call_all(session, cells):
    """Call, in order, those of the cells that do not stand already."""
    called = {str(coordinate) for coordinate in read_history(session).called}
    for cell in cells:
        if cell not in called:
            make_call(session, session.organizer, cell)
    return fresh(session)


def sink(session, name):
    return call_all(session, sorted(cells_of(session, name)))


def crowd(host, players, key=0, **fields):
    """A locked session with the same fleets and the same draws every time."""
    session = radio(host, (), locked=False, game_key=bytes([key]) * 32, **fields)
    entries = roster.add_players(session, host, [f"Station {number}" for number in range(players)])
    session.entries.update(seed=None)
    session.entries.update(seed=F("pk") - entries[0].pk + SEEDS[0])
    roster.lock(session, host)
    return fresh(session)


def draw(session, calls=100):
    """Draw that many calls, or fewer if the game ends."""
    for _ in range(calls):
        if session.outcome():
            break
        draw_call(session, session.organizer)
    return fresh(session)


def seeds_over(game_key, cell):
    """In rising order, the seeds whose fleets cover that cell."""
    return (seed for seed in SEEDS if cell in map(str, place_fleet(game_key, seed).cells))


def overlapping_radio(host, names=("Ada", "Ben", "Cy"), **fields):
    """A locked session in which every fleet covers `SHARED_CELL`."""
    session = radio(host, (), locked=False, **fields)
    for name, seed in zip(names, seeds_over(bytes(session.game_key), SHARED_CELL), strict=False):
        session.entries.filter(pk=joining.join(session, device_of(name), name).pk).update(seed=seed)
    roster.lock(session, host)
    return fresh(session)


def sink_together(session, *names):
    """Sink these fleets of an `overlapping_radio` with one call."""
    cells = {cell for name in names for cell in cells_of(session, name)}
    return call_all(session, [*sorted(cells - {SHARED_CELL}), SHARED_CELL])


def disqualify(session, name, reason="Two fleets."):
    return _change_status(session, name, StatusChange.Kind.DISQUALIFIED, reason)


def reinstate(session, name, reason="Misheard."):
    return _change_status(session, name, StatusChange.Kind.REINSTATED, reason)


def _change_status(session, name, kind, reason):
    change_status(fresh(session), entry_of(session, name), kind, session.organizer, reason)
    return fresh(session)
