"""Fitting text into a service's limit on the length of one message."""

# In the order in which they are tried: between lines, between the items of a list, between words.
_BREAKS = ("\n", ", ", " ")


def length(text: str) -> int:
    """In UTF-16 units, where an emoji is two. No service counts more than that."""
    return len(text.encode("utf-16-le")) // 2


def split(text: str, limit: int) -> list[str]:
    """Parts that end at line ends. Only a line that is too long by itself is broken."""
    parts, rest = [], text.strip()
    while length(rest) > limit:
        end = _best_end(rest, limit)
        parts.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return [*parts, rest]


def _best_end(text: str, limit: int) -> int:
    fitting = text.encode("utf-16-le")[: 2 * limit].decode("utf-16-le", errors="ignore")
    for mark in _BREAKS:
        if (at := fitting.rfind(mark)) > 0:
            return at + len(mark)
    # A backslash must stay with the character that it makes harmless.
    backslashes = len(fitting) - len(fitting.rstrip("\\"))
    return len(fitting) - backslashes % 2
