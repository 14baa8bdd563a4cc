"""The status of a page that holds a form."""

from http import HTTPStatus

from django import forms


def form_status(form: forms.BaseForm) -> HTTPStatus:
    if any(form.has_error(field, "throttled") for field in form.errors):
        return HTTPStatus.TOO_MANY_REQUESTS
    return HTTPStatus.UNPROCESSABLE_ENTITY if form.errors else HTTPStatus.OK
