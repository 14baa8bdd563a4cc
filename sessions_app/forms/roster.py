"""Names: joining, renaming, adding players, and clearing a flood of them."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.fields import LineField
from sessions_app.forms.fields import AS_TYPED, MomentField
from sessions_app.forms.lists import ListForm
from sessions_app.models import Session
from sessions_app.rules.names import NAME_LIMIT


class NameForm(forms.Form):
    """The domain checks the name itself, so that every way in has the same rules."""

    name = LineField(widget=forms.TextInput(AS_TYPED))

    def __init__(self, data: Any, session: Session, initial: dict[str, str] | None = None) -> None:
        super().__init__(data, initial=initial)
        field = self.fields["name"]
        field.label, missing = session.game.name_label, session.game.name_missing
        too_long = _("A name has %(limit)s characters at most.") % {"limit": NAME_LIMIT}
        field.error_messages |= {"required": missing, "too_long": too_long}


class RenameForm(NameForm):
    """`same_person` is the answer to the question that a series asks about a name that it knows."""

    same_person = forms.BooleanField(required=False, widget=forms.HiddenInput)


class JoinForm(RenameForm):
    second_player = forms.BooleanField(required=False, widget=forms.HiddenInput)
    read = forms.IntegerField(required=False, widget=forms.HiddenInput)


class FloodForm(forms.Form):
    since = MomentField(label=gettext_lazy("Remove everybody who joined from"), widget=forms.Select)

    def __init__(self, data: Any, moments: list[tuple[str, str]]) -> None:
        super().__init__(data)
        self.fields["since"].widget.choices = moments


class NameListForm(ListForm):
    paste_field = "names"
    names = forms.CharField(
        label=gettext_lazy("Names"),
        help_text=gettext_lazy("A sign-up list as it stands, or cells copied from a spreadsheet."),
        required=False,
        strip=False,  # Blank lines at the top count towards the row numbers.
        widget=forms.Textarea(attrs={"rows": 6, "spellcheck": "false"}),
    )
