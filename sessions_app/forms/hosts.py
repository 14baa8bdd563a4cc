"""Choosing a co-host."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from sessions_app.models import Hosted


class CohostForm(forms.Form):
    # Any active host is valid, listed or not, so a repeated form gets the domain's own sentence.
    host = forms.ModelChoiceField(
        User.objects.filter(is_active=True),
        label=gettext_lazy("Host"),
        to_field_name="slug",
        error_messages={"invalid_choice": gettext_lazy("That host has no active account here.")},
    )

    def __init__(self, data: Any, hosted: Hosted) -> None:
        super().__init__(data)
        others = User.objects.filter(is_active=True).exclude(pk=hosted.organizer_id)
        others = others.exclude(pk__in=hosted.cohosts.all()).order_by("folded_username")
        self.candidates = [(host.slug, host.both_names) for host in others]
        self.fields["host"].widget.choices = [("", _("Choose a host")), *self.candidates]
