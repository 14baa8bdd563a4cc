"""The codes that people type: a game's, a rejoin code and a pairing number."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.fields import LineField
from sessions_app.forms.fields import AS_TYPED
from sessions_app.models import Session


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
