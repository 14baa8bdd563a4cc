import io
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from openpyxl import Workbook

from sessions_app.domain import creation, joining, roster
from sessions_app.models import SeatLink
from tests.support.games import device_of

EXAMPLES = json.loads((Path(__file__).parents[2] / "data" / "typed-input.json").read_bytes())
URL = "/organize/TUESDAY/add/"


@pytest.fixture
def session(host):
    return creation.create_session(host, mode="radio", title="Tuesday net", code="TUESDAY")


def names_on(session):
    return list(session.entries.order_by("pk").values_list("name", flat=True))


class LastForm(HTMLParser):
    """What a browser would send from the page's last form."""

    def __init__(self, page):
        super().__init__()
        self.fields = {}
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        field = dict(attributes)
        if tag == "form" and field.get("action") == URL:
            self.fields = {}
        elif tag == "input" and (field.get("type") != "checkbox" or "checked" in field):
            self.fields.setdefault(field["name"], []).append(field.get("value", "on"))


def press(client, preview, action="", **changes):
    return client.post(URL, LastForm(preview).fields | {"action": action} | changes)


def ticked(preview):
    return [row["line"].text for row in preview.context["rows"] if row["is_ticked"]]


def choice(preview):
    return preview.context["choices"][0]


def reasons(preview):
    return {row["line"].text: row["reason"] for row in preview.context["rows"] if row["reason"]}


