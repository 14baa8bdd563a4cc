"""Guesses are throttled for the guesser alone, whether or not a proxy stands in front."""

import pytest
from django.utils import timezone

from accounts.domain import throttle
from accounts.domain.invitations import setup_path
from battleship_site.config import environment
from sessions_app.domain import handovers, lookups
from tests.support.games import device_of
from tests.support.radio import entry_of, radio

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db]

GUESSER, ELSEWHERE = "203.0.113.7", "198.51.100.2"
LIMIT = 10


@pytest.fixture(params=["direct", "behind a proxy"])
def post(request, client, settings):
    """Posts from an address, with no cookie from before and a new made-up X-Forwarded-For."""
    settings.TRUSTED_PROXIES = environment.proxy_networks(["127.0.0.1"])
    made_up = (f"192.0.2.{number}" for number in range(256))

    def send(address, path, fields=None):
        client.cookies.clear()
        if request.param == "direct":
            meta = {"REMOTE_ADDR": address, "HTTP_X_FORWARDED_FOR": next(made_up)}
        else:
            meta = {"HTTP_X_FORWARDED_FOR": f"{next(made_up)}, {address}"}
        return client.post(path, fields, **meta).status_code

    return send


@pytest.mark.parametrize("page", ["/accounts/login/", "/admin/login/"])
def test_signing_in(post, django_user_model, page, time_machine):
    for name in ("ada", "hal"):
        django_user_model.objects.create_user(name, password="right")
    wrong, right = ({"username": "ada", "password": word} for word in ("wrong", "right"))
    assert [post(GUESSER, page, wrong) for _ in range(LIMIT + 1)] == [*[422] * LIMIT, 429]
    assert post(GUESSER, page, right | {"username": "ADA"}) == 429
    assert post(ELSEWHERE, page, right) == 302
    assert post(GUESSER, page, right | {"username": "hal"}) == 302
    time_machine.move_to(timezone.now() + throttle.WINDOW)
    assert post(GUESSER, page, right) == 302


def test_the_set_up_link(post):
    guesses = [post(GUESSER, f"/accounts/setup/guess{number}/") for number in range(LIMIT)]
    assert guesses == [404] * LIMIT
    account = {"username": "ada", "password1": "three odd words", "password2": "three odd words"}
    assert post(GUESSER, setup_path(), account) == 429
    assert post(ELSEWHERE, setup_path(), account) == 302


def test_a_rejoin_code(post, host):
    session = radio(host)
    page, codes = f"/g/{session.code}/rejoin/", {"Ada": "AAAA2222BBBB", "Ben": "CCCC3333DDDD"}
    for name, code in codes.items():
        seat = entry_of(session, name).seat
        seat.rejoin_code = code
        seat.save()
    guesses = [post(GUESSER, page, {"rejoin_code": f"aaaa-2222-bbb{n}"}) for n in range(LIMIT)]
    assert guesses == [422] * LIMIT
    assert post(GUESSER, page, {"rejoin_code": codes["Ada"]}) == 429
    assert post(GUESSER, page, {"rejoin_code": codes["Ben"]}) == 302
    assert post(ELSEWHERE, page, {"rejoin_code": codes["Ada"]}) == 302


def test_asking_for_a_seat_however_its_name_is_spelled(post, host):
    page = f"/g/{radio(host).code}/pair/"
    spellings = [f"{first}d{last}" for first in "AÁÀÂ" for last in "aáà"]
    assert [post(GUESSER, page, {"name": name}) for name in spellings] == [*[302] * LIMIT, 429, 429]
    assert post(GUESSER, page, {"name": "Ben"}) == 302
    assert post(ELSEWHERE, page, {"name": "Ada"}) == 302


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_host_cannot_try_pairing_numbers_from_one_address_after_another(
    host, host_client, method
):
    session = radio(host)
    number = handovers.request_pairing(session, device_of("new phone"), "Ada").number
    page, send = f"/organize/{session.code}/pairing/", getattr(host_client, method)
    for guess in range(LIMIT):
        assert send(page, {"number": guess}, REMOTE_ADDR=f"192.0.2.{guess}").status_code == 422
    assert host_client.post(page, {"number": number}).status_code == 429
    assert lookups.entries_on_device(session, device_of("new phone")) == []
