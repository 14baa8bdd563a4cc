"""The reasons and choices with which a host stops, ends or restarts play, or takes a player out."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from common.fields import LineField
from sessions_app.forms.fields import SENTENCE_LIMIT
from sessions_app.models import Session


class MoveForm(forms.Form):
    """For a change that must not be made from a stale page. `confirm` insists on its `move`."""

    # The latest move that the page showed: see `domain.change.require_move`.
    move = forms.CharField(required=False, widget=forms.HiddenInput)


class PauseForm(forms.Form):
    reason = LineField(
        label=gettext_lazy("Reason"),
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy("Everybody sees this."),
    )


class ReasonForm(PauseForm, MoveForm):
    """A public reason for a change that, unlike a pause, depends on the latest move."""


class ResumeForm(forms.Form):
    reason = LineField(
        label=gettext_lazy("Reason (optional)"),
        required=False,
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy("Everybody sees this."),
    )


class CloseForm(ResumeForm):
    """`close/` is a public route that takes a bare POST, so `move` is checked only if sent."""

    move = MoveForm.base_fields["move"]


class PrivateReasonForm(MoveForm):
    reason = LineField(
        label=gettext_lazy("Reason"),
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy("Only the hosts, the admin and this player see it."),
    )
    effect = LineField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, effect: str) -> None:
        super().__init__(data, initial={"effect": effect})


class RestartForm(ReasonForm):
    reopen = forms.BooleanField(
        required=False, label=gettext_lazy("Open registration again, for latecomers")
    )

    def __init__(self, data: Any, session: Session) -> None:
        super().__init__(data)
        self.fields["reopen"].initial = not session.is_locked
        if session.is_playoff:
            del self.fields["reopen"]


class RematchForm(MoveForm):
    carry_roster = forms.BooleanField(
        required=False,
        label=gettext_lazy("Carry over the roster"),
        help_text=gettext_lazy(
            "Everybody who was not disqualified is on it at once. They can withdraw, and others "
            "can join."
        ),
    )


class NoticeForm(forms.Form):
    text = LineField(
        label=gettext_lazy("Notice"),
        required=False,
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy(
            "It replaces the last one on every page. Send it empty to take that one down."
        ),
    )
