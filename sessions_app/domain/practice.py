"""Rehearsals against fleets that the computer runs. Real phones may join them too."""

from itertools import islice, product
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from sessions_app.domain import roster
from sessions_app.domain.creation import create_session
from sessions_app.models import Session

_USUAL_PLAYERS = 6

# The shortest come first, since a phone has little room for a rival's name.
_CREATURES = (  # noqa: SIM905
    "Orca Seal Tern Ibis Eider Fulmar Gannet Marlin Puffin Quahog Urchin Walrus Dolphin Halibut "
    "Lobster Narwhal Vaquita Barnacle Albatross Cormorant Jellyfish Kittiwake Razorbill"
).split()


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
