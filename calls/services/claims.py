"""Claims, and checking them against the official history (R10)."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.events import Claimed, FleetPublished, FoundAfloat, Verified, VerifiedAll
from calls.models import AfloatCheck, Claim, Disclosure, Elimination
from calls.queries.claimants import find_claimant
from calls.queries.position import Position, waiting_claims
from calls.queries.roster import locked_roster
from common.errors import Refused
from common.words import SAYABLE, number
from sessions_app.models import Entry, Session
from sessions_app.services.change import changing, emit, require_locked


@dataclass(frozen=True)
class Finding:
    entry: Entry
    elimination: Elimination | None  # None for a fleet that is still afloat.
    sentence: str


def queue_claim(session: Session, entry: Entry) -> None:
    """The player says that they are sunk. Only dashboards hear of it."""
    with changing(session) as session:
        require_locked(session)
        position = Position(session)
        if entry.pk in position.verified or waiting_claims(session).filter(entry=entry).exists():
            return
        Claim.objects.create(session=session, entry=entry, **_moment(position))
        emit(session, Claimed(entry.name, entry.seed))


def verify_claim(session: Session, by: User, name: str = "", seed: str = "") -> Finding:
    """Rebuild the fleet that a name, a seed or both point to, and compare it with the history."""
    locked_roster(session)
    with changing(session) as session:
        require_locked(session)
        return _check(Position(session), by, find_claimant(session, name, seed))


def verify_all(session: Session, by: User) -> str:
    """Verify every fleet that is out and not verified yet. Returns what it did, in words."""
    locked_roster(session)
    with changing(session) as session:
        require_locked(session)
        position = Position(session)
        if not position.unverified:
            return _("No fleet is waiting to be verified.")
        return _verify_those_out(position, by).sentence()


def foresee_closing(position: Position) -> str:
    """What `settle_before_closing` would do, in words."""
    out = len(position.unverified)
    words = ngettext(
        "Closing verifies the %(count)s fleet that is out and not verified yet, in your name.",
        "Closing verifies the %(count)s fleets that are out and not verified yet, in your name.",
        out,
    )
    return words % {"count": number(out)} if out else ""


def settle_before_closing(session: Session, by: User) -> None:
    """Verify every fleet that is out and answer every claim, inside the caller's `changing`."""
    position = Position(session)
    if position.unverified:
        _verify_those_out(position, by)
    for claim in waiting_claims(session).select_related("entry"):
        if claim.entry_id not in position.out_of_play:
            _check(position, by, claim.entry)


def publish_fleet(session: Session, entry: Entry) -> None:
    """The player shows their own fleet to everybody. It changes nothing in the game (R15)."""
    with changing(session, even_closed=True) as session:
        if not session.is_closed:
            raise Refused(_("A fleet can be published only after the session is closed."))
        if not session.is_locked:
            raise Refused(_("This session ended before the lock, so there is no fleet to publish."))
        if not session.disclosures.filter(entry=entry).exists():
            Disclosure.objects.create(session=session, entry=entry)
            emit(session, FleetPublished(entry.name, entry.seed))


def _verify_those_out(position: Position, by: User) -> VerifiedAll:
    """Give each fleet that is out and not verified its record."""
    entry_ids = position.unverified
    session, out_at, moment = position.session, position.results.eliminated(), _moment(position)
    claim_of = dict(waiting_claims(session).values_list("entry_id", "pk"))
    Elimination.objects.bulk_create(
        Elimination(
            session_id=session.pk,
            entry_id=entry_id,
            call_id=position.history.calls[out_at[entry_id] - 1].id,
            claim_id=claim_of.get(entry_id),
            by_id=by.pk,
            **moment,
        )
        for entry_id in entry_ids
    )
    names = [position.roster.names[entry_id] for entry_id in entry_ids[: SAYABLE + 1]]
    event = VerifiedAll(names, len(entry_ids))
    emit(session, event, by, entries=entry_ids)
    return event


def _check(position: Position, by: User, entry: Entry) -> Finding:
    session = position.session
    if earlier := session.eliminations.in_force().filter(entry=entry).first():
        return Finding(entry, earlier, _verified_already(entry, earlier))
    claim = waiting_claims(session).filter(entry=entry).first()
    row = {"session": session, "entry": entry, "claim": claim, "by": by, **_moment(position)}
    if sunk_at := position.results.sunk_at(entry.pk):
        call = position.history.calls[sunk_at - 1]
        elimination = Elimination.objects.create(call_id=call.id, **row)
        verified = Verified(entry.name, entry.seed, call.number, str(call.coordinate))
        emit(session, verified, by, entries=[entry.pk])
        return Finding(entry, elimination, verified.sentence())
    afloat = FoundAfloat(entry.name, entry.seed)
    if claim or not entry.afloat_checks.filter(after_move=position.history.move).exists():
        AfloatCheck.objects.create(**row)
        emit(session, afloat, by, entries=[entry.pk] if claim else [])
    return Finding(entry, None, afloat.sentence())


def _moment(position: Position) -> dict[str, int]:
    return {"after_move": position.history.move, "history_length": len(position.history)}


def _verified_already(entry: Entry, elimination: Elimination) -> str:
    return _(
        "%(name)s (Fleet Seed %(seed)s) is verified already: "
        "sunk by call %(number)s, %(coordinate)s."
    ) % {
        "name": entry.name,
        "seed": entry.seed,
        "number": elimination.call.number,
        "coordinate": elimination.call.coordinate,
    }
