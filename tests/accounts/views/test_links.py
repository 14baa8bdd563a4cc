from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.core.exceptions import ValidationError
from django.test import Client
from django.utils import timezone

from accounts.domain import hosts, invitations
from accounts.models import INVITATION_LIFETIME, Invitation, User

pytestmark = pytest.mark.django_db

PASSWORDS = {"password1": "anchor plum window", "password2": "anchor plum window"}
ACCOUNT = {"username": "Nell", "display_name": "Night Net", **PASSWORDS}


@pytest.fixture
def invitation(ada):
    return invitations.invite_host(ada, "Nell")


def test_the_set_up_link_makes_one_admin_and_signs_them_in(client):
    path = invitations.setup_path()
    assert invitations.setup_path() == path
    assert client.get(path).status_code == 200
    assert not User.objects.exists()
    assert client.post(path, ACCOUNT).url == "/organize/"
    assert client.get("/admin/").status_code == 200
    assert invitations.setup_path() is None
    assert Client().post(path, ACCOUNT | {"username": "second"}).status_code == 410
    assert User.objects.count() == 1


def test_an_old_set_up_link_never_revives(client):
    path = invitations.setup_path()
    assert invitations.create_first_admin("Ada", "secret")
    User.objects.update(is_active=False)
    assert client.post(path, ACCOUNT).status_code == 410
    assert invitations.setup_path() not in (None, path)


def test_a_set_up_link_dies_when_an_admin_is_made_some_other_way(client):
    path = invitations.setup_path()
    User.objects.create_superuser("Ada")
    assert "already been set up" in client.post(path, ACCOUNT).text


def test_only_the_first_start_creates_an_admin():
    assert invitations.create_first_admin("Ada", "first")
    assert not invitations.create_first_admin("Ada", "second")
    assert not invitations.create_first_admin("Bo", "third")
    admin = User.objects.get()
    assert admin.is_superuser
    assert admin.check_password("first")


@pytest.mark.parametrize("name", ["", "two words", "HAL"])
def test_the_first_admin_needs_a_usable_name(hal, name):
    with pytest.raises(ValidationError):
        invitations.create_first_admin(name, "secret")
    assert not User.objects.admins().exists()


def test_an_invitation_makes_one_ordinary_host(client, invitation):
    assert client.get(invitation.path).status_code == 200
    assert client.post(invitation.path, ACCOUNT | {"is_superuser": "on"}).url == "/organize/"
    host = get_user(client)
    assert (str(host), host.is_superuser, host.is_staff) == ("Night Net", False, False)
    assert client.post(invitation.path, ACCOUNT).url == "/organize/"
    assert "already been used" in Client().post(invitation.path, ACCOUNT | {"username": "b"}).text
    assert User.objects.count() == 2


def test_accepting_reads_the_invitation_afresh(invitation):
    invitations.accept_invitation(invitation, username="first", password="secret")
    with pytest.raises(invitations.LinkSpent):
        invitations.accept_invitation(invitation, username="second", password="secret")


def test_losing_a_race_for_a_name_leaves_the_invitation_usable(invitation):
    with pytest.raises(ValidationError, match="already signs in"):
        invitations.accept_invitation(invitation, username="ADA", password="secret")
    assert Invitation.objects.usable().get() == invitation


def test_an_invitation_is_not_a_set_up_link(client, invitation):
    assert client.post(f"/accounts/setup/{invitation.token}/", ACCOUNT).status_code == 404


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"username": "ADA"}, "already signs in"),
        ({"username": "two words"}, "no spaces"),
        ({"password2": "something else"}, "passwords differ"),
        ({"password1": "abc", "password2": "abc"}, "too short"),
    ],
)
def test_a_bad_account_is_refused_and_what_was_typed_is_kept(client, invitation, typed, cause):
    page = client.post(invitation.path, ACCOUNT | typed)
    assert page.status_code == 422
    assert cause in page.text
    assert 'value="Night Net"' in page.text
    assert Invitation.objects.usable().get() == invitation


