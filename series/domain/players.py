"""One player of a series: their nights, their other names, and tonight's points."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.dispatch import receiver

from common.errors import Refused
from series.domain.nights import SeriesNight
from series.domain.table import Ledger, Row, ScoredNight, Table, ledger_of, scored
from series.models import Adjustment, Series
from series.rules.points import Score, player_of
from sessions_app.domain.lookups import seats_played
from sessions_app.domain.names import KnownPlayer
from sessions_app.domain.seats import printable_entries
from sessions_app.models import Entry, Session, Substitution
from sessions_app.rules.names import best_match, exact_fold, fold_name
from sessions_app.signals import name_given


@dataclass(frozen=True)
class PlayersNight:
    night: ScoredNight
    score: Score
    counts: bool
    # An ended season keeps a night whose game the admin has deleted.
    is_deleted: bool
    # Whether its points are left out, because the player has enough better nights.
    is_dropped: bool


@dataclass(frozen=True)
class PlayersSeason:
    table: Table
    row: Row | None  # None for a player who took part only in friendlies.
    nights: Sequence[PlayersNight]  # The latest first.
    adjustments: Sequence[Adjustment]


@dataclass(frozen=True)
class Tonight:
    """What a player's board says after the game."""

    points: int | None  # None in a friendly.
    row: Row | None
    players: int  # In the table.
    awaits_playoff: bool
    # Whether the night's last game is closed.
    is_final: bool


def seasons_of(ledger: Ledger, key: str) -> list[PlayersSeason]:
    """The seasons in which the player of this name took part, the latest first."""
    seasons = []
    for table in reversed(ledger.tables):
        player = player_of(key, table.merges)
        row, nights = table.players.get(player), _nights_of(table, player)
        adjusted = [a for a in table.adjustments if player_of(a.key, table.merges) == player]
        if row or nights:
            seasons.append(PlayersSeason(table, row, nights, adjusted))
    return seasons


def _nights_of(table: Table, player: str) -> list[PlayersNight]:
    friendlies = [scored(n, table.merges) for n in table.nights if n.result and n.is_friendly]
    codes, dropped = {night.first_game.code for night in table.nights}, table.dropped(player)
    nights = [
        PlayersNight(
            night, night.scores[player], counts, night.code not in codes, night.pk in dropped
        )
        for counts, group in [(True, table.counted_nights), (False, friendlies)]
        for night in group
        if player in night.scores
    ]
    return sorted(nights, key=lambda each: each.night.date)[::-1]


def keys_with(ledger: Ledger, key: str) -> set[str]:
    """This key, and all the others that now count as the same player."""
    merges = ledger.current.merges
    player = player_of(key, merges)
    return {player, *(other for other in merges if player_of(other, merges) == player)}


def key_named(names: Mapping[str, str], typed: str) -> str | None:
    """`names` are spellings by key, as in `Ledger.names`."""
    return best_match(typed, names, names.__getitem__)


@receiver(name_given)
def _known_player(session: Session, name: str, **kwargs: Any) -> KnownPlayer | None:
    """A name is known once it has points, or was in a game that began and was not cancelled."""
    series = session.parent
    if not isinstance(series, Series):
        return None
    folded = fold_name(name)
    begun = series.sessions().filter(locked_at__isnull=False).exclude(ending="cancelled")
    locked_at = dict(begun.values_list("pk", "locked_at"))
    played = sorted(
        (locked_at[row.session_id], row.name)
        for model in (Entry, Substitution)
        for row in model.objects.filter(session__in=locked_at.keys(), folded_name=folded)
    )
    spelling = ledger_of(series).names.get(folded)
    if not played:
        return KnownPlayer(spelling, None) if spelling else None
    last_played, last_spelling = played[-1]
    return KnownPlayer(spelling or last_spelling, last_played)


def night_shared(ledger: Ledger, keys: set[str], others: set[str]) -> SeriesNight | None:
    """A night on which one of these names played against one of the others."""
    for night in (night for table in ledger.tables for night in table.nights):
        if (
            night.result
            and night.result.roster.keys() & keys
            and night.result.roster.keys() & others
        ):
            return night
        if not night.result and night.first_game.is_locked and not night.first_game.is_closed:
            playing = night.first_game.entries.filter(folded_name__in=keys | others)
            roster = set(playing.values_list("folded_name", flat=True))
            if roster & keys and roster & others:
                return night
    return None


def merged_names_that_met(table: Table) -> list[str]:
    """Players two of whose names played on one night after the merge. They may be two people."""
    met: set[str] = set()
    for night in table.nights if table.merges else ():
        if night.result and night.counts:
            players = Counter(player_of(score.key, table.merges) for score in night.result.scores)
            met.update(player for player, names in players.items() if names > 1)
    return sorted(table.players[key].name for key in met)


def tonight_of(series: Series, session: Session, entry: Entry) -> Tonight | None:
    """None until the night has an outcome, and for a player who was disqualified."""
    table = ledger_of(series).table_with(session)
    night = table.night_of(session)
    if not (night and night.result):
        return None
    name = entry.played_by or entry.name
    score = next((score for score in night.result.scores if score.name == name), None)
    if score and table.season.ended_at and not night.is_friendly:
        # A playoff or an undo after the season's end changes nobody's points.
        stored = next((each.scores for each in table.counted_nights if each.pk == night.pk), {})
        score = stored.get(player_of(score.key, table.merges))
    if score is None:
        return None
    is_open = not (night.result.champion or night.last_game.is_closed or table.season.ended_at)
    is_tied = score.place == 1 and sum(each.place == 1 for each in night.result.scores) > 1
    points = None if night.is_friendly else score.points
    awaits_playoff = is_open and is_tied and _is_unsettled(night.last_game)
    row = table.row_of(score.key)
    return Tonight(points, row, len(table.players), awaits_playoff, night.last_game.is_closed)


def row_of_device(series: Series, table: Table, device: str) -> Row | None:
    """The row of the name under which the device last played in the series."""
    games = set(series.sessions().values_list("pk", flat=True))
    names = (each.name for each in seats_played(device) if each.session_id in games)
    known = ledger_of(series).names
    keys = (key_named(known, name) for name in names)
    return next((row for key in keys if key and (row := table.row_of(key))), None)


def paper_seats_on_offer(series: Series, session: Session) -> list[str]:
    """Who had a paper seat on the last night played, or since, and is not on this roster yet."""
    if session.is_locked or session.is_closed or session.is_playoff:
        return []
    try:
        session.game.check_paper_seats(session)
    except Refused:
        return []
    earlier = series.sessions().filter(pk__lt=session.pk, is_playoff=False)
    last_played = earlier.filter(locked_at__isnull=False).exclude(ending="cancelled").last()
    since = earlier.filter(pk__gte=last_played.pk if last_played else 0)
    paper: list[Entry] = []
    for game in since.filter(entries__paper=True).distinct():
        paper += printable_entries(game)
    names = {fold_name(entry.name): entry.name for entry in paper}
    here = session.entries.filter(folded_name__in=names).values_list("folded_name", flat=True)
    return sorted((names[key] for key in names.keys() - set(here)), key=exact_fold)


def _is_unsettled(last_game: Session) -> bool:
    """Whether a playoff is under way, or could yet be held."""
    is_under_way = last_game.is_playoff and not last_game.outcome()
    return is_under_way or last_game.game.may_hold_playoff(last_game)
