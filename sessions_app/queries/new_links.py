"""Whose private links a host must send again."""

from sessions_app.events.seats import LinksReplaced
from sessions_app.models import Hold, SeatLink, Session
from sessions_app.queries.seats import substitutes_in, working_links


def players_with_new_links(session: Session) -> list[str]:
    """The names of those whose link was replaced, and who have their board on no device."""
    if session.is_closed or not session.log.filter(action=LinksReplaced.action).exists():
        return []
    entries = session.entries.filter(computer=False, paper=False)
    players = {pk: (seat, name) for pk, seat, name in entries.values_list("pk", "seat", "name")}
    players |= {pk: (row.seat_id, row.name) for pk, row in substitutes_in(session).items()}
    seat_ids = {seat for seat, _name in players.values()}
    # One table a query: with stale statistics, PostgreSQL takes minutes to join them for a crowd.
    seat_ids -= set(
        Hold.objects.filter(seat__in=seat_ids, ended_at=None).values_list("seat", flat=True)
    )
    ended = SeatLink.objects.filter(seat__in=seat_ids).exclude(ended_at=None)
    replaced = working_links(set(ended.values_list("seat", flat=True)))
    waiting = set(replaced.values_list("seat", flat=True))
    return [name for seat, name in players.values() if seat in waiting]
