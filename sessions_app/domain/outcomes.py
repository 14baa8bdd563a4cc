"""Who is still in play, taking players out of it, and judging the outcome (R11, R13, S6)."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.models import User
from common.errors import Refused
from sessions_app.domain.change import changing, emit, require_locked, require_move
from sessions_app.domain.events import Event
from sessions_app.models import Entry, Outcome, Session, StatusChange
from sessions_app.models.history import substitute_for
from sessions_app.rules.outcome import Verdict

ACTIVE = "active"
ELIMINATED = "eliminated"
Kind = StatusChange.Kind

_CAUSES = {
    Kind.DISQUALIFIED: Outcome.Cause.DISQUALIFICATION,
    Kind.RESIGNED: Outcome.Cause.RESIGNATION,
    Kind.REINSTATED: Outcome.Cause.REINSTATEMENT,
}


@dataclass(frozen=True)
class Statuses:
    out: Mapping[int, str]
    eliminated: Mapping[int, int]

    @classmethod
    def of(cls, session: Session) -> "Statuses":
        if not session.is_locked:
            return cls({}, {})
        return cls(out_of_play(session), session.game.eliminated(session))

    def __getitem__(self, entry_id: int) -> str:
        """'active', 'eliminated', 'disqualified' or 'resigned'."""
        return self.out.get(entry_id) or (ELIMINATED if entry_id in self.eliminated else ACTIVE)


@dataclass(frozen=True)
class StatusChanged(Event):
    action = "status"

    name: str
    kind: str  # "disqualified", "resigned" or "reinstated"

    def sentence(self) -> str:
        return {
            "disqualified": _("%(name)s was disqualified."),
            "resigned": _("%(name)s resigned."),
            "reinstated": _("%(name)s was reinstated."),
        }[self.kind] % {"name": self.name}


@dataclass(frozen=True)
class OutcomeChanged(Event):
    action = "outcome"

    kind: str  # An `Outcome.Kind`.
    winner: str | None
    cause: str  # An `Outcome.Cause`.
    allows_resigning: bool
    rests_on: str = ""  # See `Outcome.rests_on`.
    substitute: str | None = None  # Who won, if a substitute played the winner's place.

    def sentence(self) -> str:
        cause = self.rests_on or self.cause
        return Outcome.explain(
            self.kind, self.winner, cause, self.allows_resigning, self.substitute
        )


def status_label(status: str) -> str:
    return {
        ACTIVE: pgettext("a player", "Active"),
        ELIMINATED: pgettext("a player", "Eliminated"),
        StatusChange.Kind.DISQUALIFIED: pgettext("a player", "Disqualified"),
        StatusChange.Kind.RESIGNED: pgettext("a player", "Resigned"),
    }[status]


def out_of_play(session: Session) -> dict[int, str]:
    """Entries that are disqualified or have resigned, by id, with which of the two."""
    latest = dict(session.status_changes.values_list("entry_id", "kind"))
    return {entry: kind for entry, kind in latest.items() if kind != StatusChange.Kind.REINSTATED}


def takes_resignations(session: Session) -> bool:
    """Whether its active players may resign now."""
    is_running = session.is_locked and not session.is_closed
    return session.game.allows_resigning and is_running and session.outcome() is None


def change_in_force(entry: Entry) -> StatusChange | None:
    """The disqualification or resignation that stands against this entry."""
    latest = entry.status_changes.last()
    return latest if latest and latest.kind != StatusChange.Kind.REINSTATED else None


def judge_again(session: Session, cause: Outcome.Cause, by: User | None) -> None:
    """Judge from the present state alone, and record the outcome if it has changed."""
    current, out = session.outcome(), out_of_play(session)
    verdict = session.game.judge(session, out)
    if verdict != (current and Verdict(current.kind, current.winner_id)):
        rests_on = _rests_on(session, verdict, out) if cause == Outcome.Cause.REINSTATEMENT else ""
        record_outcome(session, verdict, cause, session.game.position(session), by, rests_on)


def record_outcome(
    session: Session,
    verdict: Verdict | None,
    cause: Outcome.Cause,
    position: int,
    by: User | None,
    rests_on: str = "",
) -> None:
    """After the call or round numbered `position`. With no verdict, the game is open again."""
    outcome = session.outcomes.create(
        kind=verdict.kind if verdict else Outcome.Kind.REOPENED,
        winner_id=verdict.winner_id if verdict else None,
        cause=cause,
        rests_on=rests_on,
        position=position,
        by=by,
    )
    winner = outcome.winner.name if outcome.winner else None
    changed = OutcomeChanged(
        outcome.kind,
        winner,
        cause,
        session.game.allows_resigning,
        outcome.rests_on,
        substitute_for(outcome.winner),
    )
    emit(session, changed, by)
    session.game.on_outcome(session)


def foresee(session: Session, entry: Entry, kind: Kind) -> str:
    """What a change of status would do to the outcome, for its confirmation."""
    out = set(out_of_play(session))
    before = session.game.judge(session, out)
    out = out - {entry.pk} if kind == Kind.REINSTATED else out | {entry.pk}
    after = session.game.judge(session, out)
    if after is None and kind != Kind.REINSTATED:
        return session.game.foresee_departure(session, entry) or _("Play goes on.")
    if after == before:
        return _("The outcome stays as it is.") if after else _("Play goes on.")
    if after is None:
        return Outcome.describe(Outcome.Kind.REOPENED)
    winner = session.entries.get(pk=after.winner_id) if after.winner_id else None
    outcome = Outcome.describe(after.kind, winner.name if winner else None, substitute_for(winner))
    return " ".join([_("This decides the game."), outcome])


def change_status(
    session: Session,
    entry: Entry,
    kind: Kind,
    by: User | None,
    reason: str = "",
    move: str = "",
    effect: str = "",
) -> None:
    """Disqualify, resign or reinstate. Only a resignation can do without a reason or a host.

    `effect` is what `foresee` told the host. While that holds, later moves do not matter.
    """
    session.game.prepare(session)
    with changing(session) as session:
        require_locked(session)
        _check(session, entry, kind, reason)
        if not effect or effect != foresee(session, entry, kind):
            require_move(session, move)
        position = session.game.position(session)
        StatusChange.objects.create(
            session=session, entry=entry, kind=kind, reason=reason, position=position, by=by
        )
        emit(session, StatusChanged(entry.name, kind), by, entries=[entry.pk], private_note=reason)
        judge_again(session, _CAUSES[kind], by)
        session.game.on_status_change(session, by)


def _rests_on(session: Session, verdict: Verdict | None, out: dict[int, str]) -> str:
    """The kind of departure that this verdict depends on, or "" if play alone would give it."""
    judge = session.game.judge
    if verdict is None:
        return ""
    resigned = [entry_id for entry_id, kind in out.items() if kind == Kind.RESIGNED]
    if judge(session, resigned) != verdict:
        return Outcome.Cause.DISQUALIFICATION
    return Outcome.Cause.RESIGNATION if resigned and judge(session, ()) != verdict else ""


def _check(session: Session, entry: Entry, kind: Kind, reason: str) -> None:
    status, named = out_of_play(session).get(entry.pk), {"name": entry.name}
    if kind == Kind.REINSTATED and not status:
        raise Refused(_("%(name)s is not out of play, so cannot be reinstated.") % named)
    if kind != Kind.REINSTATED and status == Kind.RESIGNED:
        raise Refused(_("%(name)s is already out of play (resigned).") % named)
    if kind != Kind.REINSTATED and status:
        raise Refused(_("%(name)s is already out of play (disqualified).") % named)
    if kind == Kind.RESIGNED and not session.game.allows_resigning:
        raise Refused(_("Nobody can resign from %(game)s.") % {"game": session.game.label})
    if kind != Kind.RESIGNED and not reason:
        raise Refused(_("Give a reason."))
    session.game.check_status_change(session, entry, kind)
