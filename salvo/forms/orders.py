"""The forms of players and moderators. The services check what the rules allow."""

from collections.abc import Mapping
from typing import Any

from django import forms

from salvo.rules.pasted_orders import MAX_MESSAGE
from sessions_app.forms.actions import AS_TYPED, MoveForm

Data = Mapping[str, Any] | None

_EXAMPLE = "Ada: D4 H12 M9\nBo: A1, B7, C3"


class _MessageField(forms.CharField):
    default_error_messages = {
        "max_length": f"A pasted message may be {MAX_MESSAGE:,} characters long at most."
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_MESSAGE, **kwargs)

    def to_python(self, value: Any) -> str:
        # A browser sends each line break as two characters, having counted it as one.
        return str(value or "").replace("\r\n", "\n").strip()


class OrdersForm(forms.Form):
    shots = _MessageField(error_messages={"required": "Choose at least one cell, such as D4."})
    round = forms.IntegerField(required=False, min_value=1, max_value=1_000_000)


class PasteForm(MoveForm):
    """`checked` is what the moderator was shown as understood, and is agreeing to."""

    player = forms.TypedChoiceField(label="From", coerce=int, empty_value=None, required=False)
    message = _MessageField(
        widget=forms.Textarea({"rows": 3, "placeholder": _EXAMPLE, **AS_TYPED}),
        error_messages={"required": "Paste a message, or type the shots."},
    )
    checked = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Data, players: Mapping[int, str], chosen: str = "") -> None:
        super().__init__(data, initial={"player": chosen})
        choices = [("", "Several players, a line each"), *players.items()]
        self.fields["player"].choices = choices  # type: ignore[attr-defined]
