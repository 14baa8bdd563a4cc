"""Salvo as the shared code sees it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from accounts.models import User
from common.errors import Refused
from salvo import options, rules
from salvo.options import Resolves
from salvo.queries.position import Position, name_move
from salvo.records.export import add_to_record
from salvo.services import deadlines, rounds
from sessions_app.engines import Engine
from sessions_app.models import Entry, Session, StatusChange
from sessions_app.rules.verdict import Verdict


class SalvoEngine(Engine):
    def default_options(self) -> dict[str, Any]:
        return {name: field.initial for name, field in options.OptionsForm.base_fields.items()}

    def describe_options(self, session: Session) -> list[tuple[str, str]]:
        return options.describe(session)

    def fingerprint(self, session: Session, entries: Sequence[Entry]) -> str:
        commitment = rules.key_commitment(bytes(session.game_key))
        return rules.fingerprint(session.code, commitment, [entry.name for entry in entries])

    def on_lock(self, session: Session, by: User) -> None:
        rounds.open_round(session, by)

    def on_resume(self, session: Session, by: User | None) -> None:
        deadlines.resume_clock(session, by)

    def check_status_change(self, session: Session, entry: Entry, kind: str) -> None:
        state = Position.of(session)
        player = state.numbers[entry.pk]
        if kind == StatusChange.Kind.RESIGNED and state.verdict:
            raise Refused("The game is over, so there is nothing to resign from.")
        if kind == StatusChange.Kind.RESIGNED and player not in state.game.active:
            raise Refused(f"{entry.name} is already eliminated.")
        played_without = [each.number for each in state.game.rounds if player in each.departed]
        if kind == StatusChange.Kind.REINSTATED and played_without:
            raise Refused(
                f"Round {played_without[0]} was resolved with the ships of {entry.name} as open "
                "water, so it is too late to take this back."
            )

    def foresee_departure(self, session: Session, entry: Entry) -> str:
        state = Position.of(session)
        is_awaited = state.waiting_for == [state.numbers[entry.pk]]
        is_running = not (session.is_paused or state.is_frozen)
        if is_awaited and is_running and options.resolves(session) is Resolves.ALL_IN:
            return (
                f"All other orders are in, so round {state.round_number} is resolved at once, and "
                "this cannot be taken back."
            )
        return ""

    def on_options_change(self, session: Session, before: Mapping[str, Any]) -> None:
        if options.resolves(session) not in (Resolves.MODERATOR, before["resolves"]):
            deadlines.start_clock(session)

    def on_status_change(self, session: Session, by: User | None) -> None:
        rounds.follow_outcome(session)
        deadlines.resolve_if_all_in(session)

    def move(self, session: Session) -> str:
        return name_move(self.position(session), session.publications.count())

    def position(self, session: Session) -> int:
        return session.publications.filter(retraction=None).count()

    def eliminated(self, session: Session) -> Mapping[int, int]:
        standing = session.salvo_eliminations.filter(publication__retraction=None)
        return dict(standing.values_list("entry_id", "publication__round__number"))

    def judge(self, session: Session, out_of_play: Collection[int]) -> Verdict | None:
        state = Position.of(session)
        game = state.game.without(state.numbers[entry] for entry in out_of_play)
        verdict = rules.judge(game, draw_declared=state.draw_declared)
        if verdict is None:
            return None
        winner = state.entry(verdict.winner).pk if verdict.winner else None
        return Verdict(verdict.kind.value, winner)

    def public_state(self, session: Session) -> dict[str, Any]:
        current = session.rounds.filter(is_open=True).first()
        return {
            "move": self.move(session),
            "published": self.position(session),
            "deadline": current and current.deadline.isoformat(),
        }

    def extend_record(
        self, session: Session, record: dict[str, Any], entries: Sequence[Entry]
    ) -> None:
        add_to_record(session, record)
