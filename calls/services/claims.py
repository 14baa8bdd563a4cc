"""Claims, and checking them against the official history (R10)."""

from dataclasses import dataclass

from accounts.models import User
from calls.events import Claimed, FleetPublished, FoundAfloat, Verified
from calls.models import AfloatCheck, Claim, Disclosure, Elimination
from calls.queries.position import Position, waiting_claims
from calls.queries.roster import locked_roster
from common.english import SAYABLE, list_words
from common.errors import Refused
from fleets.seeds import parse_seed
from sessions_app.models import Entry, Session
from sessions_app.queries.search import search
from sessions_app.rules.names import fold_name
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
        play = Position(session)
        if entry.pk in play.verified or waiting_claims(session).filter(entry=entry).exists():
            return
        Claim.objects.create(session=session, entry=entry, **_moment(play))
        emit(session, Claimed(entry.name, entry.seed))


def verify_claim(session: Session, by: User, name: str = "", seed: str = "") -> Finding:
    """Rebuild the fleet that a name, a seed or both point to, and compare it with the history."""
    locked_roster(session)
    with changing(session) as session:
        require_locked(session)
        entry, play = find_entry(session, name, seed), Position(session)
        if standing := session.eliminations.standing().filter(entry=entry).first():
            return Finding(entry, standing, f"{entry} is verified already: {_sunk_by(standing)}.")
        claim = waiting_claims(session).filter(entry=entry).first()
        record = {"entry": entry, "claim": claim, "by": by, **_moment(play)}
        if sunk_at := play.results.sunk_at(entry.pk):
            call_id = play.history.calls[sunk_at - 1].id
            elimination = Elimination.objects.create(session=session, call_id=call_id, **record)
            event = Verified(entry.name, entry.seed, sunk_at, elimination.call.coordinate)
            finding = Finding(entry, elimination, event.sentence())
            emit(session, event, by, entries=[entry.pk])
        else:
            finding = Finding(entry, None, f"{entry} was checked: still afloat.")
            if claim or not entry.afloat_checks.filter(after_move=play.history.move).exists():
                AfloatCheck.objects.create(session=session, **record)
                afloat = FoundAfloat(entry.name, entry.seed)
                emit(session, afloat, by, entries=[entry.pk] if claim else [])
        return finding


def publish_fleet(session: Session, entry: Entry) -> None:
    """The player shows their own fleet to everybody. It changes nothing in the game (R15)."""
    with changing(session, even_closed=True) as session:
        if not session.is_closed:
            raise Refused("A fleet can be published only after the session is closed.")
        if not session.is_locked:
            raise Refused("This session ended before the lock, so there is no fleet to publish.")
        if not session.disclosures.filter(entry=entry).exists():
            Disclosure.objects.create(session=session, entry=entry)
            emit(session, FleetPublished(entry.name, entry.seed))


def find_entry(session: Session, name: str, seed: str) -> Entry:
    """The one registration that is meant. Part of a name will do, if only one has it."""
    folded = fold_name(name)
    exact = session.entries.filter(folded_name=folded).first()
    if seed.strip():
        entry = _entry_with_seed(session, seed)
        if folded not in entry.folded_name or exact not in (None, entry):
            raise Refused(
                f"{name} and Fleet Seed {entry.seed} do not belong together: "
                f"that is the seed of {entry.name}. Ask them to say both again."
            )
        return entry
    if not folded:
        raise Refused("Type the player's Fleet Seed, or part of their name.")
    if exact:
        return exact
    matches = search(session, name)
    found = list(matches[: SAYABLE + 1])
    if not found:
        raise Refused(f"Nobody on the roster has “{name}” in their name.")
    if len(found) > 1:
        candidates = list_words([str(entry) for entry in found], total=matches.count())
        raise Refused(f"“{name}” could be {candidates}. Add the Fleet Seed.")
    return found[0]


def _moment(play: Position) -> dict[str, int]:
    return {"after_move": play.history.move, "history_length": len(play.history)}


def _entry_with_seed(session: Session, text: str) -> Entry:
    seed = parse_seed(text)
    if seed is None:
        raise Refused("A Fleet Seed has four digits, from 1000 to 9999.")
    entry = session.entries.filter(seed=seed).first()
    if entry is None:
        raise Refused(f"Nobody on the roster has Fleet Seed {seed}.")
    return entry


def _sunk_by(elimination: Elimination) -> str:
    return f"sunk by call {elimination.call.number}, {elimination.call.coordinate}"
