import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from openpyxl import Workbook
from playwright.sync_api import expect

from sessions_app.models import SeatLink
from sessions_app.services import roster, sessions
from tests.support.browser import sign_in
from tests.support.games import device_of

URL = "/organize/TUESDAY/add/"


@pytest.fixture
def session(host):
    return sessions.create_session(host, mode="radio", title="Tuesday net", code="TUESDAY")


def names_on(session):
    return list(session.entries.order_by("pk").values_list("name", flat=True))


def ready(preview):
    return [line.name for line in preview.context["ready"]]


def faults(preview):
    return {line.row: line.fault for _, line in preview.context["to_correct"]}


def press(client, preview, action, corrections=None):
    """Send a preview's form as a browser would, with corrections given by row."""
    fields = {
        f"name-{place}": (corrections or {}).get(line.row, line.name)
        for place, line in preview.context["to_correct"]
    }
    return client.post(URL, {"list": preview.context["list"], "action": action, **fields})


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
        ({"names": "Name,Email"}, "No names were found"),
        ({"file": ""}, "Choose a file"),
        ({"file": SimpleUploadedFile("list.xlsx", b"%PDF-1.7")}, "is a PDF"),
        ({"lines": "a\n" * 9001}, "9,000 names"),
        ({"list": '[[1,"Ann"', "action": "add"}, "did not arrive whole"),
        ({"list": '[[1,2,""]]', "action": "add"}, "did not arrive whole"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_kept(session, host_client, fields, cause):
    roster.join(session, device_of("K1ABC"), "K1ABC")
    response = host_client.post(URL, fields)
    assert response.status_code == 422
    assert cause in response.text
    assert all(fields[typed] in response.text for typed in {"name", "names"} & set(fields))
    assert names_on(session) == ["K1ABC"]


def test_a_list_is_previewed_corrected_and_only_then_added(session, host_client):
    roster.join(session, device_of("Zoë"), "Zoë")
    preview = host_client.post(URL, {"names": "\nAnn\nzoe\nANN\nbea@example.org\n<b>Cy</b>"})
    assert list(faults(preview)) == [3, 4, 5]
    assert "<b>Cy" not in preview.text
    assert 'value="add"' not in preview.text

    preview = press(host_client, preview, "check", {3: "", 4: "Annie", 5: "Bea"})
    assert ready(preview) == ["Ann", "Annie", "Bea", "<b>Cy</b>"]
    assert names_on(session) == ["Zoë"]

    for _ in ("a click", "a double click"):
        assert press(host_client, preview, "add").url == "/organize/TUESDAY/links/"
        assert names_on(session) == ["Zoë", "Ann", "Annie", "Bea", "<b>Cy</b>"]


def test_a_doubtful_row_can_be_confirmed_or_left_out(session, host_client):
    preview = host_client.post(URL, {"names": "Ann\nName\nZoë"})
    assert ready(press(host_client, preview, "check")) == ["Ann", "Zoë"]
    assert ready(press(host_client, preview, "leave-out")) == ["Zoë"]


def test_the_whole_list_can_be_edited_and_its_commas_stay(session, host_client):
    preview = host_client.post(URL, {"names": "Name\nLee, Jo\nAnn"})
    assert "Lee, Jo\nAnn</textarea>" in press(host_client, preview, "edit").text
    assert ready(host_client.post(URL, {"lines": "Lee, Jo\r\n\r\nBea"})) == ["Lee, Jo", "Bea"]


def test_the_host_chooses_between_two_name_columns(session, host_client):
    book, file = Workbook(), io.BytesIO()
    for row in (["Name", "Call sign"], ["Ann", "K1ABC"]):
        book.active.append(row)
    book.save(file)
    page = host_client.post(URL, {"file": SimpleUploadedFile("net.xlsx", file.getvalue())})
    assert [choice["label"] for choice in page.context["choices"]] == ["Name", "Call sign"]
    assert ready(host_client.post(URL, {"list": page.context["choices"][1]["list"]})) == ["K1ABC"]


def test_nobody_is_added_if_a_name_was_taken_since_the_preview(session, host_client):
    preview = host_client.post(URL, {"names": "Ann\nBea"})
    roster.join(session, device_of("bea"), "bea")
    response = press(host_client, preview, "add")
    assert response.status_code == 422
    assert faults(response) == {2: "bea is already on the roster."}
    assert names_on(session) == ["bea"]


def test_names_beyond_the_cap_are_shown_however_many(host, host_client):
    sessions.create_session(host, mode="radio", title="Small", code="TUESDAY", capacity=2)
    preview = host_client.post(URL, {"names": "\n".join(f"Op {n}" for n in range(1500))})
    assert preview.text.count("There is no room") == 1498
    assert ready(press(host_client, preview, "leave-out")) == ["Op 0", "Op 1"]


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


def test_a_file_goes_from_upload_to_private_links_without_javascript(shared_server, devices):
    dashboard = shared_server.admin().post("/organize/new/", {"title": "Net", "mode": "radio"}).path
    page = sign_in(devices.phone(shared_server, java_script_enabled=False))
    page.goto(f"{dashboard}add/")
    content = 'Name;Call sign\r\nAnn;"K1""ABC"\r\nBea;k1abc\r\n'.encode("utf-16")
    page.set_input_files(
        "[name=file]", {"name": "n.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Preview the file").click()
    page.get_by_role("button", name="Use these").last.click()
    page.get_by_label("Row 3").fill("Zoë")
    page.get_by_label("Row 3").press("Enter")
    page.get_by_role("button", name="Add 2 players").click()
    expect(page.get_by_role("heading", name="Private links")).to_be_visible()
    expect(page.get_by_text('Added K1"ABC and Zoë.')).to_be_visible()
