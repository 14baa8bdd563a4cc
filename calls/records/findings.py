"""What a replay that found no fault has shown, and what it could not. Plain Python."""

from collections import Counter
from collections.abc import Iterator, Sequence

from calls.records.replay import Replay
from calls.records.transcript import Player
from calls.rules.formats import OFFICIAL
from fleets import placement
from sessions_app.records.reader import Fields, Findings, RecordError, count_of, describe_outcome


def findings_of(record: Fields, replay: Replay) -> Findings:
    return Findings(list(_confirmed(record, replay)), list(_unconfirmed(record, replay)))


def _confirmed(record: Fields, replay: Replay) -> Iterator[str]:
    players, undone = replay.players.values(), len(replay.reversed_moves)
    yield f"The roster of {count_of(len(players), 'fleet')} gives the fingerprint."
    if disclosed := sum(player.key is not None for player in players):
        yield (
            f"{count_of(disclosed, 'fleet')} of {len(players):,} rebuilt from a key that matches "
            "its commitment, and sunk or left afloat exactly as recorded."
        )
    yield (
        f"{count_of(len(replay.calls) + undone, 'call')} and {count_of(undone, 'reversal')} "
        f"follow the rules. The history check is {record.text('history_check')}."
    )
    if replay.lives < OFFICIAL:
        lives = "1 life" if replay.lives == 1 else f"{replay.lives} lives"
        sparing = count_of(sum(bool(call.spared) for call in replay.calls), "sparing call")
        yield f"It is a short game, with {lives} and {sparing}, and follows those rules."
    if replay.fire:
        yield "The players fired, and every score follows from the recorded hits and credit."
    lists = {"status_changes": "status change", "eliminations": "verified elimination"}
    for key, noun in {**lists, "claims": "claim", "afloat_checks": "afloat check"}.items():
        if lines := record.objects(key):
            yield f"{count_of(len(lines), noun)} in step with the game."
    if record.has("outcome"):
        judged = replay.outcomes[-1]
        yield (
            f"The outcome follows from the recorded eliminations: {describe_outcome(judged)}, "
            f"after {count_of(judged.position, 'call')}."
        )
    else:
        yield "No outcome follows from the recorded eliminations, and none is recorded."
    if record.has("proof_of"):
        yield _describe_fleet(record.number("proof_of"), replay)


def _describe_fleet(seed: int, replay: Replay) -> str:
    player = replay.players.get(seed)
    if player is None or player.key is None:
        raise RecordError(f"This is called the proof of Fleet Seed {seed}, but lacks its key.")
    called = {call.coordinate for call in replay.calls}
    ships = [
        f"{ship.name} {ship.cells[0]} to {ship.cells[-1]}"
        + (" (sunk)" if called.issuperset(ship.cells) else "")
        for ship in placement.fleet_from_key(player.key).ships
    ]
    return f"The fleet of {player} was fixed by the lock: {_listed(ships)}."


def _unconfirmed(record: Fields, replay: Replay) -> Iterator[str]:
    hidden = [player for player in replay.players.values() if player.key is None]
    if afloat := [player for player in hidden if player.seed not in replay.sunk_by]:
        yield f"Recorded as afloat, with no key to show it: {_names(afloat)}."
    if sunk := [player for player in hidden if player.seed in replay.sunk_by]:
        yield f"Recorded as sunk, with no key until the close: {_names(sunk)}."
    if len(hidden) > 1 and replay.calls:
        yield (
            "Which call sank or spared which of those fleets, and so the places and the outcome: "
            "two of them could have had their fates swapped, and this check could not tell."
        )
    yield _about_disqualifications(replay)
    if any(record.objects(key) for key in ("claims", "afloat_checks", "eliminations")):
        yield "That players made the recorded claims, and hosts or the site the recorded checks."
    if any(player.is_paper for player in replay.players.values()):
        yield "Which seats are on paper, and who saw their cards."
    if replay.fire:
        yield (
            "Who aimed where, and that the lot was fair: aims are private, so the gunners and "
            "those credited are the server's word, as are the hits on a fleet with no key."
        )
    if sources := Counter(call.source for call in replay.calls):
        counts = [f"{sources[source]} {source}" for source in sorted(sources)]
        yield f"Where the calls came from is the server's word: {_listed(counts)}."
    if by_site := sum(move.has("by_site") for move in record.objects("moves")):
        yield f"That the site, and no host, made {count_of(by_site, 'call')}."
    if not record.has("closed_at"):
        yield "The session is not closed, so the game can still change."


def _about_disqualifications(replay: Replay) -> str:
    words = (
        "That hosts made the recorded disqualifications and reinstatements, and no others: "
        "one that was invented or left out can change the outcome, and still fit the rules."
    )
    if out := [replay.players[seed] for seed in sorted(replay.disqualified)]:
        return f"{words} Recorded as disqualified: {_names(out)}."
    return words


def _names(players: Sequence[Player]) -> str:
    return _listed([str(player) for player in players])


def _listed(words: list[str], most: int = 6) -> str:
    """'A, B and C', cut short after `most`. A record is checked in English, without Django."""
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} others"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
