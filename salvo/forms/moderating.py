"""The forms of the moderator's moves."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.web.fields import LineField
from salvo.domain.position import Position
from sessions_app.forms.actions import AS_TYPED, MoveForm
from sessions_app.forms.fields import MomentField

Data = Mapping[str, Any] | None


class NextShotsForm(MoveForm):
    next_shots = forms.IntegerField(label=_("Shots each in the next round"))

    def __init__(self, data: Data, planned: int, allowed: range) -> None:
        super().__init__(data, initial={"next_shots": planned})
        self.fields["next_shots"].widget.attrs.update(min=allowed[0], max=allowed[-1])


class PublishForm(NextShotsForm):
    next_shots = forms.IntegerField(label=_("Shots each in the next round"), required=False)
    previewed = forms.CharField(required=False, widget=forms.HiddenInput)


class DeadlineForm(MoveForm):
    """Reads and shows its time in the session's zone."""

    deadline = MomentField(label=_("New deadline"))

    def __init__(self, data: Data, zone: ZoneInfo, suggested: datetime) -> None:
        super().__init__(data, initial={"deadline": timezone.make_naive(suggested, zone)})
        self.zone = zone
        words = _("In %(zone)s time.") % {"zone": zone.key.replace("_", " ")}
        self.fields["deadline"].help_text = words

    def full_clean(self) -> None:
        with timezone.override(self.zone):
            super().full_clean()


class SubstituteForm(MoveForm):
    player = forms.TypedChoiceField(label=_("In place of"), coerce=int)
    name = LineField(label=_("The substitute’s name"), widget=forms.TextInput(AS_TYPED))

    def __init__(self, data: Data, position: Position) -> None:
        super().__init__(data)
        players = [(player, position.label(player)) for player in position.game.active]
        choices = [("", _("Choose a player")), *players]
        self.fields["player"].choices = choices  # type: ignore[attr-defined]
