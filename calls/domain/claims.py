"""Claims, and checking them against the official history (R10)."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from calls.domain.position import Position, waiting_claims
from calls.domain.roster import locked_roster
from calls.models import AfloatCheck, Claim, Elimination
from common.errors import Refused
from common.words import SAYABLE, list_words, number
from fleets.seeds import parse_seed
from sessions_app.domain.change import changing, emit, require_locked
from sessions_app.domain.events import Event
from sessions_app.domain.roster import search
from sessions_app.domain.seats import entry_named
from sessions_app.models import Entry, Session
from sessions_app.rules.names import fold_name

_SEED_DIGITS = 4
# "Fleet Seed four thousand eight hundred and twenty one" has nine.
_MOST_WORDS_IN_A_SEED = 9


@dataclass(frozen=True)
class Finding:
    entry: Entry
    elimination: Elimination | None  # None for a fleet that is still afloat.
    sentence: str


@dataclass(frozen=True)
class Claimed(Event):
    action = "claimed"
    wakes_phones = False

    name: str
    seed: int | None

    def sentence(self) -> str:
        return _("%(name)s (Fleet Seed %(seed)s) claimed to be sunk.") % vars(self)


@dataclass(frozen=True)
class Verified(Event):
    action = "verified"

    name: str
    seed: int | None
    # The call that eliminated the fleet.
    number: int
    coordinate: str

    def sentence(self) -> str:
        return _(
            "%(name)s (Fleet Seed %(seed)s) is verified: sunk by call %(number)s, %(coordinate)s."
        ) % vars(self)


@dataclass(frozen=True)
class VerifiedAll(Event):
    action = "verified_all"

    names: list[str]  # The first few.
    count: int

    def sentence(self) -> str:
        return ngettext(
            "%(count)s fleet is verified as out: %(names)s.",
            "%(count)s fleets are verified as out: %(names)s.",
            self.count,
        ) % {"count": number(self.count), "names": list_words(self.names, total=self.count)}


@dataclass(frozen=True)
class FoundAfloat(Event):
    action = "still_afloat"
    wakes_phones = False

    name: str
    seed: int | None

    def sentence(self) -> str:
        return _("%(name)s (Fleet Seed %(seed)s) was checked: still afloat.") % vars(self)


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


def settle_before_closing(session: Session, by: User | None) -> None:
    """Verify every fleet that is out and answer every claim, inside the caller's `changing`."""
    position = Position(session)
    if position.unverified:
        _verify_those_out(position, by)
    for claim in waiting_claims(session).select_related("entry"):
        if claim.entry_id not in position.out_of_play:
            _check(position, by, claim.entry)


def find_claimant(session: Session, name: str, seed: str) -> Entry:
    """The one registration that is meant. Either field alone may hold a seed, a name or both."""
    name, seed = name.strip(), seed.strip()
    if name and seed:
        return _with_both(session, name, _read_seed(seed))
    if not (text := name or seed):
        raise Refused(_("Type the player's Fleet Seed, or part of their name."))
    # In "??? 4821" the host did not catch the name, which is not the same as giving only a seed.
    is_legible = all(fold_name(word) or len(word) == 1 for word in text.split())
    number = parse_seed(text) if is_legible else None
    by_seed = session.entries.filter(seed=number).first() if number else None
    by_name = entry_named(session, text)
    # A name can be four digits too. Then the field that it came in decides.
    if exact := (by_seed or by_name) if seed else (by_name or by_seed):
        return exact
    if seed.isdecimal() and len(seed) <= _SEED_DIGITS:
        return _with_seed(session, _read_seed(seed))
    if fold_name(text) and is_legible and (entry := _with_part_of_name(session, text)):
        return entry
    if number:
        return _with_seed(session, number)
    if both := next(_name_and_seed(text), None):
        return _with_both(session, *both)
    raise Refused(_("Nobody on the roster has “%(text)s” in their name.") % {"text": text})


def _verify_those_out(position: Position, by: User | None) -> VerifiedAll:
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
            by_id=by.pk if by else None,
            **moment,
        )
        for entry_id in entry_ids
    )
    names = [position.roster.names[entry_id] for entry_id in entry_ids[: SAYABLE + 1]]
    event = VerifiedAll(names, len(entry_ids))
    emit(session, event, by, entries=entry_ids)
    return event


def _check(position: Position, by: User | None, entry: Entry) -> Finding:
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


def _name_and_seed(text: str) -> Iterator[tuple[str, int]]:
    """The ways to read the text as a name and then a seed, or else as a seed and then a name."""
    words = text.replace(",", " ").split()
    lengths = range(min(len(words) - 1, _MOST_WORDS_IN_A_SEED), 0, -1)
    splits = [(words[:-n], words[-n:]) for n in lengths] + [(words[n:], words[:n]) for n in lengths]
    for name, seed in splits:
        if number := parse_seed(" ".join(seed)):
            yield " ".join(name), number


def _with_both(session: Session, name: str, seed: int) -> Entry:
    entry, folded = _with_seed(session, seed), fold_name(name)
    is_another = folded != entry.folded_name and session.entries.filter(folded_name=folded).exists()
    if not folded or folded not in entry.folded_name or is_another:
        raise Refused(
            _(
                "%(name)s and Fleet Seed %(seed)s do not belong together: that is the seed of "
                "%(owner)s. Ask them to say both again."
            )
            % {"name": name, "seed": seed, "owner": entry.name}
        )
    return entry


def _with_part_of_name(session: Session, text: str) -> Entry | None:
    matches = search(session, text)
    found = list(matches[: SAYABLE + 1])
    if len(found) > 1:
        names = [
            _("%(name)s (Fleet Seed %(seed)s)") % {"name": entry.name, "seed": entry.seed}
            for entry in found
        ]
        raise Refused(
            _("“%(text)s” could be %(names)s. Add the Fleet Seed.")
            % {"text": text, "names": list_words(names, total=matches.count())}
        )
    return found[0] if found else None


def _read_seed(text: str) -> int:
    if (seed := parse_seed(text)) is None:
        raise Refused(_("A Fleet Seed has four digits, from 1000 to 9999."))
    return seed


def _with_seed(session: Session, seed: int) -> Entry:
    if (entry := session.entries.filter(seed=seed).first()) is None:
        raise Refused(_("Nobody on the roster has Fleet Seed %(seed)s.") % {"seed": seed})
    return entry
