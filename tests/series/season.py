"""Series in known states, and nights whose order of going out is chosen by the test."""

from contextlib import suppress
from datetime import date, time
from random import Random

from fleets.placement import place_fleet
from fleets.seeds import SEEDS
from series.domain import founding, games
from series.domain.schedule import set_schedule
from series.domain.table import current_table
from sessions_app.domain import joining, lifecycle, roster
from tests.series.sinking import calls_for
from tests.support.games import device_of, fresh
from tests.support.radio import call_all

FRIDAYS = {
    "first_day": date(2027, 1, 1),
    "start_time": time(19),
    "weekdays": [4],
    "time_zone": "America/Chicago",
}


def new_series(host, mode="radio", schedule=None, **fields):
    fields = {"title": "Friday net", "code": "FRIDAY", **fields}
    series = founding.create_series(host, mode=mode, **fields)
    if schedule:
        set_schedule(series, host, schedule)
    return fresh(series)


def open_game(series, names=(), **options):
    session = games.open_next_game(fresh(series), series.organizer, **options).session
    for name in names:
        joining.join(session, device_of(name), name, same_person=True)
    return fresh(session)


def play_night(series, *places, close=True, **options):
    """Each place is a name, or a tuple of names that go out together. The best comes first."""
    groups = [(place,) if isinstance(place, str) else place for place in places]
    session = open_game(series, [name for group in groups for name in group], **options)
    deal_for(session, groups)
    roster.lock(session, series.organizer)
    finish(session, *groups)
    if close:
        lifecycle.close(session, series.organizer)
    return fresh(session)


def deal_for(session, groups):
    """Before the lock, give the players seeds whose fleets can go out in this order."""
    key, chance = bytes(session.game_key), Random(1)
    spare = sorted(set(SEEDS) - set(session.entries.values_list("seed", flat=True)))
    names = [name for group in groups for name in group]
    while True:
        seeds = dict(zip(names, chance.sample(spare, len(names)), strict=True))
        fleets = {name: _cells(key, seed) for name, seed in seeds.items()}
        with suppress(LookupError):
            calls_for(fleets, groups)
            break
    for name, seed in seeds.items():
        session.entries.filter(name=name).update(seed=seed)


def finish(session, *groups):
    """Call until the fleets have gone out in this order. A first group of one is the winner."""
    return call_all(fresh(session), calls_for(fleets_of(session), groups))


def fleets_of(session):
    key = bytes(fresh(session).game_key)
    return {entry.name: _cells(key, entry.seed) for entry in session.entries.all()}


def _cells(key, seed):
    return {str(cell) for cell in place_fleet(key, seed).cells}


def table_of(series):
    """(name, points, played, wins), the best first."""
    return [(r.name, r.points, r.played, r.wins) for r in current_table(fresh(series)).rows]
