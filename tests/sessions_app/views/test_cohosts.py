import pytest
from django.test import Client

from accounts.models import User
from sessions_app.domain import handovers, lifecycle, roster
from sessions_app.domain.creation import create_session
from tests.support.games import fresh

pytestmark = pytest.mark.django_db

PAGE = "/organize/FRI7/cohosts/"


@pytest.fixture
def session(host):
    return create_session(host, mode="radio", title="Friday net", code="FRI7")


@pytest.fixture
def cora():
    return User.objects.create_user("cora", display_name="<i>Cora")


@pytest.fixture
def dan():
    return User.objects.create_user("dan")


def device(user):
    client = Client()
    client.force_login(user)
    return client


def logged(session):
    return [(line.text, line.by) for line in session.log.filter(action="cohosts", public=True)]


def test_a_cohost_can_take_over_and_loses_access_at_once(host_client, host, session, cora):
    laptop = device(cora)
    roster.add_players(session, host, ["Ann", "Bob"])
    assert laptop.get(session.dashboard_url).status_code == 403
    assert "<i>Cora" not in host_client.post(PAGE, {"host": cora.slug}, follow=True).text
    assert "Friday net" in laptop.get("/organize/").text
    laptop.post("/organize/FRI7/lock/")
    assert fresh(session).is_locked

    assert host_client.get(f"{PAGE}{cora.slug}/remove/").status_code == 200
    assert session.is_hosted_by(cora)
    assert host_client.post(f"{PAGE}{cora.slug}/remove/").url == PAGE
    assert laptop.get("/organize/FRI7/live/").status_code == 403
    assert laptop.post("/organize/FRI7/cancel/", {"reason": "Spite"}).status_code == 403
    assert logged(session) == [
        ("<i>Cora became a co-host.", host),
        ("<i>Cora is no longer a co-host.", host),
    ]


def test_hosts_are_told_whose_links_to_send_again(host_client, host, session, cora):
    session.cohosts.add(cora)
    ann, _ = roster.add_players(session, host, ["Ann", "Bob"])
    assert "Send the new" not in host_client.get(session.dashboard_url).text
    host_client.post(f"{PAGE}{cora.slug}/remove/")
    assert "Send the new links of Ann and Bob" in host_client.get(session.dashboard_url).text
    handovers.redeem_link("a phone", ann.seat.links.get(ended_at=None).token)
    assert "Send the new link of Bob" in host_client.get(session.dashboard_url).text


def test_repeats_change_nothing_and_say_so(host_client, session, cora):
    host_client.post(PAGE, {"host": cora.slug})
    assert "already hosts" in host_client.post(PAGE, {"host": cora.slug}).text
    host_client.post(f"{PAGE}{cora.slug}/remove/")
    assert "is not a co-host" in host_client.post(f"{PAGE}{cora.slug}/remove/").text
    assert len(logged(session)) == 2


def test_only_other_active_hosts_are_offered_or_accepted(host_client, host, session, cora, dan):
    User.objects.filter(pk=dan.pk).update(is_active=False)
    assert host_client.get(PAGE).context["form"].candidates == [(cora.slug, "<i>Cora (cora)")]
    for slug in [dan.slug, host.slug, "nobody", "", "\x00"]:
        assert host_client.post(PAGE, {"host": slug}).status_code == 422
    assert not session.cohosts.exists()


def test_a_cohost_may_step_down_but_not_choose_or_remove_others(host, session, cora, dan):
    session.cohosts.add(cora)
    laptop = device(cora)
    assert "can add a co-host" in laptop.post(PAGE, {"host": dan.slug}).text
    session.cohosts.add(dan)
    for other in (dan, host):
        assert "can remove another" in laptop.post(f"{PAGE}{other.slug}/remove/").text
    assert laptop.post(f"{PAGE}{cora.slug}/remove/").url == "/organize/"
    assert list(session.cohosts.all()) == [dan]


def test_strangers_and_other_organizers_are_kept_out(client, host_client, session, cora, dan):
    session.cohosts.add(cora)
    for page in [PAGE, f"{PAGE}{cora.slug}/remove/"]:
        assert client.post(page, {"host": dan.slug}).url.startswith("/accounts/login/")
        assert device(dan).post(page, {"host": dan.slug}).status_code == 403
        assert host_client.delete(page).status_code == 405
    assert host_client.post(f"{PAGE}nobody/remove/").status_code == 404
    assert list(session.cohosts.all()) == [cora]


def test_a_cohost_can_be_removed_after_the_close(host_client, host, session, cora):
    session.cohosts.add(cora)
    lifecycle.cancel(session, host, "Storm.")
    host_client.post(f"{PAGE}{cora.slug}/remove/")
    assert device(cora).get("/organize/FRI7/log/").status_code == 403
