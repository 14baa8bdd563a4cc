"""Sessions in known states, for tests."""

import hashlib

import pytest
from django.db import connection
from django.test import Client

from sessions_app.domain import devices
from sessions_app.domain.deletion import erase_marked_sessions, mark_for_deletion
from sessions_app.domain.nights import NightResult, night_of, results_of_nights
from sessions_app.models import Session, triggers


@pytest.fixture
def host(django_user_model):
    return django_user_model.objects.create_user("organizer", display_name="Net Control")


@pytest.fixture
def host_client(host):
    client = Client()
    client.force_login(host)
    return client


def cookie_of(name):
    return hashlib.sha256(name.encode()).hexdigest()[:43]


def device_of(name):
    """The device on which `name` plays: pass it to services, and use `phone_of` for pages."""
    return hashlib.sha256(cookie_of(name).encode()).hexdigest()


def phone_of(name):
    client = Client()
    client.cookies[devices.COOKIE] = cookie_of(name)
    return client


def fresh(session):
    session.refresh_from_db()
    return session


def delete_session(session: Session) -> None:
    mark_for_deletion(session)
    erase_marked_sessions()


def result_of_night(session: Session) -> NightResult:
    return results_of_nights([night_of(session)])[0]


@pytest.fixture(autouse=True)
def _let_the_flush_through(request):
    """A transactional test ends by emptying every table, which the triggers would refuse."""
    marker = request.node.get_closest_marker("django_db")
    wanted = {"transactional_db", "live_server"} & set(request.fixturenames)
    if not wanted and not (marker and marker.kwargs.get("transaction")):
        yield
        return
    request.getfixturevalue("transactional_db")
    yield
    triggers.remove(connection)  # The flush sends post_migrate, which puts them back.
