"""How everybody fared, in one game or across a night's playoffs (R19), as text and spreadsheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.domain import gunners
from calls.domain.fleets import disclosed_entries
from calls.domain.history import MadeCall
from calls.domain.position import Position, positions_of
from calls.domain.roster import cache_key
from calls.models import Call
from common.cache import BoundedCache
from common.spreadsheets import Row
from common.text import join_sentences
from common.words import number, without_pings
from sessions_app.domain.autopilot import host_or_site
from sessions_app.domain.interruptions import why_begun
from sessions_app.domain.lifecycle import Closed
from sessions_app.domain.nights import NightResult, Placed, result_shown_for
from sessions_app.domain.record import closing_fingerprint_of
from sessions_app.models import Entry, Session

Exits = dict[int, tuple[int, ...]]

# A closed session never changes, so its fleets need rebuilding only once.
_of_closed_sessions: BoundedCache[tuple[int, str, str], Exits] = BoundedCache(size=512)
_PLACES_IN_SUMMARY = 10


@dataclass(frozen=True)
class Standing:
    place: int | None  # None for a disqualified fleet. Fleets that went out together share one.
    name: str
    seed: int | None
    status: str  # "active", "eliminated" or "disqualified"
    game: Session  # The one that gave their place.
    sunk_by: MadeCall | None
    verified: bool
    is_disclosed: bool


def standings_of(players: Sequence[Placed]) -> list[Standing]:
    """The details of some of a night's players, such as one page of them."""
    games = Session.objects.in_bulk({player.session_id for player in players})
    positions = {pk: Position(game) for pk, game in games.items()}
    disclosed = {entry for position in positions.values() for entry in disclosed_entries(position)}
    seeds = dict(Entry.objects.filter(session__in=games).values_list("pk", "seed"))

    def standing(player: Placed) -> Standing:
        position, entry = positions[player.session_id], player.entry_id
        sunk_at = position.results.sunk_at(entry) if position.session.is_locked else None
        status = "eliminated" if sunk_at else "active"
        return Standing(
            place=player.place,
            name=player.name,
            seed=seeds[entry],
            status=status if player.place else "disqualified",
            game=position.session,
            sunk_by=position.history.calls[sunk_at - 1] if sunk_at else None,
            verified=entry in position.verified,
            is_disclosed=entry in disclosed,
        )

    return [standing(player) for player in players]


def exits(sessions: Sequence[Session]) -> Exits:
    """By entry id, the call that eliminated it."""
    known = {
        session.pk: _of_closed_sessions.get(cache_key(session), dict) if session.is_closed else {}
        for session in sessions
    }
    for position in positions_of([session for session in sessions if not known[session.pk]]):
        known[position.session.pk] |= {pk: (n,) for pk, n in position.results.eliminated().items()}
    return {pk: call for of_session in known.values() for pk, call in of_session.items()}


def summary(session: Session, night: NightResult, url: str) -> str:
    """To paste wherever the session was announced."""
    leaders = [player for player in night.players[:_PLACES_IN_SUMMARY] if player.place]
    lines = [
        _("%(title)s (game %(code)s)") % {"title": session.title, "code": session.code},
        *_result(session, night),
        "",
        *map(_place, standings_of(leaders)),
        "",
        _("Fingerprint: %(digest)s") % {"digest": session.fingerprint},
    ]
    if closing := closing_fingerprint_of(session):
        lines.append(_("Closing fingerprint: %(digest)s") % {"digest": closing})
    return without_pings("\n".join(lines)) + "\n" + _("All results: %(url)s") % {"url": url}


def verdict_on(night: NightResult) -> str:
    """Who comes first, or why nobody does."""
    last = night.games[-1]
    if night.is_in_playoff:
        return _("A playoff is deciding who comes first.")
    if len(night.games) > 1 and last.was_called_off:
        undecided = _("The playoff was cancelled, so it changes nobody’s place.")
        return join_sentences(undecided, last.ending_reason)
    return how_it_stands(last)