def test_one_name_is_added_at_once_with_a_private_link(session, host_client):
    response = host_client.post(URL, {"name": " K1ABC "})
    assert response.url == "/organize/TUESDAY/links/"
    entry = session.entries.get()
    assert (entry.name, entry.added_by_organizer) == ("K1ABC", True)
    assert SeatLink.objects.get(seat=entry.seat).token in host_client.get(response.url).text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Give a radio name"),
        ({"name": "k1-abc"}, "K1ABC is already on the roster"),
        ({"names": "1. 2."}, "No names were found"),
        ({"file": ""}, "Choose a file"),
        ({"file": SimpleUploadedFile("list.xlsx", b"%PDF-1.7")}, "such as a PDF"),
        ({"names": "a\n" * 9001}, "9,000 names"),
        ({"names": "BEGIN:VCARD"}, "vCard"),
        ({"list": '[[1,"Ann"', "action": "add"}, "did not arrive whole"),
        ({"sheets": "x", "column": "0"}, "did not arrive whole"),
        ({"list": '[[1,2,""]]', "action": "add"}, "did not arrive whole"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_kept(session, host_client, fields, cause):
    joining.join(session, device_of("K1ABC"), "K1ABC")
    response = host_client.post(URL, fields)
    assert response.status_code == 422
    assert cause in response.text
    assert all(fields[typed] in response.text for typed in {"name", "names"} & set(fields))
    assert names_on(session) == ["K1ABC"]


@pytest.mark.parametrize("example", EXAMPLES["lists"], ids=lambda example: example["text"][:30])
def test_a_preview_sent_back_as_it_is_adds_the_ticked_names(session, host_client, example):
    preview = host_client.post(URL, {"names": example["text"]})
    assert set(reasons(preview)) >= set(example.get("shown_unticked", []))
    assert press(host_client, preview, "add").status_code == 302
    assert names_on(session) == example["ticked"]


def test_the_list_field_alone_adds_what_started_ticked(session, host_client):
    preview = host_client.post(URL, {"names": "Player\nAda\nada\nBo"})
    host_client.post(URL, {"list": preview.context["list"], "action": "add"})
    assert names_on(session) == ["Ada", "Bo"]


def test_a_list_is_previewed_corrected_and_only_then_added(session, host_client):
    joining.join(session, device_of("Zoë"), "Zoë")
    preview = host_client.post(URL, {"names": "Player\nAnn\nz0e\nANN\nbea@example.org\n<x>Cy"})
    assert ticked(preview) == ["Ann", "<x>Cy"]
    assert "<x>" not in preview.text
    assert "heading" in reasons(preview)["Player"]
    assert "Zoë is already on the roster" in reasons(preview)["z0e"]
    assert "same name as Ann, in row 2" in reasons(preview)["ANN"]
    assert "e-mail address" in reasons(preview)["bea@example.org"]

    preview = press(host_client, preview, "check", tick=["0", "5"], **{"name-4": "Bea"})
    assert ticked(preview) == ["Player", "Bea", "<x>Cy"]
    assert names_on(session) == ["Zoë"]

    for _ in ("a click", "a double click"):
        assert press(host_client, preview, "add").url == "/organize/TUESDAY/links/"
        assert names_on(session) == ["Zoë", "Player", "Bea", "<x>Cy"]


def test_with_nothing_ticked_nobody_is_added(session, host_client):
    response = press(host_client, host_client.post(URL, {"names": "Ann\nBo"}), "add", tick=[])
    assert (response.status_code, names_on(session)) == (422, [])
    assert "No name is ticked" in response.text


def test_the_ticked_names_can_be_edited_and_their_commas_stay(session, host_client):
    preview = host_client.post(URL, {"names": "Name\nLee, Jo\nAnn"})
    editing = press(host_client, preview, "edit")
    assert LastForm(editing).fields["name-1"] == ["Lee, Jo"]
    assert ticked(press(host_client, editing, "check", **{"name-2": "Bea"})) == ["Lee, Jo", "Bea"]


def test_the_host_picks_another_column_and_goes_back(session, host_client):
    book, file = Workbook(), io.BytesIO()
    for row in (["Name", "Call sign"], ["Ann", "K1ABC"]):
        book.active.append(row)
    book.save(file)
    page = host_client.post(URL, {"file": SimpleUploadedFile("net.xlsx", file.getvalue())})
    assert [column.heading for column in choice(page).columns] == ["Call sign", "Name"]
    assert (choice(page).chosen, ticked(page)) == (0, ["K1ABC"])
    for column, names in [(1, ["Ann"]), (0, ["K1ABC"])]:
        page = host_client.post(URL, {"sheets": page.context["packed_sheets"], "column": column})
        assert (choice(page).chosen, ticked(page)) == (column, names)


def test_a_second_sheet_is_offered_however_wide_the_first(session, host_client):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Name", *"ABCDEFGHIJKLMNOP"])
    book.active.append(["Ann", *"abcdefghijklmnop"])
    book.create_sheet("Late").append(["Bo"])
    book.save(file)
    page = host_client.post(URL, {"file": SimpleUploadedFile("net.xlsx", file.getvalue())})
    assert "several sheets" in page.text
    late = [column.sheet.title for column in choice(page).columns].index("Late")
    page = host_client.post(URL, {"sheets": page.context["packed_sheets"], "column": late})
    assert ticked(page) == ["Bo"]


def test_a_hidden_sheet_is_taken_only_when_chosen(session, host_client):
    book, file = Workbook(), io.BytesIO()
    old = book.create_sheet("Old")
    old.sheet_state, old["A1"] = "hidden", "Bo"
    book.save(file)
    page = host_client.post(URL, {"file": SimpleUploadedFile("net.xlsx", file.getvalue())})
    assert (choice(page).chosen, ticked(page)) == (None, [])


def test_a_column_headed_as_something_else_is_taken_only_when_chosen(session, host_client):
    page = host_client.post(URL, {"names": "Name,Town\n,Leeds"})
    assert (choice(page).chosen, ticked(page)) == (None, [])
    page = host_client.post(URL, {"sheets": page.context["packed_sheets"], "column": 0})
    assert ticked(page) == ["Leeds"]


def test_nobody_is_added_if_a_name_was_taken_since_the_preview(session, host_client):
    preview = host_client.post(URL, {"names": "Ann\nBea"})
    joining.join(session, device_of("bea"), "bea")
    response = press(host_client, preview, "add")
    assert response.status_code == 422
    assert list(reasons(response)) == ["Bea"]
    assert names_on(session) == ["bea"]
    assert ticked(response) == ["Ann"]


def test_names_beyond_the_cap_start_unticked(host, host_client):
    creation.create_session(host, mode="radio", title="Small", code="TUESDAY", capacity=2)
    preview = host_client.post(URL, {"names": "Ann\nBo\nCy"})
    assert reasons(preview) == {"Cy": "There is no room: the roster holds 2 at most."}
    assert ticked(preview) == ["Ann", "Bo"]


def test_a_long_list_has_pages_that_keep_their_ticks(session, host_client):
    names = [f"Op {number}" for number in range(900)]
    first = host_client.post(URL, {"names": "\n".join([*names, "~~Di~~"])})
    assert first.context["rows"][0]["line"].text == "Di"
    second = press(host_client, first, page=2, tick=["0"])
    assert ticked(second) == names[299:599]
    assert press(host_client, second, "add").status_code == 302
    assert names_on(session) == ["Di", *names[299:]]


@pytest.mark.slow
def test_a_full_roster_of_long_names(session, host_client):
    names = [f"{'艦' * 35} {number}" for number in range(9000)]
    upload = SimpleUploadedFile("all.csv", "\n".join(names).encode())
    preview = host_client.post(URL, {"file": upload})
    assert press(host_client, preview, "add").status_code == 302
    assert names_on(session) == names


def test_nobody_is_added_after_the_lock(session, host, host_client):
    preview = host_client.post(URL, {"names": "Ann\nBea"})
    roster.add_players(session, host, ["Cy"])
    roster.lock(session, host)
    response = press(host_client, preview, "add")
    assert response.status_code == 422
    assert "The roster is locked" in response.text
    assert names_on(session) == ["Cy"]


def test_only_the_sessions_hosts_may_add(session, django_user_model):
    client = Client()
    assert client.post(URL, {"name": "Ann"}).url.startswith("/accounts/login/")
    client.force_login(django_user_model.objects.create_user("other"))
    assert client.post(URL, {"name": "Ann"}).status_code == 403
    assert names_on(session) == []


def test_paper_seats_are_added_only_when_the_host_confirms_the_request(session, host_client):
    host_client.post(URL, {"name": "Ann"})
    host_client.post(URL, {"name": "Bo", "paper": "on"})
    preview = host_client.post(URL, {"names": "Cy\nDi"})
    assert "has asked me for a paper seat" in preview.text
    press(host_client, press(host_client, preview, "check", paper="on"), "add")
    assert {entry.name for entry in session.entries.filter(paper=True)} == {"Bo", "Cy", "Di"}
    assert "Ann" in names_on(session)


def test_salvo_has_no_paper_seats(host, host_client):
    session = creation.create_session(host, mode="salvo", title="Slow", code="TUESDAY")
    assert 'name="paper"' not in host_client.get(URL).text
    assert host_client.post(URL, {"name": "Ann", "paper": "on"}).status_code == 422
    assert names_on(session) == []
