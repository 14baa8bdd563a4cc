"""Cleaning what people type, so that it is harmless wherever it is shown."""

import unicodedata

# How many names a sentence lists before it counts the rest.
SAYABLE = 6

# Emoji sequences and several scripts need these two; other format characters only hide or
# reorder text.
_JOINERS = "\u200c\u200d"
_DROPPED_CATEGORIES = {"Cc", "Cf", "Cs"}
# Letters and symbols that draw nothing, and the two characters that XML forbids.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\ufffe\uffff"


def clean_line(text: str) -> str:
    """One line in NFC, with single spaces and no control or direction characters."""
    visible = "".join(char for char in " ".join(text.split()) if _is_kept(char))
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def clean_paragraphs(text: str) -> str:
    """Like `clean_line`, but keeping the line breaks."""
    return "\n".join(clean_line(line) for line in text.splitlines()).strip()


def list_words(words: list[str], most: int = SAYABLE, total: int = 0) -> str:
    """'A, B and C', cut short after `most`. Give `total` if `words` are only the first of them."""
    total = total or len(words)
    if total > most + 1:
        words = [*words[:most], f"{total - most:,} others"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def count_of(number: int, noun: str) -> str:
    """'1 fleet', '2 fleets'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _is_kept(char: str) -> bool:
    if char in _JOINERS:
        return True
    return unicodedata.category(char) not in _DROPPED_CATEGORIES and char not in _BLANKS
