"""Making a line that somebody typed harmless wherever it is shown."""

import unicodedata

# Emoji sequences and several scripts need these two; other format characters only hide or
# reorder text.
_JOINERS = "\u200c\u200d"
_DROPPED_CATEGORIES = {"Cc", "Cf", "Cs"}
# Letters and symbols that draw nothing, and the two characters that XML forbids.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\ufffe\uffff"
# No script needs more accents on one letter, and NFC takes quadratic time to sort them.
_MOST_MARKS = 30
_SENTENCE_ENDS = tuple(".!?…。！？؟।")
_CLOSERS = "\"'”’“»«)]"


def clean_line(text: str) -> str:
    """One line in NFC, with single spaces and no control or direction characters."""
    kept, marks = [], 0
    for char in " ".join(text.split()):
        category = unicodedata.category(char)
        if char in _BLANKS or (category in _DROPPED_CATEGORIES and char not in _JOINERS):
            continue
        marks = marks + 1 if category[0] == "M" else 0
        if marks <= _MOST_MARKS:
            kept.append(char)
    return unicodedata.normalize("NFC", " ".join("".join(kept).split())).strip(" " + _JOINERS)


def clean_paragraphs(text: str) -> str:
    """Like `clean_line`, but keeping the line breaks."""
    return "\n".join(clean_line(line) for line in text.splitlines()).strip()


def as_sentence(text: str) -> str:
    """With a full stop if it has none, so that it does not run into the next sentence."""
    if not text or text.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS):
        return text
    return text.rstrip(",;: ") + "."


def join_sentences(*sentences: str) -> str:
    """Empty ones are left out. The last stays as it was typed."""
    told = [sentence for sentence in sentences if sentence]
    return " ".join([*map(as_sentence, told[:-1]), *told[-1:]])
