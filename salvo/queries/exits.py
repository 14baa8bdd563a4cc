"""When each player went out, which is what orders the places (R19)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from salvo.models import Elimination, Publication
from salvo.rules import MAX_SHOTS
from salvo.rules.departures import Change, Playing, departures, out_of_play
from sessions_app.models import Session, StatusChange

# A round has one wave for each shot at most, so this comes after every wave.
_AFTER_THE_ROUND = MAX_SHOTS + 1


def exits_of(sessions: Sequence[Session]) -> dict[int, tuple[int, ...]]:
    """By entry id: the round and the wave. Players who left between two rounds go in order."""
    playings: dict[int, list[Playing]] = defaultdict(list)
    changes: dict[int, list[Change]] = defaultdict(list)
    for pk, *playing in Publication.objects.filter(session__in=sessions).values_list(
        "session_id",
        "round__number",
        "status_changes",
        "retraction__status_changes",
        "keeps_departures",
    ):
        playings[pk].append(Playing._make(playing))
    for row in StatusChange.objects.filter(session__in=sessions).only("session", "entry", "kind"):
        changes[row.session_id].append((row.entry_id, row.kind))
    exits = {entry: left for pk in changes for entry, left in _leavers(playings[pk], changes[pk])}
    sunk = Elimination.objects.filter(session__in=sessions, publication__retraction=None)
    for entry, number, wave in sunk.values_list("entry_id", "publication__round__number", "wave"):
        exits[entry] = (number, wave or 1)
    return exits


def _leavers(
    playings: Sequence[Playing], changes: Sequence[Change]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    left_out = zip(playings, departures(playings, changes), strict=True)
    each_round = [departed for playing, departed in left_out if playing.undone_after is None]
    order = {entry: place for place, (entry, _) in enumerate(changes)}
    for entry in out_of_play(changes):
        rounds_played = sum(entry not in departed for departed in each_round)
        yield entry, (rounds_played, _AFTER_THE_ROUND, order[entry])
