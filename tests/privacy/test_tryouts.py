"""To every device but its own, a try-out is a code that no game has (R25)."""

import re
from collections import defaultdict

import pytest
from django.contrib import admin
from django.test import Client
from django.urls import reverse

from sessions_app.models import Session
from tests.privacy.routes import ROUTES, url_table
from tests.support.games import phone_of

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("mode", ["radio", "salvo"])]


@pytest.fixture
def tryout(mode):
    phone = phone_of("Ada")
    phone.post("/play/", {"mode": mode})
    session = Session.objects.get()
    phone.post(f"/g/{session.code}/hurry/")
    phone.post(f"/g/{session.code}/orders/", {"round": 1, "shots": "A1"})
    return session


def addresses(code):
    values = defaultdict(lambda: "1", code=code)
    for name, (pattern, _view) in url_table().items():
        if "<str:code>" in pattern:
            path = "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda part: values[part[1]], pattern)
            yield from ((method, path) for method in ROUTES[name].methods)


@pytest.mark.slow
def test_no_route_answers_another_device(tryout, admin_client):
    own, answered = phone_of("Ada"), 0
    for method, path in addresses(tryout.code):
        # Its own device goes first, so that whatever could be kept has been.
        answer = own.get(path)
        assert answer.status_code < 500, path
        if answer.status_code == 200:
            answered += 1
            assert "no-store" in answer["Cache-Control"], path
        for other in (phone_of("Bo"), admin_client):
            assert other.generic(method, path).status_code == 404, (method, path)
    assert answered > 10
    assert Client().get(f"/g/{tryout.code}/live/?after={tryout.revision}").status_code == 404
    assert "No game has that code" in Client().get("/", {"code": tryout.code}).text


def test_it_is_in_no_list(tryout, admin_client):
    lists = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for model in admin.site._registry
    ]
    for path in ["/", "/organize/", *lists]:
        page = admin_client.get(path, follow=True).text
        assert not re.search(f"{tryout.code}|Captain|Orca", page), path
