import pytest
from django.contrib.auth import get_user

from accounts.domain import hosts, invitations
from accounts.models import Invitation, User

HOSTS = "/admin/accounts/user/"
INVITATIONS = "/admin/accounts/invitation/"


def test_signing_in_to_the_admin_leads_back_to_it(client, ada, password):
    login = client.get(HOSTS).url
    assert client.post(login, {"username": "ada", "password": password}).url == HOSTS
    assert client.get("/admin/login/").url == "/admin/"


def test_a_host_is_told_that_they_are_not_an_admin(ada, as_hal):
    assert "who is not an admin" in as_hal.get(HOSTS, follow=True).text


def test_the_admin_adds_a_host_unless_the_name_is_taken(as_ada):
    passwords = {"password1": "anchor plum window", "password2": "anchor plum window"}
    assert as_ada.post(f"{HOSTS}add/", {"username": "Åsa", **passwords}).status_code == 302
    assert "already" in as_ada.post(f"{HOSTS}add/", {"username": "åsa", **passwords}).text
    assert User.objects.get_by_natural_key("ÅSA").check_password(passwords["password1"])


def test_the_admin_promotes_and_deactivates_a_host(as_ada, as_hal, hal):
    change = f"{HOSTS}{hal.pk}/change/"
    as_ada.post(change, {"username": "Hal", "is_active": "on", "is_superuser": "on"})
    assert as_hal.get(HOSTS).status_code == 200
    as_ada.post(change, {"username": "Hal"})
    assert get_user(as_hal).is_anonymous


def test_reactivating_a_host_revives_no_sign_in_or_password_link(as_ada, as_hal, hal, client):
    change, link = f"{HOSTS}{hal.pk}/change/", hosts.password_path(hal)
    as_ada.post(change, {"username": "Hal"})
    as_ada.post(change, {"username": "Hal", "is_active": "on"})
    assert get_user(as_hal).is_anonymous
    assert client.get(link).status_code == 404
    hal.refresh_from_db()
    assert client.get(hosts.password_path(hal), follow=True).status_code == 200


@pytest.mark.parametrize("kept", [{"is_superuser": "on"}, {"is_active": "on"}])
def test_the_links_that_a_former_admin_made_are_void(as_ada, hal, client, kept):
    former = User.objects.create_superuser("Former")
    links = [invitations.invite_host(former).path, hosts.password_path(hal)]
    as_ada.post(f"{HOSTS}{former.pk}/change/", {"username": "Former", **kept})
    assert [client.get(link).status_code for link in links] == [410, 404]


def test_admins_cannot_shut_themselves_out(as_ada, ada):
    assert as_ada.post(f"{HOSTS}{ada.pk}/change/", {"username": "Ada"}).status_code == 302
    assert as_ada.post(f"{HOSTS}{ada.pk}/delete/", {"post": "yes"}).status_code == 403
    assert User.objects.admins().get() == ada


def test_invitations_are_reviewed_and_revoked_without_their_links(as_ada, ada):
    invitation = invitations.invite_host(ada, "Nell")
    for path in [INVITATIONS, f"{INVITATIONS}{invitation.pk}/change/"]:
        page = as_ada.get(path).text
        assert "Nell" in page
        assert invitation.token not in page
    as_ada.post(INVITATIONS, {"action": "revoke", "_selected_action": invitation.pk})
    assert Invitation.objects.get().status == "revoked"
    assert as_ada.get(f"{INVITATIONS}add/").url == "/accounts/invitations/"
