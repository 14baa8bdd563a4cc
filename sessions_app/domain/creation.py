"""Creating a session or a practice, and issuing its code (R1)."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Value
from django.db.models.functions import Replace
from django.utils.translation import gettext as _

from accounts.models import User
from common.errors import Refused
from sessions_app import codes
from sessions_app.domain import roster
from sessions_app.domain.change import emit
from sessions_app.domain.events import Event
from sessions_app.domain.settings import keep_announcement
from sessions_app.models import IssuedCode, Session, games

_USUAL_PLAYERS = 6

# The shortest come first, since a phone has little room for a rival's name.
_CREATURES = (  # noqa: SIM905
    "Orca Seal Tern Ibis Eider Fulmar Gannet Marlin Puffin Quahog Urchin Walrus Dolphin Halibut "
    "Lobster Narwhal Vaquita Barnacle Albatross Cormorant Jellyfish Kittiwake Razorbill"
).split()


@dataclass(frozen=True)
class Created(Event):
    action = "created"

    def sentence(self) -> str:
        return _("The session was created.")


def create_session(
    by: User | None,
    *,
    mode: str,
    title: str,
    code: str = "",
    cohosts: Iterable[User] = (),
    **fields: Any,
) -> Session:
    """`fields` are those of `Session`. Unless they say otherwise, a prize seals the fleets (R3).

    `by` is None when a series opens a game by itself, and then `fields` name the organizer.
    A try-out has neither, and they name its `visitor`.
    """
    fields.setdefault("organizer", by)
    fields["options"] = {**games.get(mode).default_options(), **fields.get("options", {})}
    if fields.get("sealed") is None:
        fields["sealed"] = bool(fields.get("prize"))
    with transaction.atomic():
        code = codes.new_tryout_code() if fields.get("visitor") else issue_code(code)
        session = Session(mode=mode, title=title, code=code, **fields)
        session.ever_unsealed = not session.sealed
        session.announcement_version = 1
        session.save()
        session.cohosts.set(host for host in cohosts if host != session.organizer)
        keep_announcement(session, by)
        session.counters_after_change = (session.revision, session.dashboard_revision)
        emit(session, Created(), by)
        session.game.on_announce(session, by, ())
        session.save(update_fields=["runs_by_itself", "due_step", "due_at"])
        session.counters_after_change = None
    return session


def carried_over(session: Session) -> dict[str, Any]:
    """The settings that a copy or a successor starts with."""
    return {**session.game_settings(), "cohosts": list(session.cohosts.all())}


def issue_code(chosen: str = "") -> str:
    """Take a code for a session or a series: the chosen one, or else one made up."""
    while True:
        code = codes.clean_chosen_code(chosen) if chosen else codes.new_game_code()
        # A made-up code has no zero and no letter O, so it is nobody's twin.
        twins = IssuedCode.objects.alias(folded=Replace("code", Value("O"), Value("0")))
        twin = twins.filter(folded=codes.fold_code(code)).exclude(code=code).first()
        if twin:
            sentence = _(
                "The code %(code)s has been used before as %(twin)s: zero and the letter O count "
                "as one character. Choose another."
            )
            raise Refused(sentence % {"code": code, "twin": twin}, field="code")
        try:
            with transaction.atomic():
                return IssuedCode.objects.create(code=code).code
        except IntegrityError:
            if chosen:
                sentence = _("The code %(code)s has been used before. Choose another.")
                raise Refused(sentence % {"code": code}, field="code") from None


def create_practice(by: User, mode: str, players: int | None = None, **fields: Any) -> Session:
    """`fields` are those of `Session`."""
    names = computer_names(players or _USUAL_PLAYERS)
    with transaction.atomic():
        session = create_session(
            by, mode=mode, title=_("Practice"), practice=True, listed=False, **fields
        )
        roster.add_players(session, by, names, computer=True)
    return session


def computer_names(count: int) -> list[str]:
    """'Bot Orca' and so on, and then 'Bot Orca 2'."""
    laps = ["", *(f" {lap}" for lap in range(2, count // len(_CREATURES) + 2))]
    return [f"Bot {name}{lap}" for lap, name in islice(product(laps, _CREATURES), count)]
