"""Choosing which players get a private message, and under which forum names."""

import re
from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from outbox.domain.private_messages import Recipient
from outbox.forms.destinations import ForumNameField
from outbox.models import Delivery

_TAKEN_CARE_OF = (Delivery.State.SENT, Delivery.State.WAITING)
# Every Discourse forum has these groups, and a message to a group reaches all its members.
_GROUPS = re.compile(r"everyone|admins|moderators|staff|trust_level_\d", re.IGNORECASE)


class RecipientsForm(forms.Form):
    """Its fields are named by seat, so a preview cannot pass from a player to their substitute."""

    def __init__(self, data: QueryDict | None, recipients: Sequence[Recipient]) -> None:
        super().__init__(data)
        self.recipients = recipients
        for each in recipients:
            has_had_one = each.earlier is not None and each.earlier.state in _TAKEN_CARE_OF
            tick = f"send_{each.seat_id}"
            is_ticked = each.is_name_known and not has_had_one
            self.fields[tick] = forms.BooleanField(required=False, initial=is_ticked)
            name = self.fields[f"to_{each.seat_id}"] = ForumNameField(
                label=_("Forum name of %(name)s") % {"name": each.name},
                initial=each.likely_forum_name,
                required=data is not None and tick in data,
                error_messages={"required": _("Give their forum name, or untick them.")},
            )
            if not name.required:
                name.validators = []

    def rows(self) -> list[tuple[Recipient, forms.BoundField, forms.BoundField]]:
        return [
            (each, self[f"send_{each.seat_id}"], self[f"to_{each.seat_id}"])
            for each in self.recipients
        ]

    def clean(self) -> None:
        if self.errors:
            return
        addressed = self.addressed()
        if not addressed:
            self.add_error(None, _("Tick at least one player."))
        first_with: dict[str, Recipient] = {}
        for each, forum_name in addressed:
            if _GROUPS.fullmatch(forum_name):
                words = _("That is the name of a group, whose members would all see the ships.")
                self.add_error(f"to_{each.seat_id}", words)
            elif (first := first_with.setdefault(forum_name.casefold(), each)) is not each:
                words = _("%(name)s has that forum name too. Nobody may see two players’ ships.")
                self.add_error(f"to_{each.seat_id}", words % {"name": first.name})

    def addressed(self) -> list[tuple[Recipient, str]]:
        values = self.cleaned_data
        return [
            (each, values[f"to_{each.seat_id}"])
            for each in self.recipients
            if values[f"send_{each.seat_id}"]
        ]
