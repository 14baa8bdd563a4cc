"""Calls and their reversals (R6, R12).

A call's source is public because choosing can favour someone (R6), so a form cannot simply claim
one. The server signs what it recommends or draws, and need not work it out again to accept it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from calls.domain import aims, gunners
from calls.domain.history import Called, History, MadeCall, Undone
from calls.domain.position import Position, shared_position
from calls.domain.roster import locked_roster
from calls.models import Call, Reversal
from calls.rules.calls import draw_at_random
from common.errors import Refused
from common.right_of_way import right_of_way
from fleets.coordinates import Coordinate, CoordinateError, parse_coordinate
from sessions_app.domain.autopilot import Halt, count_down, hand_back
from sessions_app.domain.change import changing, emit, require_locked
from sessions_app.domain.grid import coordinate_refusal
from sessions_app.domain.outcomes import judge_again, record_outcome
from sessions_app.models import Outcome, Session


def make_call(
    session: Session, by: User | None, text: str | None, move: str = "", voucher: str = ""
) -> Position:
    with moving(session) as session:
        return call_in_change(session, by, text, move, voucher)


def draw_call(session: Session, by: User | None, move: str = "") -> Position:
    return make_call(session, by, None, move)


@contextmanager
def moving(session: Session, *, even_closed: bool = False) -> Iterator[Session]:
    """`changing`, for a call or an undo. A real game's goes before this process's other work."""
    locked_roster(session)
    with (
        nullcontext() if session.practice else right_of_way(),
        changing(session, even_closed=even_closed, few_rows=True) as session,
    ):
        yield session


def call_in_change(
    session: Session, by: User | None, text: str | None, move: str = "", voucher: str = ""
) -> Position:
    """Every call is made here: the coordinate in `text` or, if that is None, one that nobody picks.

    That is drawn at random or, where the players fire, is the aim of the one whose turn it is.

    `move` is the latest move that the host's screen showed. `voucher` shows that the server itself
    proposed this coordinate, and without one the call counts as chosen.
    """
    position = shared_position(session)
    history = position.history

    credited: tuple[int, ...] = ()
    if text is None and position.format.fire:
        require_latest(history, move)
        require_calling(position)
        coordinate, credited = aims.next_shot(position)
        source = Call.Source.FIRED if credited else Call.Source.RANDOM
    elif text is None:
        coordinate, source = check_draw(position, move), Call.Source.RANDOM
    else:
        coordinate = check_call(position, text, move)
        source = _source_of(voucher, session, history.move, coordinate)
    if source == Call.Source.CHOSEN:
        require_choosing(position)

    number = len(history) + 1
    call = Call.objects.create(
        session=session,
        move=history.move + 1,
        status_changes=history.status_changes,
        number=number,
        coordinate=str(coordinate),
        source=source,
        credited=credited,
        by=by,
    )

    # Every phone waits for this, so neither the judging nor the feed reads the calls again.
    position = position.after(
        MadeCall(
            call.pk, number, coordinate, source, call.created_at, history.disqualified, credited
        )
    )
    transaction.on_commit(position.share)

    said = position.commentary_on(number)
    emit(session, Called(number, call.coordinate, source.value, **vars(said)), by)
    count_down(session)
    if verdict := position.verdict:
        record_outcome(session, verdict, Outcome.Cause.PLAY, number, by)
        gunners.announce_top_gunners(session, by)
    return position


def undo_call(session: Session, by: User, move: str = "") -> Reversal:
    with moving(session) as session:
        history = shared_position(session).history
        last = check_undo(session, history, move)
        reversal = Reversal.objects.create(
            session=session,
            move=history.move + 1,
            status_changes=history.status_changes,
            call_id=last.id,
            by=by,
        )
        untrue = list(session.eliminations.filter(call=last.id).values_list("entry_id", flat=True))
        # The board of a player who has been reinstated lists the sparing calls that they missed.
        # This call may be one of those, so that board is refreshed too.
        reinstated = last.disqualified - history.disqualified
        event = Undone(last.number, str(last.coordinate), len(untrue))
        emit(session, event, by, entries=[*untrue, *reinstated, *last.credited])
        hand_back(session, by, Halt.UNDO)
        judge_again(session, Outcome.Cause.UNDO, by)
        gunners.announce_top_gunners(session, by)
        return reversal


def check_call(position: Position, text: str, move: str = "") -> Coordinate:
    """The coordinate that would be called. Raises `Refused` if it may not be."""
    if position.format.is_short:
        require_choosing(position)
    try:
        coordinate = parse_coordinate(text)
    except CoordinateError as error:
        raise Refused(coordinate_refusal(error)) from None
    for call in position.history.calls:
        if call.coordinate == coordinate:
            raise Refused(
                _("%(coordinate)s has been called already: it is call %(number)s.") % vars(call)
            )
    require_calling(position)
    _require_latest(
        position.history,
        move,
        _("%(typed)s was not called, because %(cell)s has just been made call %(number)s."),
        _("%(typed)s was not called, because call %(number)s, %(cell)s, has just been undone."),
        typed=coordinate,
    )
    return coordinate


def check_draw(position: Position, move: str = "") -> Coordinate:
    """The coordinate that would be drawn. Raises `Refused` if no call may be made."""
    require_latest(position.history, move)
    require_calling(position)
    if position.format.fire:
        raise Refused(_("Aims are private, so a fired call has no preview."))
    return draw_at_random(bytes(position.session.game_key), position.history.called)


def check_undo(session: Session, history: History, move: str = "") -> MadeCall:
    """The call that would be undone. Raises `Refused` if none may be."""
    require_locked(session)
    if session.is_closed:
        raise Refused(_("This session is closed, so nothing can be undone."))
    _require_latest(
        history,
        move,
        _("Nothing more was undone, because %(cell)s has just been made call %(number)s."),
        _("Nothing more was undone, because call %(number)s, %(cell)s, has just been undone."),
    )
    if history.last is None:
        raise Refused(_("There is no call to undo."))
    return history.last


def require_calling(position: Position) -> None:
    session = position.session
    require_locked(session)
    if position.verdict:
        raise Refused(" ".join([_("The game is over."), str(session.outcome() or "")]))
    if session.is_closed:
        raise Refused(_("This session is closed."))
    if session.is_paused:
        raise Refused(_("Calls are stopped. Resume them first."))


def require_latest(history: History, move: str) -> None:
    """Refuse a call that was asked for on a screen that had not shown the latest move."""
    _require_latest(
        history,
        move,
        _("No further call was made, because %(cell)s has just been made call %(number)s."),
        _("No further call was made, because call %(number)s, %(cell)s, has just been undone."),
    )


def require_choosing(position: Position) -> None:
    if position.format.fire:
        raise Refused(_("In this game the players fire, so no host chooses a call."))
    if position.format.is_short:
        raise Refused(_("In a short game nobody chooses a call: every call is drawn at random."))
    if not position.allows_choosing:
        raise Refused(
            _(
                "This game has a paper seat, whose fleet a host may have seen, so nobody chooses "
                "a call. Draw one at random, or take the recommendation."
            )
        )


def issue_voucher(session: Session, move: int, coordinate: Coordinate, source: Call.Source) -> str:
    return _signer(session, move, coordinate).sign(source.value)


def _source_of(voucher: str, session: Session, move: int, coordinate: Coordinate) -> Call.Source:
    try:
        return Call.Source(_signer(session, move, coordinate).unsign(voucher))
    except BadSignature:
        return Call.Source.CHOSEN


def _require_latest(
    history: History, move: str, after_call: str, after_undo: str, **places: object
) -> None:
    if move in ("", str(history.move)):
        return
    if (latest := history.just_undone or history.last) is None:
        raise Refused(_("Nothing was done, because this screen is out of date."))
    words = after_undo if history.just_undone else after_call
    raise Refused(words % {"number": latest.number, "cell": latest.coordinate, **places})


def _signer(session: Session, move: int, coordinate: Coordinate) -> Signer:
    return Signer(salt=f"calls.vouchers:{session.code}:{move}:{coordinate}")
