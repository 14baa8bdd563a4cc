"""The words to say on the air. They are in the session's language, whoever reads them."""

from dataclasses import dataclass

from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from calls.domain import commentary, gunners
from calls.domain.history import Called, MadeCall, Undone
from calls.domain.playoffs import contenders
from calls.domain.position import Position
from calls.rules.results import judge
from common.text import join_sentences
from common.words import number
from fleets.coordinates import Coordinate
from fleets.spelling import spell
from sessions_app.domain.interruptions import why_begun
from sessions_app.domain.lifecycle import Resumed
from sessions_app.domain.outcomes import StatusChanged
from sessions_app.models import Entry, Outcome, Session


@dataclass(frozen=True)
class SayNow:
    words: str
    remark: str = ""  # One sentence to follow: the outcome, or else the chief thing a call did.
    call: Coordinate | None = None  # If the words are a call.


def say_now(position: Position, outcome: Outcome | None, successor: Session | None) -> SayNow:
    """What the host should say: the latest news, and then whether calls go on."""
    session, history = position.session, position.history
    with translation.override(session.language):
        if session.was_called_off:
            return SayNow(_called_off(session, successor))
        honoured = gunners.honour(position)
        top = honoured.sentence() if honoured else ""
        if session.is_closed:
            return SayNow(join_sentences(str(outcome or ""), top, _closing(session, successor)))
        verdict = join_sentences(_verdict(position, outcome), top)
        if position.latest_news == Called.action:
            cell, said = history.called[-1], position.commentary_on(len(history))
            remark = verdict or commentary.headline(said)
            return SayNow(call(session, len(history), cell, said.gunner), remark, cell)
        if outcome:
            return SayNow(_news(position, is_over=True), verdict)
        return SayNow(join_sentences(_news(position, is_over=False), _what_follows(position)))


def call(
    session: Session, call_number: int, coordinate: Coordinate, gunner: str | None = None
) -> str:
    places = {**_spoken(session, call_number, coordinate), "gunner": gunner}
    with translation.override(session.language):
        if gunner:
            return _("%(gunner)s fires at %(cell)s.") % places
        return _("Call %(number)s: %(cell)s.") % places


def correction(position: Position, undone: MadeCall) -> str:
    """For the undo of that call, whether it has been made or is about to be."""
    earlier = position.history.calls[: undone.number - 1]
    results = position.results_after([*earlier, undone])
    refloated = results.eliminated_by(undone.number, leaving_out=position.out_of_play)
    was_over, is_over = (
        judge(each.roster_size, each.active(position.out_of_play))
        for each in (results, position.results_after(earlier))
    )
    with translation.override(position.session.language):
        withdrawn = _("Correction. Call %(number)s, %(cell)s, is withdrawn.")
        afloat = ngettext(
            "%(names)s is afloat again.", "%(names)s are afloat again.", len(refloated)
        )
        return join_sentences(
            withdrawn % _spoken(position.session, undone.number, undone.coordinate),
            _("The game is not over.") if was_over and not is_over else "",
            afloat % {"names": position.name_some(refloated)} if refloated else "",
            _last_call(position, len(earlier)),
        )


def recap(position: Position, first: int) -> str:
    session = position.session
    with translation.override(session.language):
        calls = [
            call(session, each.number, each.coordinate)
            for each in position.history.calls[first - 1 :]
        ]
        return join_sentences(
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


def _news(position: Position, *, is_over: bool) -> str:
    """The latest thing to happen, which was not a call."""
    session, history, news = position.session, position.history, position.latest_news
    if news == Undone.action:
        assert history.just_undone
        return correction(position, history.just_undone)
    if news == StatusChanged.action:
        change, left = session.status_changes.latest("pk"), len(position.active)
        count = ngettext("%(count)s left.", "%(count)s left.", left) % {"count": number(left)}
        changed = StatusChanged(change.entry.name, change.kind).sentence()
        return join_sentences(changed, "" if is_over else count)
    if news == Resumed.action and not is_over:
        last = _last_call(position, len(history)) if history.move else ""
        return join_sentences(_("Calls are resumed."), last)
    return ""


def _what_follows(position: Position) -> str:
    session = position.session
    if session.is_paused:
        return join_sentences(_("Calls are stopped."), session.pause_reason, _("Stand by."))
    return "" if position.history.move else _opening(position)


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
    lives = position.format.lives
    each_has = ngettext("Each fleet has %(count)s life.", "Each fleet has %(count)s lives.", lives)
    return join_sentences(
        str(why_begun(session) or ""),
        words,
        _("Every fleet is new, and earlier cards are void.") if is_new else "",
        each_has % {"count": lives} if position.format.is_short else "",
        _("Stand by for the first call."),
    )


def _last_call(position: Position, number: int) -> str:
    if not number:
        return _("No call stands.")
    places = _spoken(position.session, number, position.history.calls[number - 1].coordinate)
    return _("The last call is now call %(number)s, %(cell)s.") % places


def _verdict(position: Position, outcome: Outcome | None) -> str:
    if contenders(position, outcome):
        return _("Nobody is left, so stand by for the playoff.")
    return str(outcome or "")


def _closing(session: Session, successor: Session | None) -> str:
    if successor and successor.origin == Session.Origin.PLAYOFF:
        code = spell(successor.code, session.language)
        return _("The playoff is game %(code)s.") % {"code": code}
    return _("The session is closed.")


def _called_off(session: Session, successor: Session | None) -> str:
    if session.ending == Session.Ending.CANCELLED:
        return join_sentences(_("This game is cancelled."), session.ending_reason)
    words = join_sentences(_("This game is restarted, with new fleets."), session.ending_reason)
    if successor is None:
        return words
    code = spell(successor.code, session.language)
    return join_sentences(words, _("The restart is game %(code)s.") % {"code": code})


def _spoken(session: Session, call_number: int, coordinate: Coordinate) -> dict[str, object]:
    return {"number": call_number, "cell": coordinate.spoken_in(session.language)}
