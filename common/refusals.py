"""How a refusal reaches the person who was refused.

A view makes its change, and returns the next page, inside one of these blocks. A refusal ends the
block, and the view goes on to show its form again, with what was typed and with `form_status`:

    if form.is_valid():
        with refusals.shown_on(form):
            post_notice(session, host, form.cleaned_data["text"])
            return redirect(session.dashboard_url)
    return render(request, "sessions/notice.html", {"form": form}, status=form_status(form))

A refusal that is raised outside such a block gets a page to itself, with the refusal's status.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Self

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from common.errors import Refused


@dataclass
class Attempt:
    """A block that a refusal ends. The refusal is given to `show`, and kept in `refusal`."""

    show: Callable[[Refused], object] | None = None
    refusal: Refused | None = None

    @property
    def status(self) -> int:
        return self.refusal.status if self.refusal else HTTPStatus.OK

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, Refused):
            return False
        self.refusal = error
        if self.show:
            self.show(error)
        return True


def shown_on(form: forms.BaseForm, field: str | None = None) -> Attempt:
    """Beside that field, or else at the head of the form."""
    return Attempt(lambda refusal: form.add_error(refusal.field or field, _error_for(refusal)))


def as_message(request: HttpRequest) -> Attempt:
    """For a lone button, where nothing was typed: at the top of the next page."""
    return Attempt(lambda refusal: messages.error(request, str(refusal)))


@contextmanager
def as_invalid() -> Iterator[None]:
    """For a form's `clean` methods."""
    try:
        yield
    except Refused as refusal:
        raise _error_for(refusal) from None


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a form that is not shown again. Its first error is raised as a refusal."""
    for errors in form.errors.values():
        raise Refused(errors[0])
    return form.cleaned_data


def form_status(form: forms.BaseForm) -> HTTPStatus:
    if any(form.has_error(field, "throttled") for field in form.errors):
        return HTTPStatus.TOO_MANY_REQUESTS
    return HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK


def _error_for(refusal: Refused) -> forms.ValidationError:
    is_throttled = refusal.status == HTTPStatus.TOO_MANY_REQUESTS
    return forms.ValidationError(str(refusal), code="throttled" if is_throttled else "refused")
