import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from common.errors import Refused
from sessions_app.domain import joining, lifecycle, outcomes, roster
from sessions_app.domain.community import publish_rules
from sessions_app.domain.creation import create_session
from sessions_app.domain.notices import post_notice
from sessions_app.models import (
    Announcement,
    Community,
    CommunityRules,
    Entry,
    Hold,
    LogEntry,
    Notice,
    Outcome,
    Pairing,
    Seat,
    SeatLink,
    Session,
    Stage,
    StatusChange,
)
from tests.support.games import device_of, fresh
from tests.support.salvo import submit

pytestmark = pytest.mark.django_db

HISTORY = [Session, Entry, StatusChange, Outcome, Notice, Announcement, LogEntry]
Kind = StatusChange.Kind


def page_of(model, tail=""):
    return f"/admin/sessions_app/{model._meta.model_name}/{tail}"


def listed(client, model, **query):
    return list(client.get(page_of(model), query).context["cl"].result_list)


def play(host, title="<i>Friday"):
    """A finished session with a row in every shared table."""
    session = create_session(host, mode="radio", title=title, details="<i>details")
    [bob] = roster.add_players(session, host, ["Bob"])
    joining.join(session, device_of("Ann"), "Ann")
    post_notice(session, host, "<i>notice")
    roster.lock(session, host)
    outcomes.change_status(fresh(session), bob, Kind.DISQUALIFIED, host, "<i>reason")
    return fresh(session)


@pytest.fixture
def session(host):
    return play(host)


@pytest.mark.parametrize("model", HISTORY)
def test_history_is_read_only_and_for_the_admin(admin_client, host_client, session, model):
    row = model.objects.first().pk
    for tail in ["add/", f"{row}/change/", f"{row}/delete/"]:
        assert admin_client.post(page_of(model, tail), {"post": "yes"}).status_code == 403
    bulk = {"action": "delete_selected", "_selected_action": row, "post": "yes"}
    admin_client.post(page_of(model), bulk)
    assert model.objects.filter(pk=row).exists()
    assert host_client.get(page_of(model)).url.startswith("/admin/login/")


@pytest.mark.parametrize("model", HISTORY)
def test_no_page_holds_a_secret_or_lets_markup_through(admin_client, session, model):
    key = bytes(session.game_key)
    secrets = [key.hex(), repr(key)[2:12], SeatLink.objects.get().token, Hold.objects.get().device]
    for seat in Seat.objects.all():
        secrets += [seat.rejoin_code, seat.grouped_rejoin_code]
    for tail in ["", *(f"{row.pk}/change/" for row in model.objects.all())]:
        response = admin_client.get(page_of(model, tail))
        assert "&lt;i&gt;Friday" in response.text
        assert not [s for s in [*secrets, "<i>", "data-ship"] if s in response.text]


def test_seats_and_what_opens_them_have_no_pages():
    assert not any(map(admin.site.is_registered, [Seat, SeatLink, Hold, Pairing]))


@pytest.mark.parametrize(
    ("model", "lookup"),
    [
        (Session, "game_key__gt"),
        (Session, "game_key__contains"),
        (Session, "entries__seat__rejoin_code__startswith"),
        (Entry, "seat__rejoin_code__startswith"),
        (Entry, "session__game_key__gt"),
    ],
)
def test_filters_cannot_spell_out_a_secret(admin_client, session, model, lookup):
    assert admin_client.get(page_of(model), {lookup: "A"}).status_code == 400


@pytest.mark.parametrize("model", HISTORY)
def test_a_list_takes_the_same_queries_however_long(admin_client, session, model):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(page_of(model))
        return len(captured)

    few = queries()
    for number in range(3):
        play(User.objects.create_user(f"host{number}"))
    assert queries() == few


@pytest.mark.both_databases
@pytest.mark.parametrize("model", HISTORY)
@pytest.mark.parametrize("value", ["\x00", "x", "9" * 30, "²"])
def test_odd_searches_and_filters_are_no_error(admin_client, session, model, value):
    for parameter in ["q", "session__id__exact", "stage", "game"]:
        assert admin_client.get(page_of(model), {parameter: value}).status_code in (200, 302)


@pytest.mark.both_databases
def test_the_roster_is_searched_by_name_seed_or_code(admin_client, host, session):
    play(host, "Other")
    ann = session.entries.get(name="Ann")
    assert listed(admin_client, Entry, q=f"{session.code.lower()} ann") == [ann]
    assert ann in listed(admin_client, Entry, q=ann.seed)
    assert set(listed(admin_client, Entry, session__id__exact=session.pk)) == {
        *session.entries.all()
    }


