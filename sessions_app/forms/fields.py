"""Form fields that both games use."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.fields import TEXT_LIMIT, LineField
from common.text import clean_paragraphs

# Short enough to say on the air, and to travel in the feed.
SENTENCE_LIMIT = 280
AS_TYPED = {"autocomplete": "off", "autocorrect": "off", "spellcheck": "false"}


class ParagraphsField(LineField):
    def __init__(self, *, rows: int = 3, **kwargs: Any) -> None:
        kwargs.setdefault("max_length", TEXT_LIMIT)
        super().__init__(widget=forms.Textarea({"rows": rows}), **kwargs)

    def tidy(self, text: str) -> str:
        return clean_paragraphs(text)


class MomentField(forms.DateTimeField):
    """A date and time in the current time zone, which the form sets."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone" or not error.params:
                raise
            return _across_change_of_clocks(error.params["datetime"])

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 2000 <= value.year <= 2200:
            raise forms.ValidationError(_("Give a year between 2000 and 2200."))


class ZoneSelect(forms.Select):
    """Django's own includes two templates for each option, which is slow for 600 time zones."""

    template_name = "sessions/parts/zone_select.html"


class LanguageField(forms.ChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label=gettext_lazy("Language on the air and in posts"),
            choices=settings.LANGUAGES,
            help_text=gettext_lazy("Each player still reads the pages in their own language."),
        )

    def validate(self, value: str) -> None:
        if value and not self.valid_value(value):
            sentence = _("%(language)s is not a language of this site. Choose one of: %(codes)s.")
            codes = ", ".join(code for code, _name in settings.LANGUAGES)
            raise forms.ValidationError(sentence % {"language": value[:20], "codes": codes})
        super().validate(value)


def _across_change_of_clocks(typed: datetime) -> datetime:
    """A time that comes twice is the first of the two, as in a series' schedule."""
    moment = timezone.make_aware(typed).astimezone(UTC)
    shown = timezone.make_naive(moment)
    if shown != typed:
        words = _(
            "There is no %(time)s on that day in %(zone)s, because the clocks go forward. "
            "Choose another time, such as %(later)s."
        )
        zone = timezone.get_current_timezone_name().replace("_", " ")
        times = {"time": f"{typed:%H:%M}", "later": f"{shown:%H:%M}"}
        raise forms.ValidationError(words % {**times, "zone": zone})
    return moment