def test_an_invitation_expires(client, invitation, time_machine):
    time_machine.move_to(timezone.now() + INVITATION_LIFETIME)
    assert "has expired" in client.post(invitation.path, ACCOUNT).text
    assert User.objects.count() == 1


def test_the_admin_makes_sees_and_revokes_an_invitation(client, as_ada, settings):
    settings.PUBLIC_URL = "https://play.example.org"
    page = as_ada.post("/accounts/invitations/", {"note": "<i>Nell"}, follow=True).text
    made = Invitation.objects.get()
    assert f"https://play.example.org{made.path}" in page
    assert "<i>Nell" not in page
    assert "works only" not in page
    revoke = f"/accounts/invitations/{made.pk}/revoke/"
    assert as_ada.get(revoke).status_code == 405
    assert made.token not in as_ada.post(revoke, follow=True).text
    assert "already been revoked" in as_ada.post(revoke, follow=True).text
    assert "was revoked" in client.post(made.path, ACCOUNT).text


def test_a_long_note_makes_no_invitation(as_ada):
    assert as_ada.post("/accounts/invitations/", {"note": "x" * 81}).status_code == 422
    assert not Invitation.objects.exists()


def test_a_local_invitation_link_comes_with_a_warning(as_ada, invitation, settings):
    settings.PUBLIC_URL = "http://192.168.1.4:8000"
    assert "only on the local network" in as_ada.get("/accounts/invitations/").text


def test_only_the_admin_lets_people_in(client, as_hal, ada, invitation):
    for path in [
        "/accounts/invitations/",
        f"/accounts/invitations/{invitation.pk}/revoke/",
        f"/accounts/hosts/{ada.slug}/password-link/",
    ]:
        assert client.post(path).url.startswith("/accounts/login/")
        assert as_hal.post(path).status_code == 403
    assert as_hal.get("/accounts/invitations/").status_code == 403
    assert Invitation.objects.usable().get() == invitation


@pytest.mark.parametrize("guess", ["setup/abc", "invitation/abc", "new-password/abc/def"])
def test_guessing_at_links_is_throttled(client, invitation, guess):
    assert {client.get(f"/accounts/{guess}/").status_code for _ in range(10)} == {404}
    assert client.post(invitation.path, ACCOUNT).status_code == 429
    assert client.get(invitation.path, REMOTE_ADDR="192.0.2.9").status_code == 200


def test_a_password_link_works_once_and_signs_out_other_devices(client, as_ada, as_hal, hal):
    link = as_ada.post(f"/accounts/hosts/{hal.slug}/password-link/").context["link"]
    assert hal.username not in client.get(link).text
    assert get_user(client).is_anonymous
    assert client.post(link, PASSWORDS | {"password2": "another"}).status_code == 422
    assert client.post(link, PASSWORDS).url == "/organize/"
    assert get_user(client).check_password(PASSWORDS["password1"])
    assert get_user(as_hal).is_anonymous
    assert Client().post(link, PASSWORDS).status_code == 404


def test_resetting_reads_the_host_afresh(hal):
    token = hosts.password_path(hal).split("/")[-2]
    hosts.reset_password(hal, token, "first")
    with pytest.raises(invitations.LinkSpent):
        hosts.reset_password(hal, token, "second")


def test_a_password_link_is_for_one_active_host_for_three_days(client, ada, hal, time_machine):
    path = hosts.password_path(hal)
    assert client.post(path.replace(hal.slug, ada.slug), PASSWORDS).status_code == 404
    User.objects.update(is_active=False)
    assert client.post(path, PASSWORDS).status_code == 404
    User.objects.update(is_active=True)
    assert client.get(path).status_code == 200
    time_machine.move_to(timezone.now() + timedelta(days=3, seconds=2))
    assert client.post(path, PASSWORDS).status_code == 404
