"""Comparing hosts' names fairly."""

import unicodedata


def fold_username(username: str) -> str:
    """The form in which sign-in names are compared, since phones capitalise what is typed."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())
