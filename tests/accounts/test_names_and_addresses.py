import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from common.text import clean_line
from common.web.addresses import absolute_url, is_local_only, is_this_computer_only


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("  Harbour \r\n\t Net ", "Harbour Net"),
        ("a\u202eb\u2066c\u200fd\x00e\x1bf\ufeff", "abcdef"),
        ("Zoe\u0308", "Zoë"),
        ("q" + "\u0316\u200b" * 5000 + "x", "q" + "\u0316" * 30 + "x"),
        ("\u3164\u200b\u200d", ""),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("👩\u200d🚀", "👩\u200d🚀"),
    ],
)
def test_display_names_lose_only_what_cannot_be_seen(typed, shown):
    assert clean_line(typed) == shown


@settings(derandomize=True)
@given(st.text(st.characters()))
def test_a_clean_name_is_one_line_and_stays_as_it_is(text):
    name = clean_line(text)
    assert len(name.encode().splitlines()) <= 1
    assert clean_line(name) == name


def test_a_host_is_shown_by_their_public_name(ada, hal):
    assert (str(hal), str(ada)) == ("Harbour Net", "Ada")


def test_the_slug_outlasts_every_name(hal):
    slug = hal.slug
    hal.username, hal.display_name = "other", "Other\u202e"
    hal.save()
    hal.refresh_from_db()
    assert (hal.slug, hal.display_name) == (slug, "Other")
    assert "hal" not in slug


@pytest.mark.parametrize(("first", "second"), [("k1abc", "K1ABC"), ("Åsa", "åSA"), ("ＡＢ", "ab")])
def test_sign_in_names_are_unique_whatever_their_case(db, first, second):
    host = User.objects.create_user(first)
    assert User.objects.get_by_natural_key(second) == host
    with pytest.raises(ValidationError, match="already signs in"):
        User(username=second).clean()
    with pytest.raises(IntegrityError):
        User.objects.create_user(second)


def test_links_use_the_public_url_or_else_the_request(rf, settings):
    settings.PUBLIC_URL = ""
    assert absolute_url(rf.get("/x/"), "/g/AB/") == "http://testserver/g/AB/"
    settings.PUBLIC_URL = "https://play.example.org/"
    assert absolute_url(rf.get("/x/"), "/g/AB/") == "https://play.example.org/g/AB/"


@pytest.mark.parametrize(
    ("host", "reach"),
    [
        *((host, "computer") for host in ["localhost:8000", "127.0.0.1", "[::1]", "a.localhost"]),
        *((host, "network") for host in ["192.168.1.4:80", "10.0.0.1", "100.64.0.9", "[fd00::1]"]),
        *((host, "network") for host in ["shack", "Shack.LOCAL.", "pi.home.arpa", "fritz.box"]),
        *((host, "world") for host in ["example.org", "local.example.org", "club.milan"]),
        *((host, "world") for host in ["93.184.216.34", "[2600::1]:8443"]),
    ],
)
def test_how_far_an_address_reaches(host, reach):
    url = f"http://{host}/g/AB/"
    assert is_local_only(url) == (reach != "world")
    assert is_this_computer_only(url) == (reach == "computer")
