"""A form that is sent twice makes one change, and shows its result."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import Invitation, SentForm
from sessions_app.models import Session
from tests.support.visits import hidden_fields

pytestmark = pytest.mark.django_db

INVITATIONS = "/accounts/invitations/"
READY = "The invitation is ready."


@pytest.fixture
def form(as_ada):
    return hidden_fields(as_ada.get(INVITATIONS)) | {"note": "Nell"}


@pytest.mark.parametrize("first_answer_arrives", [True, False])
def test_a_repeat_changes_nothing_and_shows_the_message_once(as_ada, form, first_answer_arrives):
    first = as_ada.post(INVITATIONS, form)
    if not first_answer_arrives:
        del as_ada.cookies["messages"]
    second = as_ada.post(INVITATIONS, form)
    assert second.url == first.url
    assert as_ada.get(second.url).text.count(READY) == 1
    assert Invitation.objects.count() == 1


def test_an_edited_form_a_fresh_page_and_a_bare_post_are_each_a_new_change(as_ada, form):
    fresh_page = hidden_fields(as_ada.get(INVITATIONS)) | {"note": "Nell"}
    for fields in (form, form | {"note": "Bo"}, fresh_page, {"note": "Nell"}, {"note": "Nell"}):
        as_ada.post(INVITATIONS, fields)
    assert Invitation.objects.count() == 5


def test_a_refusal_is_not_remembered(as_ada, form):
    for _ in range(2):
        assert as_ada.post(INVITATIONS, form | {"note": "x" * 81}).status_code == 422
    assert not SentForm.objects.exists()


def test_a_form_that_led_to_the_sign_in_page_works_after_signing_in(client, ada, form):
    assert client.post(INVITATIONS, form).url.startswith("/accounts/login/")
    client.force_login(ada)
    assert client.post(INVITATIONS, form).url == INVITATIONS
    assert Invitation.objects.count() == 1


def test_a_first_post_that_died_does_not_block_the_retry(as_ada, form):
    as_ada.post(INVITATIONS, form)
    Invitation.objects.all().delete()
    SentForm.objects.update(location="", sent_at=timezone.now() - timedelta(minutes=1))
    assert as_ada.post(INVITATIONS, form).url == INVITATIONS
    assert Invitation.objects.count() == 1


def test_forms_are_forgotten_after_a_day(as_ada, form):
    as_ada.post(INVITATIONS, form)
    SentForm.objects.update(sent_at=timezone.now() - timedelta(days=1, seconds=1))
    as_ada.post(INVITATIONS, form | {"note": "Bo"})
    assert SentForm.objects.count() == 1


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_posts_at_the_same_moment_make_one_session(as_ada):
    form = hidden_fields(as_ada.get("/organize/new/")) | {"title": "Net", "mode": "radio"}
    start = Barrier(4)

    def post(_number):
        client = Client()
        client.cookies["sessionid"] = as_ada.cookies["sessionid"].value
        start.wait()
        try:
            return client.post("/organize/new/", form).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(post, range(4))) == {Session.objects.get().dashboard_url}


def test_a_first_post_that_died_while_the_clock_was_ahead_blocks_nothing(as_ada, form, monkeypatch):
    as_ada.post(INVITATIONS, form)
    SentForm.objects.update(location="", sent_at=timezone.now() + timedelta(weeks=1))
    monkeypatch.setattr("time.sleep", lambda seconds: pytest.fail("It began to wait."))
    assert as_ada.post(INVITATIONS, form).url == INVITATIONS
