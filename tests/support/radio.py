"""Radio games in known states, for tests."""

from calls.review import fleet_of
from calls.services.calling import make_call
from calls.state import read_history
from sessions_app.services import roster
from sessions_app.services.sessions import create_session
from tests.support.games import device_of, fresh


def radio(host, names=("Ada", "Ben", "Cy"), *, locked=True, **fields):
    """A session that these players have joined, each on the device `device_of(name)`."""
    session = create_session(host, mode="radio", **{"title": "Friday net", **fields})
    for name in names:
        roster.join(session, device_of(name), name)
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
