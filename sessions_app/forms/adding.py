"""The forms with which a host adds players."""

from django import forms
from django.utils.translation import gettext_lazy

from sessions_app.forms.lists import ListForm


class OneNameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Radio name or nickname"),
        error_messages={"required": gettext_lazy("Give a radio name or nickname.")},
        widget=forms.TextInput(attrs={"autocomplete": "off", "dir": "auto"}),
    )


class NameListForm(ListForm):
    paste_field = "names"
    names = forms.CharField(
        label=gettext_lazy("Names"),
        help_text=gettext_lazy("A sign-up list as it stands, or cells copied from a spreadsheet."),
        required=False,
        strip=False,  # Blank lines at the top count towards the row numbers.
        widget=forms.Textarea(attrs={"rows": 6, "spellcheck": "false"}),
    )
