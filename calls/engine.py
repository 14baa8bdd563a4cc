"""Radio Battleship, as the shared code sees it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from calls.forms import OptionsForm
from calls.queries.position import Position, fleet_index
from calls.records.export import extend_record
from calls.rules import outcome
from common.errors import Refused
from fleets import placement
from fleets.seed_draw import draw_seeds
from fleets.spelling import spell
from sessions_app.engines import Engine
from sessions_app.models import Entry, Session
from sessions_app.rules.verdict import Verdict

_SEEDS_TRIED = 6


class RadioEngine(Engine):
    def default_options(self) -> dict[str, Any]:
        return {name: field.initial for name, field in OptionsForm.base_fields.items()}

    def describe_options(self, session: Session) -> list[tuple[str, str]]:
        if session.options["playoff"]:
            return [("Playoff", "If the final call sinks all who remain, they play again.")]
        return [("Playoff", "None: if the final call sinks all who remain, nobody wins.")]

    def spell(self, text: str) -> str:
        return spell(text)

    def draw_seeds(self, session: Session, count: int) -> Sequence[int]:
        if not count:
            return []
        held = session.entries.order_by().values_list("seed", flat=True)
        retired = session.retired_seeds.values_list("seed", flat=True)
        if count == 1:
            # One of a few tries is usually free, which spares a join reading the roster.
            tries = draw_seeds((), _SEEDS_TRIED)
            taken = {*held.filter(seed__in=tries), *retired.filter(seed__in=tries)}
            if free := [seed for seed in tries if seed not in taken]:
                return free[:1]
        try:
            return draw_seeds({*filter(None, held), *retired}, count)
        except ValueError as error:
            raise Refused(f"{error} A seed whose fleet was shown is not issued again.") from None

    def fingerprint(self, session: Session, entries: Sequence[Entry]) -> str:
        key = bytes(session.game_key)
        lines = [
            (entry.seed, placement.commitment(placement.fleet_key(key, entry.seed)), entry.name)
            for entry in entries
            if entry.seed is not None
        ]
        return placement.fingerprint(session.code, lines)

    def prepare(self, session: Session) -> None:
        fleet_index(session)

    def move(self, session: Session) -> str:
        return Position(session).latest_change

    def position(self, session: Session) -> int:
        return session.calls.filter(reversal=None).count()

    def eliminated(self, session: Session) -> Mapping[int, int]:
        return Position(session).results.eliminated()

    def judge(self, session: Session, out_of_play: Collection[int]) -> Verdict | None:
        results = Position(session).results
        return outcome.judge(results.roster_size, results.active(out_of_play))

    def public_state(self, session: Session) -> dict[str, Any]:
        play = Position(session)
        last, undone = play.history.last, play.history.just_undone
        return {
            "move": play.history.move,
            "calls": [str(coordinate) for coordinate in play.history.called],
            "spoken": last and last.coordinate.spoken,
            "undone": undone and str(undone.coordinate),
            "fleets": play.results.roster_size,
            "afloat": len(play.active),
            "check": play.check if session.is_locked else "",
        }

    def extend_record(
        self, session: Session, record: dict[str, Any], entries: Sequence[Entry]
    ) -> None:
        extend_record(session, record, entries)
