"""Checking the record of a radio game, with no database. docs/records.md says what it proves."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from calls.records.replay import Player, Replay
from calls.rules.history_check import history_check
from common.english import count_of, list_words
from fleets import placement
from fleets.seeds import SEEDS
from sessions_app.records.reader import (
    Fields,
    Findings,
    RecordError,
    check_envelope,
    check_outcomes,
    describe_outcome,
)


def verify(record: Mapping[str, Any]) -> Findings:
    """Check a locked game's record.json or proof.json. Raises `RecordError` at the first fault."""
    fields = Fields(record)
    check_envelope(fields)
    fields.choice("algorithm", [placement.ALGORITHM])
    replay = Replay(_read_roster(fields))
    claims = _Claims(fields, replay)
    _play(fields, replay, claims)
    _check_calls(fields, replay)
    check_outcomes(fields, replay.outcomes)
    _check_standings(fields, replay, claims.verified())
    return Findings(list(_confirmed(fields, replay)), list(_unconfirmed(fields, replay)))


def _read_roster(record: Fields) -> list[Player]:
    players = [_read_player(line) for line in record.objects("roster")]
    seed, holders = Counter(player.seed for player in players).most_common(1)[0]
    if holders > 1:
        raise RecordError(f"Fleet Seed {seed} is on the roster {holders} times.")
    lines = [(player.seed, player.commitment, player.name) for player in players]
    if placement.fingerprint(record.text("code"), lines) != record.digest("fingerprint"):
        raise RecordError(
            "The roster does not give the fingerprint: the game code, a name, a Fleet Seed, "
            "a commitment or the fingerprint has changed, or an entry was added or taken out."
        )
    return players


def _read_player(line: Fields) -> Player:
    key = bytes.fromhex(line.digest("fleet_key")) if line.has("fleet_key") else None
    player = Player(line.text("name"), line.number("seed"), line.digest("commitment"), key)
    if player.seed not in SEEDS:
        raise RecordError(f"The Fleet Seed of {player.name} is not from 1000 to 9999.")
    if key and placement.commitment(key) != player.commitment:
        raise RecordError(f"The fleet key of {player} does not match its commitment.")
    return player


class _Claims:
    """Claims and their answers (R10), each checked against the game as it stood at the time."""

    def __init__(self, record: Fields, replay: Replay) -> None:
        self._replay = replay
        self._waiting = {
            key: deque(record.objects(key)) for key in ("claims", "afloat_checks", "eliminations")
        }
        self._eliminations: dict[tuple[Player, int], Fields] = {}

    def check_those_made_now(self) -> None:
        for line, player in self._made_now("claims"):
            self._check_moment(line, player, "A claim")
        for line, player in self._made_now("afloat_checks"):
            self._check_moment(line, player, "A check")
            if call := self._replay.sunk_by.get(player.seed):
                raise RecordError(f"{player} was found afloat, but call {call.number} had sunk it.")
        for line, player in self._made_now("eliminations"):
            self._check_moment(line, player, "The verified elimination")
            self._check_elimination(line, player)

    def verified(self) -> set[int]:
        """After the last move: the seeds whose verified elimination stands."""
        for key, lines in self._waiting.items():
            if lines:
                player = self._replay.named(lines[0])
                raise RecordError(f"In {key}, the line of {player} is out of step with the moves.")
        standing = set()
        for (player, move), line in self._eliminations.items():
            is_reversed = move in self._replay.reversed_moves
            line.expect(f"The verified elimination of {player}", reversed=is_reversed)
            if not is_reversed:
                standing.add(player.seed)
        return standing

    def _made_now(self, key: str) -> Iterator[tuple[Fields, Player]]:
        lines = self._waiting[key]
        while lines and lines[0].number("after_move") == self._replay.move:
            line = lines.popleft()
            yield line, self._replay.named(line)

    def _check_moment(self, line: Fields, player: Player, noun: str) -> None:
        line.expect(f"{noun} of {player}", seed=player.seed, history_length=len(self._replay.calls))

    def _check_elimination(self, line: Fields, player: Player) -> None:
        call = self._replay.sunk_by.get(player.seed)
        if call is None:
            raise RecordError(f"{player} was verified as eliminated while still afloat.")
        line.expect(f"The verified elimination of {player}", call=call.number, call_move=call.move)
        if self._eliminations.setdefault((player, call.move), line) is not line:
            raise RecordError(f"The elimination of {player} is recorded twice.")


def _play(record: Fields, replay: Replay, claims: _Claims) -> None:
    changes, done = record.objects("status_changes"), 0
    claims.check_those_made_now()
    for line in record.objects("moves"):
        before = line.number("status_changes")
        if not done <= before <= len(changes):
            raise RecordError(f"Move {replay.move + 1} is out of step with the status changes.")
        for change in changes[done:before]:
            replay.change_status(change)
        done = before
        replay.make_move(line)
        claims.check_those_made_now()
    for change in changes[done:]:
        replay.change_status(change)


def _check_calls(record: Fields, replay: Replay) -> None:
    listed, called = record.texts("calls"), [call.coordinate for call in replay.calls]
    for number, (text, cell) in enumerate(zip(listed, called, strict=False), start=1):
        if text != str(cell):
            raise RecordError(f"Call {number} is {text} in calls, but {cell} in moves.")
    if len(listed) != len(called):
        raise RecordError(
            f"The record lists {count_of(len(listed), 'call')}, but its moves leave {len(called)}."
        )
    check = history_check(record.text("fingerprint"), called)
    record.expect("The history check of the calls", history_check=check)


def _check_standings(record: Fields, replay: Replay, verified: set[int]) -> None:
    for line in record.objects("roster"):
        player = replay.named(line)
        call = replay.sunk_by.get(player.seed)
        status = "eliminated" if call else "active"
        line.expect(
            f"The standing of {player}",
            status="disqualified" if player.seed in replay.disqualified else status,
            eliminated_at=call and call.number,
            verified=player.seed in verified,
        )
        if call and not player.key and record.has("closed_at"):
            raise RecordError(
                f"The closed record calls {player} eliminated, but withholds the fleet key."
            )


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
    return f"The fleet of {player} was fixed by the lock: {list_words(ships)}."


def _unconfirmed(record: Fields, replay: Replay) -> Iterator[str]:
    hidden = [player for player in replay.players.values() if player.key is None]
    if afloat := [player for player in hidden if player.seed not in replay.sunk_by]:
        yield f"Recorded as afloat, with no key to show it: {_names(afloat)}."
    if sunk := [player for player in hidden if player.seed in replay.sunk_by]:
        yield f"Recorded as sunk, with no key until the close: {_names(sunk)}."
    if sources := Counter(call.source for call in replay.calls):
        counts = [f"{sources[source]} {source}" for source in sorted(sources)]
        yield f"Where the calls came from is the server's word: {list_words(counts)}."
    if not record.has("closed_at"):
        yield "The session is not closed, so the game can still change."


def _names(players: Sequence[Player]) -> str:
    return list_words([str(player) for player in players])
