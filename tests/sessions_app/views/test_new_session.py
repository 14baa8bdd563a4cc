"""A game's own fields, the language and the warnings, when a session is made or changed."""

import pytest

from sessions_app.models import Session
from tests.support.games import fresh
from tests.support.radio import radio
from tests.support.visits import act, assert_refused, hidden_fields, save_settings

pytestmark = pytest.mark.django_db

NEW, PRACTICE = "/organize/new/", "/organize/new/practice/"
BARE = {"title": "Net", "mode": "radio"}


def newest():
    return Session.objects.latest("pk")


@pytest.mark.parametrize("path", [NEW, PRACTICE])
def test_lives_and_language_are_taken(host_client, path):
    host_client.post(path, BARE | {"lives": "5", "playoff_lives": "1", "language": "de"})
    made = newest()
    assert (made.options["lives"], made.options["playoff_lives"], made.language) == (5, 1, "de")


def test_a_title_and_a_mode_make_an_official_game_in_english(host_client):
    host_client.post(NEW, BARE, headers={"Accept-Language": "es"})
    made = newest()
    assert (made.options["lives"], made.options["playoff_lives"], made.language) == (17, 17, "en")


@pytest.mark.parametrize("path", [NEW, PRACTICE])
def test_a_bad_value_is_refused_with_its_cause(host_client, path):
    response = host_client.post(path, BARE | {"language": "fr"})
    assert_refused(response, "fr is not a language of this site. Choose one of: en, es, de.")
    assert_refused(host_client.post(path, BARE | {"lives": "4", "language": "en"}), "17, 9, 5 or 1")
    assert not Session.objects.exists()


def test_the_fields_of_the_other_game_are_ignored(host_client):
    host_client.post(NEW, {"title": "Salvo", "mode": "salvo", "lives": "4"})
    assert "lives" not in newest().options


def test_a_copy_keeps_lives_and_language(host, host_client):
    source = radio(host, options={"lives": 9}, language="es")
    page = host_client.get(copy := f"{NEW}?copy={source.code}").context
    forms = [page["form"], *(form for _, form in page["game_fields"].sections())]
    shown = {field.html_name: field.value() for form in forms for field in form}
    host_client.post(copy, {name: value for name, value in shown.items() if value is not None})
    assert (newest().options["lives"], newest().language) == (9, "es")


def test_the_language_can_change_after_the_lock(host, host_client):
    session = radio(host)
    assert save_settings(host_client, session, language="de").status_code == 302
    assert fresh(session).language == "de"


@pytest.mark.parametrize(
    ("sent", "listed"), [([], True), (["false"], False), (["false", "on"], True)]
)
def test_a_new_session_is_listed_unless_the_box_is_cleared(host_client, sent, listed):
    host_client.post(NEW, BARE | {"listed": sent})
    assert (newest().listed, newest().time_zone) == (listed, "UTC")


def test_a_practice_has_as_many_fleets_as_asked_within_the_games_limit(host_client):
    host_client.post(PRACTICE, {"language": "en", "mode": "radio", "players": "80"})
    assert newest().entries.filter(computer=True).count() == 80
    response = host_client.post(PRACTICE, {"language": "en", "mode": "salvo", "players": "41"})
    assert_refused(response, "takes 5 to 40 players.")


@pytest.mark.parametrize("path", [NEW, PRACTICE])
def test_a_double_click_makes_one_session(host_client, path):
    form = hidden_fields(host_client.get(path)) | BARE | {"language": "en"}
    assert {host_client.post(path, form).url for _ in range(2)} == {newest().dashboard_url}
    assert Session.objects.count() == 1


@pytest.mark.parametrize(
    ("deadline", "warning"),
    [
        ("2001-01-01T19:00", "has passed, so nobody can join"),
        ("2150-01-02T19:00", "after the start"),
    ],
)
def test_an_odd_deadline_is_saved_with_a_warning_that_stays(host_client, deadline, warning):
    times = {"starts_at": "2150-01-01T19:00", "registration_deadline": deadline}
    assert warning in host_client.post(NEW, BARE | times, follow=True).text
    assert warning in host_client.get(newest().dashboard_url).text


def test_a_deadline_that_a_reschedule_leaves_behind_gets_a_warning(host_client):
    times = {"starts_at": "2150-01-01T19:00", "registration_deadline": "2150-01-01T18:00"}
    assert "registration deadline" not in host_client.post(NEW, BARE | times, follow=True).text
    moved = act(host_client, newest(), "reschedule", starts_at="2150-01-08T19:00", note="Storm.")
    assert "the registration deadline is still Thu 1 Jan 2150" in host_client.get(moved.url).text