def how_it_stands(game: Session) -> str:
    """An outcome counts for nothing in a game that was called off."""
    if game.was_called_off:
        return Closed(game.ending, game.ending_reason).sentence()
    return str(game.outcome() or _("Still going."))


def standings_sheet(session: Session) -> Iterator[Row]:
    statuses = {
        "active": _("active"),
        "eliminated": _("eliminated"),
        "disqualified": _("disqualified"),
    }
    night = result_shown_for(session)
    gunnery = _gunnery_by_seat(Position(night.games[0]))
    yield [
        *(_("Place"), _("Name"), _("Fleet Seed"), _("Status")),
        *(_("Sunk by call"), _("Coordinate"), _("Verified"), _("Game"), _("Champion")),
        *((_("Score"), _("Top gunner")) if gunnery else ()),
    ]
    for player, row in zip(night.players, standings_of(night.players), strict=True):
        call = row.sunk_by
        sinking = [call.number, str(call.coordinate)] if call else [None, None]
        yield [
            *(row.place, row.name, row.seed, statuses[row.status], *sinking, _yes(row.verified)),
            *(row.game.code, _yes(player == night.champion), *gunnery.get(player.seat_id, ())),
        ]


def calls_sheet(session: Session) -> Iterator[Row]:
    sources = {**dict(Call.Source.choices), "random": _("random")}
    position = Position(session)
    yield [
        *(_("Call"), _("Coordinate"), _("Source"), _("Made by"), _("Time (UTC)"), _("Undone")),
        *((_("Gunner"), _("Credited")) if position.format.fire else ()),
    ]
    for call in session.calls.select_related("by", "reversal"):
        time, undone = f"{call.created_at:%Y-%m-%d %H:%M:%S}", _yes(hasattr(call, "reversal"))
        names = [position.roster.names[pk] for pk in call.credited]
        yield [
            *(
                call.number,
                call.coordinate,
                str(sources[call.source]),
                host_or_site(call.by),
                time,
                undone,
            ),
            *((names[0], ", ".join(names)) if names else ()),
        ]


def _gunnery_by_seat(position: Position) -> dict[int, tuple[int, str]]:
    """Each player's score, and whether they are top gunner. Empty unless the players fired."""
    if not position.format.fire:
        return {}
    scores = gunners.scoreboard_of(position).scores
    top = honoured.names if (honoured := gunners.honour(position)) else []
    players = position.session.entries.values_list("seat", "pk", "name")
    return {seat: (scores[pk], _yes(name in top)) for seat, pk, name in players}


def _figures(game: Session) -> str:
    calls = len(Position(game).history)
    fleets = ngettext("%(count)s fleet", "%(count)s fleets", game.crowd)
    made = ngettext("%(count)s call", "%(count)s calls", calls)
    return f"{fleets % {'count': number(game.crowd)}}, {made % {'count': calls}}."


def _result(session: Session, night: NightResult) -> Iterator[str]:
    if begun := why_begun(session):
        yield str(begun)
    first, *playoffs = night.games
    yield _figures(first)
    for game in playoffs:
        if game.outcome() and not game.was_called_off:
            words = _("Playoff, game %(code)s: %(figures)s")
            yield words % {"code": game.code, "figures": _figures(game)}
    if night.champion and playoffs:
        yield _("Champion after the playoff: %(name)s.") % {"name": night.champion.name}
    else:
        yield verdict_on(night)
    if honoured := gunners.honour(Position(first)):
        yield honoured.sentence()


def _place(row: Standing) -> str:
    if row.sunk_by is None:
        words = _("Place %(place)s: %(name)s, afloat")
    elif row.game.is_playoff:
        words = _("Place %(place)s: %(name)s, sunk by call %(call)s of a playoff")
    else:
        words = _("Place %(place)s: %(name)s, sunk by call %(call)s")
    return words % {
        "place": row.place,
        "name": row.name,
        "call": row.sunk_by and row.sunk_by.number,
    }


def _yes(is_so: bool) -> str:
    return _("yes") if is_so else _("no")
