"""Seasons of radio games, played through the services. Import this after Django is set up."""

from random import Random

from accounts.models import User
from calls.domain.calling import draw_call
from series.domain import founding, games
from series.domain.seasons import end_season
from series.models import Series
from sessions_app.domain import lifecycle, roster
from sessions_app.models import Session


def play_season(code: str, nights: int, players: int, lives: int, seasons: int = 1) -> None:
    """Each night's players are drawn from a club that is a third larger."""
    host, _ = User.objects.get_or_create(username="host")
    series = founding.create_series(
        host, mode="radio", title=code, code=code, options={"lives": lives}
    )
    club, chance = [f"Sailor {number}" for number in range(players * 4 // 3)], Random(code)
    for night in range(nights * seasons):
        if night and night % nights == 0:
            end_season(series, host)
        session = games.open_next_game(series, host).session
        roster.add_players(session, host, chance.sample(club, players))
        roster.lock(session, host)
        play_out(session)
        # The last game stays unclosed, so that the benchmark can change its outcome.
        if night < nights * seasons - 1:
            lifecycle.close(session, host)


def play_out(session: Session) -> None:
    session.refresh_from_db()
    while not session.outcome():
        draw_call(session, session.organizer)


def last_game(code: str) -> Session:
    return Series.objects.get(code=code).sessions().latest("pk")
