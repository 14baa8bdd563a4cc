"""The words to say on the air. They are in the session's language, whoever reads them."""

from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.queries.history import MadeCall
from calls.queries.playoffs import contenders
from calls.queries.position import Position
from calls.reports import commentary, formats
from common.words import number
from fleets.coordinates import Coordinate
from fleets.spelling import spell
from sessions_app.models import Entry, Outcome, Session
from sessions_app.records.export import closing_fingerprint_of

# So many of the closing fingerprint's 64 digits are spelled out on the air.
_DIGITS_SAID = 8


@dataclass(frozen=True)
class SayNow:
    words: str
    call: Coordinate | None = None  # If the words are a call.
    spoken: str = ""
    commentary: str = ""
    moment: str = ""
    outcome: str = ""


def say_now(position: Position, outcome: Outcome | None, successor: Session | None) -> SayNow:
    """What the host should say, given all that has happened."""
    session, history = position.session, position.history
    with translation.override(session.language):
        if session.was_called_off:
            return SayNow(_called_off(session, successor))
        verdict = _outcome(position, outcome) if outcome else ""
        if session.is_closed:
            return SayNow(f"{verdict} {_closing(position, successor)}")
        if contenders(position, outcome):
            verdict = _join(verdict, _("Stand by for the playoff."))
        if outcome and not (outcome.cause == Outcome.Cause.PLAY or history.just_undone):
            return SayNow("", outcome=verdict)
        if session.is_paused and not outcome:
            return SayNow(_join(_("Calls are stopped."), session.pause_reason, _("Stand by.")))
        if history.move and not outcome and position.has_just_resumed:
            return SayNow(_join(_("Calls are resumed."), _last_call(position, len(history))))
        if history.just_undone:
            return SayNow(correction(position, history.just_undone), outcome=verdict)
        if not (history.last and position.commentary):
            return SayNow(_opening(position))
        cell, said = history.last.coordinate, position.commentary
        return SayNow(
            call(session, len(history), cell),
            cell,
            cell.spoken_in(session.language),
            commentary.in_words(said),
            commentary.moment_label(said),
            verdict,
        )


def call(session: Session, call_number: int, coordinate: Coordinate) -> str:
    with translation.override(session.language):
        words = _("Call %(number)s: %(cell)s. I say again, %(cell)s.")
    return words % _spoken(session, call_number, coordinate)


def correction(position: Position, undone: MadeCall) -> str:
    """For the undo of that call, whether it has been made or is about to be."""
    earlier = position.history.calls[: undone.number - 1]
    results = position.results_after([*earlier, undone])
    refloated = results.eliminated_by(undone.number, leaving_out=position.out_of_play)
    with translation.override(position.session.language):
        withdrawn = _("Correction. Call %(number)s, %(cell)s, is withdrawn.")
        afloat = ngettext(
            "%(names)s is afloat again.", "%(names)s are afloat again.", len(refloated)
        )
        return _join(
            withdrawn % _spoken(position.session, undone.number, undone.coordinate),
            afloat % {"names": position.name_some(refloated)} if refloated else "",
            _last_call(position, len(earlier)),
        )


def recap(position: Position, first: int) -> str:
    session = position.session
    with translation.override(session.language):
        calls = [
            _("Call %(number)s: %(cell)s.") % _spoken(session, each.number, each.coordinate)
            for each in position.history.calls[first - 1 :]
        ]
        return _join(
            _("Recap from call %(number)s.") % {"number": first},
            *calls,
            _("History check: %(letters)s.")
            % {"letters": spell(position.history_check, session.language)},
        )


def claim(entry: Entry) -> str:
    language = entry.session.language
    with translation.override(language):
        words = _("This is %(name)s, Fleet Seed %(seed)s. My fleet is sunk.")
    return words % {"name": entry.name, "seed": spell(str(entry.seed), language)}


def _opening(position: Position) -> str:
    session, fleets = position.session, position.results.roster_size
    words = ngettext(
        "The roster is locked, with %(count)s fleet.",
        "The roster is locked, with %(count)s fleets.",
        fleets,
    ) % {"count": number(fleets)}
    if session.is_playoff:
        words = _("This is the playoff, among %(names)s.") % {
            "names": position.name_some(list(position.roster.names))
        }
    is_new = session.is_playoff or session.origin == Session.Origin.RESTART
    can_spare = position.format.is_short and fleets > 1
    return _join(
        words,
        _("Every fleet is new, and earlier cards are void.") if is_new else "",
        formats.how_to_go_out(position.format.lives) if position.format.is_short else "",
        _("A call that would put out all who remain spares them.") if can_spare else "",
        _("Stand by for the first call."),
    )


def _last_call(position: Position, number: int) -> str:
    if not number:
        return _("No call stands.")
    places = _spoken(position.session, number, position.history.calls[number - 1].coordinate)
    return _("The last call is now call %(number)s, %(cell)s.") % places


def _outcome(position: Position, outcome: Outcome) -> str:
    calls, winner = len(position.history), outcome.winner
    over = ngettext(
        "The game is over, after %(count)s call.", "The game is over, after %(count)s calls.", calls
    ) % {"count": calls}
    if winner is None:
        return _join(over, str(outcome))
    seed = spell(str(winner.seed), position.session.language)
    return _join(over, str(outcome), _("That is Fleet Seed %(seed)s.") % {"seed": seed})


def _closing(position: Position, successor: Session | None) -> str:
    session = position.session
    digits = (closing_fingerprint_of(session) or "")[:_DIGITS_SAID]
    words = _("The session is closed. Its closing fingerprint begins %(digits)s.") % {
        "digits": spell(digits, session.language)
    }
    if successor and successor.origin == Session.Origin.PLAYOFF:
        code = spell(successor.code, session.language)
        return _join(words, _("The playoff is game %(code)s.") % {"code": code})
    return words


def _called_off(session: Session, successor: Session | None) -> str:
    if session.ending == Session.Ending.CANCELLED:
        return _join(_("This game is cancelled."), session.ending_reason)
    words = _join(_("This game is restarted, with new fleets."), session.ending_reason)
    if successor is None:
        return words
    code = spell(successor.code, session.language)
    return _join(words, _("The restart is game %(code)s.") % {"code": code})


def _spoken(session: Session, call_number: int, coordinate: Coordinate) -> dict[str, object]:
    return {"number": call_number, "cell": coordinate.spoken_in(session.language)}


def _join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
