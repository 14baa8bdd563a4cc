import re

import pytest

from tests.support.radio import radio
from tests.support.salvo import locked_salvo
from tests.support.visits import visit

pytestmark = pytest.mark.django_db

GERMAN = {"Accept-Language": "de-AT,de;q=0.9,en;q=0.5"}


@pytest.mark.parametrize(
    ("asked", "given"), [("de-AT,en;q=0.5", "de"), ("es-MX", "es"), ("fi", "en")]
)
def test_the_browser_chooses_at_first(client, asked, given):
    assert f'<html lang="{given}">' in client.get("/", headers={"Accept-Language": asked}).text


def test_the_switch_is_a_plain_link_whose_choice_lasts(client):
    assert 'href="?q=1&amp;lang=es"' in client.get("/rules/?q=1", headers=GERMAN).text
    assert '<html lang="es">' in client.get("/rules/?q=1&lang=es", headers=GERMAN).text
    assert '<html lang="es">' in client.get("/", headers=GERMAN).text
    assert '<html lang="es">' in client.get("/?lang=xx", headers=GERMAN).text


def test_the_feed_takes_its_language_from_its_address_alone(client, host):
    session = radio(host)
    english = visit(client, session, "live").content
    assert f"/g/{session.code}/live/?lang=de" in client.get(f"/g/{session.code}/?lang=de").text
    assert visit(client, session, "live", GERMAN).content == english
    german = visit(client, session, "live", lang="de")
    assert (not german.cookies, german["Vary"]) == (True, "Accept-Encoding")


def test_the_admin_stays_in_english(admin_client):
    assert '<html lang="en"' in admin_client.get("/admin/", headers=GERMAN).text


def test_the_catalogue_runs_before_any_script_that_needs_a_sentence(client, host):
    page = visit(client, locked_salvo(host), "display", GERMAN).text
    scripts = re.findall(r'<script[^>]* src="([^"]+)"', page)
    assert "js/catalogues/de." in scripts[0]
    assert any("js/salvo/page." in script for script in scripts[1:])


@pytest.mark.parametrize(
    ("address", "plain"),
    [("/rules/?lang=es", "/rules/"), ("/?lang=es&code=%C3%B1+1", "/?code=%C3%B1+1")],
)
def test_a_browser_keeps_no_choice_in_its_history(client, address, plain):
    answer = client.get(address, headers={"Accept": "text/html,*/*;q=0.8"})
    assert (answer.status_code, answer.url) == (302, plain)
    assert '<html lang="es">' in client.get(plain).text
