"""Lists and numbers inside a sentence, in the active language."""

import re
from collections.abc import Sequence

from django.utils.formats import number_format
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

# How many names a sentence lists before it counts the rest.
SAYABLE = 6
# Isabel, Hilda and Yvonne begin with the vowel i. Hierro and Yolanda do not.
_I_SOUND = re.compile(r"\W*(?:[iíìîïİ]|h[ií](?![aeouáéóú])|y[^\W\d_aeiouáéíóú])", re.IGNORECASE)


def number(value: int) -> str:
    """With its thousands marked: '9,000'."""
    return number_format(value, force_grouping=True)


def without_pings(text: str) -> str:
    """For text that a person pastes into a chat or forum, where "@everyone" would call everyone.

    A backslash does not stop every forum from making a mention, but a full-width at sign does.
    """
    return text.replace("@", "＠")


def list_words(words: Sequence[str], most: int = SAYABLE, total: int = 0) -> str:
    """'A, B and C', cut short after `most`. Give `total` if `words` are only the first of them."""
    total = total or len(words)
    if total > most + 1:
        rest = total - most
        others = ngettext("%(count)s other", "%(count)s others", rest) % {"count": number(rest)}
        words = [*words[:most], others]
    if words and _I_SOUND.match(words[-1]):
        # Translators: Spanish says "Ana e Isabel". Most languages use their usual word.
        return get_text_list(list(words), pgettext("before the sound i", "and"))
    return get_text_list(list(words), _("and"))
