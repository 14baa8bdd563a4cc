"""Lists and counts in English, without Django, for records and commands."""

# How many names a sentence lists before it counts the rest.
SAYABLE = 6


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
