"""The preview that a list of names, points or orders gets before any of it is saved.

A list is too long for an address, and orders are secret, so its preview answers a POST. That POST
changes nothing, and the list travels in the page until the host saves it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from common.errors import Refused
from common.refusals import Attempt
from sessions_app.forms import lists
from sessions_app.forms.lists import LINES_A_PAGE, Checklist, ListForm
from sessions_app.rules.name_lists.lines import Doubt
from sessions_app.views.confirming import REFUSED

# Lines with any other doubt get a box in which to correct them.
_NO_PLAYER = (Doubt.HEADING, Doubt.TITLE, Doubt.REMARK, Doubt.EMPTY)
_NOT_MISREAD = (None, *_NO_PLAYER, Doubt.RESERVE, Doubt.WITHDRAWN)


@dataclass(frozen=True)
class Preview:
    """`page` renders the page from a status and a context. `add` saves the ticked lines."""

    request: HttpRequest
    page: Callable[..., HttpResponse]
    objections: lists.Objections
    add: Callable[[Checklist], HttpResponse]
    corrected: lists.Correction = lists.typed_correction

    def answer(self, form: ListForm) -> HttpResponse:
        if "list" in self.request.POST:
            with Attempt() as attempt:
                return self._continue(Checklist.from_post(self.request.POST, self.corrected))
            return self.page(status=REFUSED, refusal=attempt.refusal)
        return self._begin(form) if form.is_valid() else self.page(status=REFUSED, list_form=form)

    def _begin(self, form: ListForm) -> HttpResponse:
        checklist = Checklist(form.lines, set(), form.cleaned_data.get("reason", ""))
        if all(choice.chosen is not None for choice in form.choices):
            checklist.ticked = checklist.undoubted - checklist.obstacles(self.objections).keys()
        if (count := len(form.lines)) > LINES_A_PAGE:  # What needs a look must not hide at the end.
            order = sorted(range(count), key=checklist.ticked.__contains__)
            checklist.lines = [form.lines[place] for place in order]
            checklist.ticked = set(range(count - len(checklist.ticked), count))
        has_choice = any(len(each.columns) > 1 or each.chosen is None for each in form.choices)
        return self._show(
            checklist,
            choices=form.choices if has_choice else [],
            packed_sheets=has_choice and form.pack_sheets(),
            has_sheets=len(form.sheets) > 1,
            is_encoding_guessed=form.sheets[0].is_encoding_guessed,
        )

    def _continue(self, checklist: Checklist) -> HttpResponse:
        if self.request.POST.get("action") != "add":
            return self._show(checklist)
        with Attempt() as attempt:
            if not checklist.ticked:
                raise Refused(_("No name is ticked."))
            obstacles = checklist.obstacles(self.objections)
            if blocked := checklist.ticked & obstacles.keys():
                raise Refused(obstacles[min(blocked)])
            return self.add(checklist)
        refusal = _("Nothing was saved. %(reason)s") % {"reason": attempt.refusal}
        return self._show(checklist, status=REFUSED, refusal=refusal)

    def _show(self, checklist: Checklist, **context: Any) -> HttpResponse:
        data, obstacles = self.request.POST, checklist.obstacles(self.objections)
        blocked = checklist.ticked & obstacles.keys()
        checklist.ticked -= blocked
        page = checklist.page(data.get("page") or data.get("shown"))
        if blocked:
            page = checklist.page(min(blocked) // LINES_A_PAGE + 1)
        is_editing = data.get("action") == "edit"
        rows = [
            {
                "place": str(place),
                "line": (line := checklist.lines[place]),
                "is_ticked": place in checklist.ticked,
                "is_blocked": place in blocked,
                "reason": obstacles.get(place) or (line.doubt and _(line.doubt.value)),
                "is_correctable": place in obstacles
                or line.doubt not in _NOT_MISREAD
                or (is_editing and place in checklist.ticked),
            }
            for place in page
        ]
        return self.page(
            list=checklist.pack(),
            reason=checklist.reason,
            page=page,
            rows=rows,
            ticked_count=len(checklist.ticked),
            has_corrections=any(row["is_correctable"] for row in rows),
            is_editing=is_editing,
            **context,
        )