@pytest.mark.both_databases
def test_the_list_agrees_with_each_sessions_own_stage(admin_client, host, session):
    create_session(host, mode="radio", title="New")
    lifecycle.close(play(host), host)
    for reopened in [play(host), play(host)]:
        bob = reopened.entries.get(name="Bob")
        outcomes.change_status(reopened, bob, Kind.REINSTATED, host, "Misheard")
    lifecycle.pause(reopened, host, "Tea")
    for stage in Stage:
        [found] = listed(admin_client, Session, stage=stage.value)
        assert (found.stage(), found.roster_size) == (stage, found.entries.count())
    rows = listed(admin_client, Outcome, session__id__exact=reopened.pk)
    assert [(row.kind, row.is_latest) for row in rows] == [("reopened", True), ("winner", False)]


def test_a_session_links_to_its_records(admin_client, session):
    page = admin_client.get(page_of(Session, f"{session.pk}/change/")).text
    assert f'{page_of(Entry)}?session__id__exact={session.pk}">Roster entries (2)' in page
    assert "Ann wins" in page


@pytest.mark.both_databases
def test_a_closed_session_is_deleted_whole_after_a_confirmation(admin_client, host, session):
    kept = play(host, "Kept")
    successor = lifecycle.rematch(session, host)
    delete = page_of(Session, f"{session.pk}/delete/")
    question = admin_client.get(delete).text
    assert "Roster entries: 2" in question
    assert successor.code in question
    assert session.entries.count() == 2

    assert admin_client.post(delete, {"post": "yes"}).url == page_of(Session)
    assert admin_client.post(delete, {"post": "yes"}).status_code == 302
    assert set(Session.objects.all()) == {kept, successor}
    assert Entry.objects.count() == Seat.objects.count() == 2
    assert admin_client.get(f"/g/{session.code}/record.json").status_code == 404
    with pytest.raises(Refused, match="used before"):
        create_session(host, mode="radio", title="Again", code=session.code)


def test_the_admin_steps_in_openly_to_end_a_deserted_session(admin_client, admin_user, session):
    for _ in range(2):
        admin_client.post(page_of(Session), {"action": "step_in", "_selected_action": session.pk})
    line = session.log.get(action="cohosts")
    assert (line.by, line.public) == (admin_user, True)
    submit(admin_client, f"{session.dashboard_url}cancel/", {"reason": "Deserted."})
    assert fresh(session).is_closed


def test_a_host_who_is_named_in_history_cannot_be_deleted(admin_client, host, session):
    response = admin_client.post(f"/admin/accounts/user/{host.pk}/delete/", {"post": "yes"})
    assert "Cannot delete" in response.text
    assert User.objects.filter(pk=host.pk).exists()


@pytest.mark.both_databases
def test_the_admin_renames_the_community(admin_client, client):
    form = admin_client.get(page_of(Community), follow=True)
    assert 'value="Ask The World"' in form.text
    assert not Community.objects.exists()
    for name in ["Harbour Club", "<i>Harbour\u202e"]:
        admin_client.post(page_of(Community, "add/"), {"name": name, "independence": "Our own."})
    row = Community.objects.get().pk
    assert "belongs to &lt;i&gt;Harbour. Our own." in client.get("/rules/").text
    assert admin_client.get(page_of(Community)).url == page_of(Community, f"{row}/change/")
    assert admin_client.post(page_of(Community, f"{row}/delete/")).status_code == 403


def test_community_rules_are_published_as_versions_that_never_change(admin_client, client, host):
    add = page_of(CommunityRules, "add/")
    session = create_session(host, mode="radio", title="Friday")
    admin_client.post(add, {"text": "Be kind."})
    assert "Version 1 already says" in admin_client.post(add, {"text": "Be kind."}).text
    assert "Be kind.</textarea>" in admin_client.get(add).text
    joining.join(session, device_of("Ann"), "Ann")
    admin_client.post(add, {"text": "Be brief."})
    joining.join(session, device_of("Bob"), "Bob")
    assert [entry.community_rules_version for entry in session.entries.all()] == [1, 2]
    assert "Be brief." in client.get("/rules/").text

    first = CommunityRules.objects.get(version=1).pk
    assert "Be kind." in admin_client.get(page_of(CommunityRules, f"{first}/change/")).text
    for tail in [f"{first}/change/", f"{first}/delete/"]:
        assert admin_client.post(page_of(CommunityRules, tail), {"text": "x"}).status_code == 403


def test_publishing_the_same_rules_again_makes_no_version(admin_user):
    assert publish_rules(admin_user, "Be kind.") == publish_rules(admin_user, "Be kind.")
