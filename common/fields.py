"""Form fields for text that other people will read."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from common.text import clean_line
from common.words import number

TEXT_LIMIT = 10_000


class LineField(forms.CharField):
    """One line of text, measured after invisible characters are taken out."""

    def to_python(self, value: Any) -> str:
        text = str(value or "")
        # Cleaning takes time, so what cannot possibly fit is refused as it comes.
        if len(text) > 2 * TEXT_LIMIT:
            limit = number(self.max_length or TEXT_LIMIT)
            usual = _("That is far too long: %(limit)s characters at most.") % {"limit": limit}
            raise forms.ValidationError(self.error_messages.get("too_long", usual))
        return self.tidy(text)

    def tidy(self, text: str) -> str:
        return clean_line(text)
