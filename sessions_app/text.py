"""Paragraphs that people type, and lists and counts in sentences."""

from accounts.text import clean_line

# How many names a sentence lists before it counts the rest.
SAYABLE = 6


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
