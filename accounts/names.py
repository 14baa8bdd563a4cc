"""Making hosts' names safe to show and fair to compare."""

import unicodedata

# Persian, the Indic scripts and emoji sequences cannot be written without these two.
_JOINERS = "\u200c\u200d"
_UNPRINTABLE = {"Cc", "Cf", "Cs"}
# Classed as letters or symbols, but drawn as nothing.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


def clean_display_name(text: str) -> str:
    """One line in NFC, without control, direction or other invisible characters."""
    kept = "".join(filter(_is_kept, text))
    return unicodedata.normalize("NFC", " ".join(kept.split())).strip(" " + _JOINERS)


def _is_kept(character: str) -> bool:
    if character.isspace() or character in _JOINERS:
        return True
    return character not in _BLANKS and unicodedata.category(character) not in _UNPRINTABLE


def fold_username(username: str) -> str:
    """The form in which sign-in names are compared, since phones capitalise what is typed."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())
