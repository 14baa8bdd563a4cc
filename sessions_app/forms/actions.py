"""The small forms behind hosts' and players' actions."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.web.fields import LineField
from sessions_app.forms.fields import SENTENCE_LIMIT, MomentField, MoveField
from sessions_app.models import Session
from sessions_app.rules.names import NAME_LIMIT

AS_TYPED = {"autocomplete": "off", "autocorrect": "off", "spellcheck": "false"}


class MoveForm(forms.Form):
    """For a change that must not be made from a stale page. `confirm` insists on its `move`."""

    move = MoveField()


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

    move = MoveField()


class PrivateReasonForm(MoveForm):
    reason = LineField(
        label=gettext_lazy("Reason"),
        max_length=SENTENCE_LIMIT,
        help_text=gettext_lazy("Only the hosts, the admin and this player see it."),
    )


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


class GameCodeForm(forms.Form):
    code = LineField(
        label=gettext_lazy("Game code"),
        widget=forms.TextInput({**AS_TYPED, "autocapitalize": "characters", "class": "code"}),
        error_messages={
            "required": gettext_lazy("Type the game code that the organizer gave out.")
        },
    )


class RejoinForm(forms.Form):
    rejoin_code = LineField(
        label=gettext_lazy("Rejoin code"),
        widget=forms.TextInput({**AS_TYPED, "autocapitalize": "characters", "class": "code"}),
        help_text=gettext_lazy("Twelve letters and digits, under Help on your board."),
    )

    def __init__(self, data: Any, session: Session | None, typed: str = "") -> None:
        super().__init__(data, initial={"rejoin_code": typed})
        if session and session.game.has_seeds:
            self.fields["rejoin_code"].help_text = _(
                "Twelve letters and digits, under Help on your board. It is not your Fleet Seed."
            )


class PairingNumberForm(forms.Form):
    number = LineField(
        label=gettext_lazy("Pairing number"),
        widget=forms.TextInput({**AS_TYPED, "inputmode": "numeric", "class": "code"}),
    )


class FloodForm(forms.Form):
    since = MomentField(label=gettext_lazy("Remove everybody who joined from"), widget=forms.Select)

    def __init__(self, data: Any, moments: list[tuple[str, str]]) -> None:
        super().__init__(data)
        self.fields["since"].widget.choices = moments
