"""The forms of Salvo: its settings, the moderator's moves, and those that carry shots."""

import re
from collections.abc import Mapping
from datetime import time
from typing import Any, Self

from django import forms
from django.http import QueryDict
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from common.errors import Refused
from common.fields import LineField
from salvo.domain.orders.choosing import Answer
from salvo.domain.orders.pastes import Review
from salvo.domain.position import Position
from salvo.rules.options import LONGEST_ROUND, Resolves, default_options, round_length
from salvo.rules.pasted_orders import MAX_MESSAGE, MOST_MESSAGES
from sessions_app.forms.fields import AS_TYPED, MomentField
from sessions_app.forms.lifecycle import MoveForm
from sessions_app.forms.lists import Choice, ListForm
from sessions_app.forms.settings import InZoneForm
from sessions_app.rules.name_lists.columns import Column
from sessions_app.rules.name_lists.lines import Line
from sessions_app.rules.names import NAME_LIMIT, exact_fold

Data = Mapping[str, Any] | None
_EXAMPLE = "Ada: D4 H12 M9\nBo: A1, B7, C3"

# The kind of deadline to which each of these fields belongs.
_CADENCE = {"length": "duration", "time": "fixed", "weekdays": "fixed"}


class OptionsForm(forms.Form):
    template_name = "salvo/parts/options.html"

    resolves = forms.ChoiceField(
        label=_("How rounds are resolved"),
        choices=[
            (Resolves.MODERATOR.value, _("I publish each round")),
            (Resolves.DEADLINE.value, _("Automatically, at the deadline")),
            (Resolves.ALL_IN.value, _("Automatically, once all orders are in or at the deadline")),
        ],
        widget=forms.RadioSelect,
        help_text=_("If players send orders by private message, publish the rounds yourself."),
    )
    deadline = forms.ChoiceField(
        label=_("When orders are due"),
        choices=[
            ("duration", _("A set time after the round opens")),
            ("fixed", _("At a time of day")),
        ],
        widget=forms.RadioSelect,
    )
    length = forms.IntegerField(label=_("Length of a round"), min_value=1, max_value=9999)
    unit = forms.ChoiceField(
        label=_("Counted in"),
        choices=[("minutes", _("minutes")), ("hours", _("hours")), ("days", _("days"))],
    )
    time = forms.TimeField(
        label=_("Time of day"),
        widget=forms.TimeInput({"type": "time"}, format="%H:%M"),
        help_text=_("In the session's time zone. A round then lasts twelve hours at least."),
    )
    weekdays = forms.TypedMultipleChoiceField(
        label=_("On these days"),
        choices=list(WEEKDAYS.items()),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    orders_ahead = forms.BooleanField(
        required=False,
        label=_("Orders ahead"),
        help_text=_("Players may leave orders for up to three later rounds."),
    )
    substitutes = forms.BooleanField(
        required=False,
        label=_("Substitutes"),
        help_text=_("You may give a player’s place to somebody new."),
    )
    announced_sinkings = forms.BooleanField(
        required=False,
        label=_("Announced sinkings"),
        help_text=_("Results say where each sunk ship lay, but not whose it was."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**default_options(), **self.initial}
        # The page hides the kind of deadline that is not chosen, so those fields may be empty.
        for name in _CADENCE:
            self.fields[name].required = False

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        for name, kind in _CADENCE.items():
            if name in self.errors or values[name]:
                continue
            if values.get("deadline") != kind:
                values[name] = self.initial[name]
            elif name == "weekdays":
                self.add_error(name, _("Choose at least one day."))
            else:
                self.add_error(name, self.fields[name].error_messages["required"])
        if self.errors:
            return values
        if isinstance(values["time"], time):
            values["time"] = values["time"].isoformat("minutes")
        if round_length(values) > LONGEST_ROUND:
            words = _("A round lasts %(days)s days at most.") % {"days": LONGEST_ROUND.days}
            self.add_error("length", words)
        return values


class NextShotsForm(MoveForm):
    next_shots = forms.IntegerField(label=_("Shots each in the next round"))

    def __init__(self, data: Data, planned: int, allowed: range) -> None:
        super().__init__(data, initial={"next_shots": planned})
        self.fields["next_shots"].widget.attrs.update(min=allowed[0], max=allowed[-1])


class PublishForm(NextShotsForm):
    next_shots = forms.IntegerField(label=_("Shots each in the next round"), required=False)
    previewed = forms.CharField(required=False, widget=forms.HiddenInput)


class DeadlineForm(InZoneForm, MoveForm):
    deadline = MomentField(label=_("New deadline"))


class SubstituteForm(MoveForm):
    player = forms.TypedChoiceField(label=_("In place of"), coerce=int)
    name = LineField(label=_("The substitute’s name"), widget=forms.TextInput(AS_TYPED))

    def __init__(self, data: Data, position: Position) -> None:
        super().__init__(data)
        players = [(player, position.label(player)) for player in position.game.active]
        choices = [("", _("Choose a player")), *players]
        self.fields["player"].choices = choices  # type: ignore[attr-defined]


class _MessageField(forms.CharField):
    default_error_messages = {
        "max_length": _("A pasted message may be 10,000 characters long at most.")
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MAX_MESSAGE, **kwargs)

    def to_python(self, value: Any) -> str:
        # A browser sends each line break as two characters, having counted it as one.
        return str(value or "").replace("\r\n", "\n").strip()


class OrdersForm(forms.Form):
    """It names its round, so that a retry can never become orders for the next one."""

    shots = _MessageField(error_messages={"required": _("Choose at least one cell, such as D4.")})
    round = forms.IntegerField(
        min_value=1,
        max_value=1_000_000,
        error_messages={
            "required": _("Those orders name no round, so they were not saved. Send them again.")
        },
    )
    # The chooser sends these two: that it was shown, and that it warned of resolving the round.
    chosen = forms.BooleanField(required=False)
    warned = forms.BooleanField(required=False)

    @property
    def answer(self) -> Answer | None:
        return _answer_in(self.data) if self.cleaned_data["chosen"] else None


class AheadForm(forms.Form):
    """One later round's box, whose fields end in its number. Emptying it takes its orders back.

    The page also sends what the box held at first (`was`), and the text for which it showed the
    chooser (`asked`).
    """

    shots = _MessageField(required=False)

    def __init__(self, data: QueryDict, number: int) -> None:
        super().__init__(data)
        self.number = number

    @classmethod
    def edited_in(cls, data: QueryDict) -> list[Self]:
        """Only these are saved, so an old page undoes nothing that another device saved."""
        found = (re.fullmatch(r"shots-([1-9][0-9]{0,5})", name) for name in data)
        boxes = (cls(data, int(match[1])) for match in found if match)
        return [box for box in boxes if box.typed != data.get(box.add_prefix("was"))]

    def add_prefix(self, field_name: str) -> str:
        return f"{field_name}-{self.number}"

    @property
    def typed(self) -> str:
        return str(self["shots"].data).replace("\0", "")

    @property
    def answer(self) -> Answer | None:
        was_asked = self.data.get(self.add_prefix("asked")) == self.typed
        return _answer_in(self.data, f"-{self.number}") if was_asked else None


class PasteForm(ListForm, MoveForm):
    """The moderator's paste or file, and the corrections that come back from its preview."""

    paste_field = "message"
    player = forms.TypedChoiceField(label=_("From"), coerce=int, empty_value=None, required=False)
    message = _MessageField(
        label=_("Message"),
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": _EXAMPLE, **AS_TYPED}),
    )

    def __init__(self, data: QueryDict | None, position: Position, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.review = Review(position, self.data.get("replacing", ""))
        players = sorted(self.review.players.items(), key=lambda each: _sort_key(each[0]))
        self.senders = [(name, position.label(player)) for name, player in players]
        choices = [(player, position.label(player)) for _name, player in players]
        self.fields["player"].choices = [("", _("Several players")), *choices]  # type: ignore[attr-defined]

    def read(self, columns: list[Column]) -> tuple[list[Choice], list[Line]]:
        cells = (cell for sheet in self.sheets for row in sheet.rows for cell in row.cells)
        if len(" ".join(cells)) > MAX_MESSAGE:
            raise Refused(str(_("That file has more than 10,000 characters. Paste a part of it.")))
        reader = self.review.reader(self.cleaned_data["player"])
        title = str(_("Where the senders are taken from"))
        senders = self.choose("column", title, *reader.columns_in(self.sheets))
        if len(lines := reader.lines_in(senders.column)) > MOST_MESSAGES:
            raise Refused(_("Paste %(most)s messages at most at a time.") % {"most": MOST_MESSAGES})
        return [senders], lines

    def corrected(self, data: QueryDict, line: Line, place: int, was_ticked: bool) -> Line | None:
        if (sender := data.get(f"name-{place}")) is None:
            return None
        return self.review.corrected(line, was_ticked, sender, _answer_in(data, f"-{place}"))


def _sort_key(name: str) -> str:
    """Alphabetical, with numbers by their value: "Sailor 9" comes before "Sailor 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(NAME_LIMIT), exact_fold(name))


def _answer_in(data: Mapping[str, Any], suffix: str = "") -> Answer:
    """The fields of salvo/parts/chooser.html."""
    assert isinstance(data, QueryDict)
    typed = str(data.get(f"typed{suffix}", "")).replace("\0", "").strip()
    return Answer(frozenset(data.getlist(f"ticked{suffix}")), typed[:MAX_MESSAGE])
