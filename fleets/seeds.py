"""Fleet Seeds: the four digits that a player says on the air."""

import re
from collections.abc import Sequence

from fleets.words import RADIO_WORDS, Token, plain, respell, tokenize

SEEDS = range(1000, 10000)

_LONGEST_TEXT = 200
_LABELS = ("fleet", "seed", "number", "figures")
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_LETTERS_FOR_ZEROS = re.compile(r"(?<![^\W\d])[oø]+(?![^\W\d])", re.I)
_IN_FULL = re.compile(r"(\d)thousand(?:(\d)hundred)?(?:and)?(\d\d?)?")


def parse_seed(text: str) -> int | None:
    """The seed in "4821", "4 8 2 1" or "four eight two one"; None if the text is anything else."""
    if len(text) > _LONGEST_TEXT:
        return None
    tokens = tokenize(plain(_LETTERS_FOR_ZEROS.sub(lambda run: "0" * len(run[0]), text)))
    return _read(tokens) or _read(respell(tokens, RADIO_WORDS))


def _read(tokens: Sequence[Token]) -> int | None:
    digits = _as_digits([token for token in tokens if token.word not in _LABELS])
    if in_full := _IN_FULL.fullmatch(digits):
        thousands, hundreds, rest = in_full.groups("0")
        digits = thousands + hundreds + rest.zfill(2)
    return int(digits) if re.fullmatch(r"[1-9]\d{3}", digits) else None


def _as_digits(tokens: Sequence[Token]) -> str:
    """The tokens run together, with every number in figures and other words left as they are."""
    parts: list[str] = []
    awaits_units = False
    for token in tokens:
        value = token.value
        part = token.word if value is None or token.is_figures else str(value)
        is_digit = value is not None and len(part) == 1
        if is_digit and parts and parts[-1] in _REPEATS:
            part *= _REPEATS[parts.pop()]
        elif is_digit and value and awaits_units:
            part = parts.pop()[0] + part
        awaits_units = not token.is_figures and value in range(20, 100, 10)
        parts.append(part)
    return "".join(parts)
