import pytest
from django.contrib.auth import get_user
from django.test import Client

LOGIN_PAGES = ["/accounts/login/", "/admin/login/"]
NEW = {"password1": "anchor plum window", "password2": "anchor plum window"}


def sign_in(client, username, password, page="/accounts/login/", address="192.0.2.1", **more):
    data = {"username": username, "password": password, **more}
    return client.post(page, data, REMOTE_ADDR=address)


def test_signing_in_ignores_capitals_and_lands_on_the_sessions(client, hal, password):
    assert sign_in(client, " hAL ", password).url == "/organize/"
    assert get_user(client) == hal


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/organize/ABCD/?page=2", "/organize/ABCD/?page=2"),
        ("https://example.org/", "/organize/"),
        ("//example.org/", "/organize/"),
        ("/\\example.org/", "/organize/"),
        ("admin:index", "/organize/"),
        ("/a\r\nSet-Cookie: b", "/a%0D%0ASet-Cookie:%20b"),
    ],
)
def test_signing_in_leads_only_to_this_site(client, hal, password, asked, reached):
    assert sign_in(client, "hal", password, next=asked).url == reached


@pytest.mark.parametrize("name", ["Hal", "Nobody"])
def test_a_failed_sign_in_keeps_the_name_and_does_not_say_if_it_exists(client, hal, name):
    page = sign_in(client, name, "wrong").text
    assert "do not match" in page
    assert f'value="{name}"' in page


@pytest.mark.parametrize("name", ["", "a\x00b", "x" * 5000])
def test_an_impossible_name_is_refused(client, db, name):
    assert sign_in(client, name, "wrong").context["form"].errors


@pytest.mark.parametrize("page", LOGIN_PAGES)
def test_guessing_locks_out_only_that_name_at_that_address(client, ada, hal, password, page):
    for guess in range(10):
        response = sign_in(client, ["ada", "ADA"][guess % 2], "wrong", LOGIN_PAGES[guess % 2])
        assert response.status_code == 422
    refused = sign_in(client, "Ada", password, page)
    assert refused.status_code == 429
    assert "Wait 10 minutes" in refused.text
    assert get_user(client).is_anonymous
    assert sign_in(Client(), "Hal", password, page).status_code == 302
    assert sign_in(Client(), "Ada", password, page, "192.0.2.2").status_code == 302


def test_good_sign_ins_are_never_throttled(hal, password):
    assert {sign_in(Client(), "Hal", password).status_code for _ in range(12)} == {302}


def test_a_deactivated_host_is_out_at_once(as_hal, hal, password):
    hal.is_active = False
    hal.save()
    assert as_hal.get("/accounts/profile/").status_code == 302
    assert "do not match" in sign_in(as_hal, "Hal", password).text


def test_a_new_site_points_to_the_set_up_link(client, db):
    assert "no admin yet" in client.get("/accounts/login/").text


def test_only_a_post_signs_out(as_hal, hal):
    assert as_hal.get("/accounts/logout/").status_code == 405
    assert get_user(as_hal) == hal
    for _ in range(2):
        assert as_hal.post("/accounts/logout/").url == "/accounts/login/"
    assert get_user(as_hal).is_anonymous


@pytest.mark.parametrize("page", ["/accounts/profile/", "/accounts/password/"])
def test_account_pages_are_private(client, as_hal, page):
    assert client.post(page).url == f"/accounts/login/?next={page}"
    assert as_hal.put(page).status_code == 405
    assert "no-store" in as_hal.get(page)["Cache-Control"]


def test_a_public_name_is_cleaned_and_stays_text(as_hal, hal):
    page = as_hal.post("/accounts/profile/", {"display_name": "<i>Net\u202e\x00"}, follow=True).text
    hal.refresh_from_db()
    assert hal.display_name == "<i>Net"
    assert "<i>Net" not in page


def test_a_long_public_name_is_refused_and_kept(as_hal, hal):
    page = as_hal.post("/accounts/profile/", {"display_name": "x" * 41})
    hal.refresh_from_db()
    assert page.status_code == 422
    assert "at most 40" in page.text
    assert "x" * 41 in page.text
    assert hal.display_name == "Harbour Net"


def test_a_new_password_signs_out_other_devices_only(client, as_hal, hal, password):
    client.force_login(hal)
    assert as_hal.post("/accounts/password/", {"old_password": password, **NEW}).status_code == 302
    assert get_user(as_hal).check_password(NEW["password1"])
    assert get_user(client).is_anonymous


def test_the_present_password_is_needed_and_cannot_be_guessed(as_hal, hal, password):
    for _ in range(10):
        page = as_hal.post("/accounts/password/", {"old_password": "wrong", **NEW})
        assert page.status_code == 422
        assert "not your present password" in page.text
    assert as_hal.post("/accounts/password/", {"old_password": password, **NEW}).status_code == 429
    hal.refresh_from_db()
    assert hal.check_password(password)
