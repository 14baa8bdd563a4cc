"""Checking the hits, credit and scores of a game in which the players fire. Plain Python."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from calls.records.transcript import OfficialCall, Player
from calls.rules import gunnery
from sessions_app.records.reader import Fields, RecordError


def check_shot(
    call: OfficialCall,
    first_time: OfficialCall,
    players: Mapping[int, Player],
    disqualified: Collection[int],
) -> None:
    """`first_time` is the first call ever to be given this one's number."""
    if (call.coordinate, call.credited) != (first_time.coordinate, first_time.credited):
        raise RecordError(f"An undone call is made again unchanged, but {call}, was not.")
    if len(set(call.credited)) < len(call.credited):
        raise RecordError(f"The record credits somebody twice with {call}.")
    for seed in call.credited if call is first_time else ():
        if seed in disqualified:
            raise RecordError(f"{players[seed]} is credited with {call}, while disqualified.")


def check_hits(
    calls: Sequence[OfficialCall],
    players: Mapping[int, Player],
    active: Collection[int],
    lives: int,
    ever_disqualified: Collection[int],
) -> None:
    """Whether the last of `calls` can have hit the active fleets that the record says."""
    call, hit = calls[-1], set(calls[-1].hit)
    if len(hit) < len(call.hit) or not hit.issubset(active):
        raise RecordError(f"The hits of {call}, name a fleet twice, or one that was not active.")
    taken = Counter(seed for each in calls for seed in each.hit)
    doomed = {*call.eliminated, *call.spared}
    for player in map(players.__getitem__, active):
        is_hit, lies_there = player.seed in hit, bool(player.cells >> call.coordinate.index() & 1)
        if player.key and is_hit != lies_there:
            said = "hit" if is_hit else "missed"
            raise RecordError(f"The record says that {call}, {said} {player}, but it did not.")
        # The hits that a fleet takes while it is disqualified are not listed.
        must_go = is_hit and taken[player.seed] >= lives
        may_go = must_go or (is_hit and player.seed in ever_disqualified)
        if not may_go if player.seed in doomed else must_go:
            raise RecordError(f"The hits on {player} do not fit its fate at {call}.")


def check_scores(
    record: Fields,
    calls: Sequence[OfficialCall],
    players: Mapping[int, Player],
    disqualified: Collection[int],
) -> None:
    scores: Counter[int] = Counter()
    for call in calls:
        out = set(call.eliminated).intersection(call.hit)
        scores.update(gunnery.points_for(call.credited, call.hit, out))
    for line, player in zip(record.objects("roster"), players.values(), strict=True):
        line.expect(f"The score of {player}", score=scores[player.seed])
    if record.has("outcome"):
        top = set(gunnery.top_gunners(scores, disqualified))
        names = [player.name for player in players.values() if player.seed in top]
        record.child("outcome").expect("The outcome", top_gunners=names)
