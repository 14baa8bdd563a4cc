"""Game codes, rejoin codes and pairing numbers: made to be read aloud and typed on a phone."""

import re
import secrets
import unicodedata
from urllib.parse import unquote

from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from common.errors import Refused

# No 0/O and no 1/I/L.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_GAME_CODE_LENGTH = 6
# A try-out's code is never read out, and is not from the stock that games and series share.
TRYOUT_PREFIX = "0TRY"
REJOIN_CODE_LENGTH = 12  # 59 bits
# Far more than any code with its spaces. Normalising a long text can be slow.
_MOST_READ = 200
_LONGEST_LINK = 2_000
_SLASHED_ZEROS = str.maketrans(dict.fromkeys("Ø∅⌀", "0"))
# The addresses of a game, a series and their hosts' pages, and the home page's own form.
_CODE_IN_LINK = re.compile(r"(?:/(?:g|s|organize|series)/|[?&]code=)([\w-]+)", re.I)


def normalize(text: str) -> str:
    """A code as typed, without its case, spaces and punctuation. A slashed zero is a zero."""
    plain = unicodedata.normalize("NFKC", text[:_MOST_READ]).upper()
    return "".join(filter(str.isalnum, plain.translate(_SLASHED_ZEROS)))


def fold_code(text: str) -> str:
    """The form in which codes are compared: normalized, and with every letter O as a zero.

    Codes with the same fold are *twins*. Release 1.0.0 could issue both, and then an exact
    match wins.
    """
    return normalize(text).replace("O", "0")


def game_code_in(text: str) -> str:
    """The normalized code of a game or series, whether it was typed or pasted as a link."""
    link = _CODE_IN_LINK.search(unquote(text[:_LONGEST_LINK]))
    return normalize(link[1] if link else text)


def looks_like_rejoin_code(text: str) -> bool:
    code = normalize(text)
    return len(code) == REJOIN_CODE_LENGTH and set(code) <= set(_ALPHABET)


def clean_chosen_code(text: str) -> str:
    code = normalize(text)
    if not re.fullmatch(r"[A-Z0-9]{4,12}", code):
        raise Refused(_("A game code has 4 to 12 letters (A to Z) and digits."), field="code")
    if code.startswith(TRYOUT_PREFIX):
        sentence = _("Codes that begin with %(start)s are kept for try-outs.")
        raise Refused(sentence % {"start": TRYOUT_PREFIX}, field="code")
    return code


def new_tryout_code() -> str:
    return TRYOUT_PREFIX + get_random_string(8, _ALPHABET)


def new_game_code() -> str:
    return get_random_string(_GAME_CODE_LENGTH, _ALPHABET)


def new_rejoin_code() -> str:
    return get_random_string(REJOIN_CODE_LENGTH, _ALPHABET)


def new_pairing_number() -> str:
    """Five digits, so that nobody takes it for a Fleet Seed."""
    return str(10_000 + secrets.randbelow(90_000))
