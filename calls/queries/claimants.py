"""Finding the player who made a claim, from what the host heard and typed (R10)."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from common.errors import Refused
from common.words import SAYABLE, list_words
from fleets.seeds import parse_seed
from sessions_app.models import Entry, Session
from sessions_app.queries.search import search
from sessions_app.queries.seats import entry_named
from sessions_app.rules.names import fold_name

_SEED_DIGITS = 4
# "Fleet Seed four thousand eight hundred and twenty one" has nine.
_MOST_WORDS_IN_A_SEED = 9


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
