"""Game codes, rejoin codes and pairing numbers: made to be read aloud and typed on a phone."""

import re
import secrets
import unicodedata

from common.errors import Refused

# No 0/O and no 1/I/L.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_GAME_CODE_LENGTH = 6
REJOIN_CODE_LENGTH = 12  # 59 bits
# Far more than any code with its spaces. Normalising a long text can be slow.
_MOST_READ = 200


def normalize(text: str) -> str:
    """A code as typed, without its case, spaces and punctuation."""
    plain = unicodedata.normalize("NFKC", text[:_MOST_READ]).upper()
    return "".join(filter(str.isalnum, plain))


def clean_chosen_code(text: str) -> str:
    code = normalize(text)
    if not re.fullmatch(r"[A-Z0-9]{4,12}", code):
        raise Refused("A game code has 4 to 12 letters (A to Z) and digits.")
    return code


def new_game_code() -> str:
    return _draw(_GAME_CODE_LENGTH)


def new_rejoin_code() -> str:
    return _draw(REJOIN_CODE_LENGTH)


def new_pairing_number() -> str:
    """Five digits, so that nobody takes it for a Fleet Seed."""
    return str(10_000 + secrets.randbelow(90_000))


def _draw(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))
