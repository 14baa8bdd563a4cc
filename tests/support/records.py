"""Records of whole games, and ways of damaging them."""

import json

from hypothesis import strategies as st

from calls.domain import calling, claims
from sessions_app.domain import lifecycle, outcomes
from sessions_app.domain.outcomes import Kind
from sessions_app.domain.record import build_record
from sessions_app.domain.roster import lock
from tests.support.games import fresh
from tests.support.radio import call_all, cells_of, entry_of, radio, sink

SEEDS = {"Ada": 4821, "Bjørn": 1007, "Cy": 9350, "Dee": 2764}

_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
json_values = (
    _scalars
    | st.lists(_scalars, max_size=2)
    | st.sampled_from([{}, [{}], [[]], {"a": 1}, "\ud800", "A1", "Ada", "0" * 64, 4821])
)


def seeded_radio(host, names=tuple(SEEDS), key=0, **fields):
    """A locked game with the same fleets every time."""
    session = radio(host, names, locked=False, game_key=bytes([key]) * 32, **fields)
    session.entries.update(seed=None)
    for name in names:
        session.entries.filter(name=name).update(seed=SEEDS[name])
    lock(session, host)
    return fresh(session)


def eventful_radio(host):
    """Won by Ada and not yet closed, after every kind of thing that a record can hold.

    Dee is disqualified while afloat. Bjørn is verified, refloated by an undo and verified again.
    """
    session = seeded_radio(host, code="NET42")
    call_all(session, sorted(cells_of(session, "Bjørn"))[:3])
    claims.queue_claim(session, entry_of(session, "Cy"))
    claims.verify_claim(session, host, "Cy")
    for name, kind in [
        ("Ada", Kind.DISQUALIFIED),
        ("Ada", Kind.REINSTATED),
        ("Dee", Kind.DISQUALIFIED),
    ]:
        outcomes.change_status(session, entry_of(session, name), kind, host, "Interference.")
    for name in ("Bjørn", "Cy"):
        sink(session, name)
        claims.verify_claim(session, host, name)
        calling.undo_call(session, host)
        sink(session, name)
    claims.verify_claim(session, host, "Bjørn")
    return fresh(session)


def closed_radio(host):
    session = eventful_radio(host)
    lifecycle.close(session, host)
    return fresh(session)


def record_of(session):
    """As a reader of record.json has it."""
    return json.loads(json.dumps(build_record(fresh(session))))


def paths(value, path=()):
    """The way to every field, and to the first and last item of every list."""
    if path:
        yield path
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else sorted({0, len(value) - 1}):
            yield from paths(value[key], (*path, key))


GONE = object()


def damaged(record, path, value):
    """A copy with that value put in or, given `GONE`, taken out."""
    copy = parent = json.loads(json.dumps(record))
    *steps, last = path
    for step in steps:
        parent = parent[step]
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value
    return copy
