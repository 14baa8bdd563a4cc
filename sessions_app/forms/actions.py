"""The small forms behind hosts' and players' actions."""

from typing import Any

from django import forms

from common.web.fields import LineField
from sessions_app.forms.fields import SENTENCE_LIMIT, MomentField, MoveField, SwitchField
from sessions_app.rules.names import NAME_LIMIT

AS_TYPED = {"autocomplete": "off", "autocorrect": "off", "spellcheck": "false"}


class MoveForm(forms.Form):
    move = MoveField()


class ReasonForm(MoveForm):
    reason = LineField(max_length=SENTENCE_LIMIT, help_text="Everybody sees this.")


class OptionalReasonForm(MoveForm):
    reason = LineField(
        label="Reason (optional)",
        required=False,
        max_length=SENTENCE_LIMIT,
        help_text="Everybody sees this.",
    )


class PrivateReasonForm(MoveForm):
    reason = LineField(
        max_length=SENTENCE_LIMIT, help_text="Only the hosts, the admin and this player see it."
    )


class RestartForm(ReasonForm):
    reopen = SwitchField(initial=False, label="Open registration again, for latecomers")


class NoticeForm(forms.Form):
    text = LineField(
        label="Notice",
        required=False,
        max_length=SENTENCE_LIMIT,
        help_text="It replaces the last one on every page. Send it empty to take that one down.",
    )


class NameForm(forms.Form):
    """The services check the name itself, so that every way in has the same rules."""

    name = LineField(
        label="Radio name or nickname",
        widget=forms.TextInput(AS_TYPED),
        error_messages={
            "required": "Give a radio name or nickname.",
            "too_long": f"A name has {NAME_LIMIT} characters at most.",
        },
    )


class JoinForm(NameForm):
    second_player = forms.BooleanField(required=False, widget=forms.HiddenInput)
    read = forms.IntegerField(required=False, widget=forms.HiddenInput)


class GameCodeForm(forms.Form):
    code = LineField(
        label="Game code",
        widget=forms.TextInput({**AS_TYPED, "autocapitalize": "characters", "class": "code"}),
        error_messages={"required": "Type the game code that the organizer gave out."},
    )


class RejoinForm(forms.Form):
    rejoin_code = LineField(
        widget=forms.TextInput({**AS_TYPED, "autocapitalize": "characters", "class": "code"}),
        help_text="Twelve letters and digits, under Help on your board. It is not your Fleet Seed.",
    )


class PairingNumberForm(forms.Form):
    number = LineField(
        label="Pairing number",
        widget=forms.TextInput({**AS_TYPED, "inputmode": "numeric", "class": "code"}),
    )


class FloodForm(forms.Form):
    since = MomentField(label="Remove everybody who joined from", widget=forms.Select)

    def __init__(self, data: Any, moments: list[tuple[str, str]]) -> None:
        super().__init__(data)
        self.fields["since"].widget.choices = moments
