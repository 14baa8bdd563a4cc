"""Calls and their reversals (R6, R12)."""

from accounts.models import User
from calls.models import Action, Call, Reversal
from calls.queries.position import History, MadeCall, fleet_index, read_history
from calls.services import vouchers
from common.english import count_of
from common.errors import Refused
from fleets.coordinates import Coordinate, CoordinateError, parse_coordinate
from sessions_app.models import Outcome, Session
from sessions_app.services.change import changing, log, raise_revision, require_locked
from sessions_app.services.outcomes import judge_again


def make_call(session: Session, by: User, text: str, move: str = "", voucher: str = "") -> Call:
    """`move` is the latest that the caller's screen showed; `voucher` is from `vouchers.py`."""
    fleet_index(session)
    with changing(session) as session:
        history = read_history(session)
        coordinate = check_call(session, history, text, move)
        call = Call.objects.create(
            session=session,
            move=history.move + 1,
            status_changes=session.status_changes.count(),
            number=len(history) + 1,
            coordinate=str(coordinate),
            source=vouchers.source_of(voucher, session, history.move, coordinate),
            by=by,
        )
        log(session, Action.CALLED, f"{call}, {call.get_source_display()}.", by)
        judge_again(session, Outcome.Cause.PLAY, by)
        raise_revision(session)
        return call


def undo_call(session: Session, by: User, move: str = "") -> Reversal:
    fleet_index(session)
    with changing(session) as session:
        history = read_history(session)
        last = check_undo(session, history, move)
        reversal = Reversal.objects.create(
            session=session,
            move=history.move + 1,
            status_changes=session.status_changes.count(),
            call_id=last.id,
            by=by,
        )
        untrue = list(session.eliminations.filter(call=last.id).values_list("entry_id", flat=True))
        text = f"Call {last.number}, {last.coordinate}, was undone."
        if untrue:
            text += f" That reverses {count_of(len(untrue), 'verified elimination')}."
        log(session, Action.UNDONE, text, by)
        judge_again(session, Outcome.Cause.UNDO, by)
        raise_revision(session, untrue)
        return reversal


def check_call(session: Session, history: History, text: str, move: str = "") -> Coordinate:
    """The coordinate that would be called. Raises `Refused` if it may not be."""
    try:
        coordinate = parse_coordinate(text)
    except CoordinateError as error:
        raise Refused(str(error)) from None
    for call in history.calls:
        if call.coordinate == coordinate:
            raise Refused(f"{coordinate} has been called already: it is call {call.number}.")
    require_calling(session)
    _require_fresh(history, move, f"{coordinate} was not called")
    return coordinate


def check_undo(session: Session, history: History, move: str = "") -> MadeCall:
    """The call that would be undone. Raises `Refused` if none may be."""
    require_locked(session)
    if session.is_closed:
        raise Refused("This session is closed, so nothing can be undone.")
    _require_fresh(history, move, "Nothing more was undone")
    if history.last is None:
        raise Refused("There is no call to undo.")
    return history.last


def require_calling(session: Session) -> None:
    require_locked(session)
    if outcome := session.outcome():
        raise Refused(f"The game is over. {outcome}")
    if session.is_closed:
        raise Refused("This session is closed.")
    if session.is_paused:
        raise Refused("Calls are stopped. Resume them first.")


def _require_fresh(history: History, move: str, consequence: str) -> None:
    if move in ("", str(history.move)):
        return
    if undone := history.just_undone:
        news = f"call {undone.number}, {undone.coordinate}, has just been undone"
    elif last := history.last:
        news = f"{last.coordinate} has just been made call {last.number}"
    else:
        news = "this screen is out of date"
    raise Refused(f"{consequence}, because {news}.")
