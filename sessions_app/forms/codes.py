"""The codes that people type: a game's, a rejoin code and a pairing number."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy

from common.fields import LineField
from sessions_app.forms.fields import AS_TYPED
from sessions_app.models import Session
from sessions_app.models.games import Game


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
    )

    def __init__(self, data: Any, session: Session | None, typed: str = "") -> None:
        super().__init__(data, initial={"rejoin_code": typed})
        self.fields["rejoin_code"].help_text = (session.game if session else Game).rejoin_code_help


class PairingNumberForm(forms.Form):
    number = LineField(
        label=gettext_lazy("Pairing number"),
        widget=forms.TextInput({**AS_TYPED, "inputmode": "numeric", "class": "code"}),
    )
