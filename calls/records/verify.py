"""Checking the record of a radio game, with no database. docs/records.md says what it proves."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from typing import Any

from calls.records.findings import findings_of
from calls.records.gunnery import check_scores
from calls.records.replay import Replay
from calls.records.transcript import Player
from calls.rules.calls import history_check
from calls.rules.formats import LIVES, OFFICIAL
from calls.rules.gunnery import MOST_PLAYERS
from fleets import placement
from fleets.seeds import SEEDS
from sessions_app.records.reader import (
    Fields,
    Findings,
    RecordError,
    check_envelope,
    check_outcomes,
    count_of,
)


def verify(record: Mapping[str, Any]) -> Findings:
    """Check a locked game's record.json or proof.json. Raises `RecordError` at the first fault."""
    fields = Fields(record)
    check_envelope(fields)
    fields.choice("algorithm", [placement.ALGORITHM])
    players, lives = _read_roster(fields), _read_lives(fields)
    replay = Replay(players, lives, _read_fire(fields, players, lives))
    claims = _Claims(fields, replay)
    _play(fields, replay, claims)
    _check_calls(fields, replay)
    check_outcomes(fields, replay.outcomes)
    _check_standings(fields, replay, claims.verified())
    if replay.fire:
        check_scores(fields, replay.calls, replay.players, replay.disqualified)
    return findings_of(fields, replay)


def _read_lives(record: Fields) -> int:
    """A record from release 1.0.0 does not say, and is of the official game."""
    lives = record.number("lives") if record.has("lives") else OFFICIAL
    if lives not in LIVES:
        raise RecordError(f"lives is {lives}, and should be 17, 9, 5 or 1.")
    if lives < OFFICIAL:
        record.expect("A short game's record", version=3 if _says_fire(record) else 2)
    for announcement in record.objects("announcements")[-1:]:
        options = announcement.child("options")
        announced = options.number("lives") if options.has("lives") else OFFICIAL
        if announced != lives:
            raise RecordError(f"lives is {lives}, but the announcement says {announced}.")
    return lives


def _says_fire(fields: Fields) -> bool:
    return fields.has("fire") and fields.flag("fire")


def _read_fire(record: Fields, players: list[Player], lives: int) -> bool:
    fire = _says_fire(record)
    for announcement in record.objects("announcements")[-1:]:
        if _says_fire(announcement.child("options")) != fire:
            raise RecordError("The record and its announcement differ on whether the players fire.")
    if fire and (
        lives == OFFICIAL or len(players) > MOST_PLAYERS or any(p.is_paper for p in players)
    ):
        raise RecordError(
            f"Players fire only in a short game of up to {MOST_PLAYERS}, with no paper seat."
        )
    return fire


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
    is_paper = line.has("paper") and line.flag("paper")
    name, seed = line.text("name"), line.number("seed")
    player = Player(name, seed, line.digest("commitment"), key, is_paper)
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
        verified = set()
        for (player, move), line in self._eliminations.items():
            is_reversed = move in self._replay.reversed_moves
            line.expect(f"The verified elimination of {player}", reversed=is_reversed)
            if not is_reversed:
                verified.add(player.seed)
        return verified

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
