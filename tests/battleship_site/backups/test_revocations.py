"""A restore gives no revoked access back (R14)."""

import re
import shutil
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from battleship_site.backups import seal
from benchmarks.rig.games import Game
from benchmarks.rig.sql import query
from tests.battleship_site.backups.test_commands import succeeds
from tests.releases import archives
from tests.support.server import ADMIN_PASSWORD, ADMIN_USER, ROOT, Server

HOSTS = ("relief", "retired", "deleted", "careless")


def links(page):
    return re.findall(r"/g/\w+/seat/\w+/", page.text)


def has_board(client, game):
    return client.get(f"/g/{game.code}/board/").path.endswith("/board/")


def can_sign_in(site, username, password):
    fields = {"username": username, "password": password}
    return site.client().post("/accounts/login/", fields, follow=False).status == 302


def play_a_day(site):
    """Make a backup, and then revoke one of everything."""
    admin = site.admin()
    day = SimpleNamespace(site=site, admin=admin)
    for name in ("radio", "closed", "deleted", "handed"):
        setattr(day, name, Game.start(site, admin, "radio", names=("Ada", "Bo")))
    day.salvo = Game.start(site, admin, "salvo")
    day.lobby = Game.announce(site, admin, "radio", names=("Ada", "Pest"))
    day.closed_lobby = Game.announce(site, admin, "radio", names=("Ada", "Bo"))
    admin.post("/series/new/", {"title": "Net", "code": "FRIDAY", "mode": "radio"})
    day.invitation, day.password_link = site.python(f"""
from accounts.domain import hosts as accounts, invitations
from accounts.models import User
from outbox.domain import destinations
from series.models import Series
from series.domain import hosts as in_series, scoring, seasons
from sessions_app.models import Session
from sessions_app.domain import hosts as cohosts
admin = User.objects.get()
relief, *others = [User.objects.create_user(name, password=name) for name in {HOSTS}]
game = Session.objects.get(code='{day.salvo.code}')
cohosts.add_cohost(game, admin, relief)
in_series.add_cohost(Series.objects.get(), admin, relief)
scoring.adjust_points(Series.objects.get(), admin, [("Zebedee", 2), ("Bo", 1)], "Ours.")
seasons.end_season(Series.objects.get(), admin)
for path in ("removed", "leaked"):
    access = {{"url": "https://127.0.0.1:1/" + path}}
    destinations.add(game, admin, "webhook", access, [], "https://club.test")
queue = game.destinations.last().deliveries
queue.create(event_id="queued", text="Sent after the backup")
queue.create(event_id="unsent", text="Never sent")
print(invitations.invite_host(admin).path, accounts.password_path(relief))
""").split()
    day.radio.act("notice", text="Tune to 145.5.")
    day.old_links = links(admin.get(f"/organize/{day.salvo.code}/links/"))
    day.made_at = site.now()
    succeeds(site, "backup", "copy")

    site.move_clock(timedelta(hours=2))
    day.new_phone = site.client()
    pairing = day.new_phone.post(f"/g/{day.radio.code}/pair/", {"name": "Ada"})
    assert pairing.status == 200
    Game(admin, day.lobby.code, {"Late": site.client()}).play("Late", "join", name="Late")
    day.closed_lobby.act("lock")
    for game in (day.closed, day.deleted, day.closed_lobby):
        game.act("cancel", reason="Storm.")
    day.later = Game.announce(site, admin, "radio", names=())
    day.late_seed, day.secret = site.python(f"""
from django.contrib.admin.models import DELETION, LogEntry
from accounts.domain import hosts as accounts, invitations
from accounts.models import User
from outbox.domain import destinations
from salvo.domain.substitutes import substitute
from series.models import Series
from series.domain import blanking, hosts as in_series
from sessions_app.models import Session
from sessions_app.domain import hosts as cohosts, deletion, handovers, roster
admin, relief, retired, deleted, careless = User.objects.order_by("pk")
radio, salvo, lobby, gone = [
    Session.objects.get(code=code)
    for code in {[game.code for game in (day.radio, day.salvo, day.lobby, day.deleted)]}
]
handovers.approve_pairing(radio, admin, radio.pairings.get().number)
cohosts.remove_cohost(salvo, admin, relief)
in_series.remove_cohost(Series.objects.get(), admin, relief)
blanking.blank_name(Series.objects.get().final_rows.get(place=1), admin)
salvo.options["substitutes"] = True
salvo.save(update_fields=["options"])
substitute(salvo, admin, 5, "Flo")
roster.remove(lobby, lobby.entries.get(name="Pest"), admin)
deletion.mark_for_deletion(gone)
deletion.erase_marked_sessions()
retired.is_active = False
retired.save()
LogEntry.objects.log_actions(admin.pk, [deleted], DELETION)
deleted.delete()
accounts.change_password(careless, "a new one")
removed, leaked = salvo.destinations.all()
destinations.remove(removed, admin)
destinations.replace_secret(leaked, admin)
leaked.deliveries.create(event_id="queued later", session=salvo)
leaked.deliveries.exclude(event_id="unsent").finish("sent")
cohosts.hand_over(
    Session.objects.get(code="{day.handed.code}"),
    admin,
    User.objects.create_user("deleted", password="newcomer"),
)
print(lobby.entries.get(name="Late").seed, salvo.destinations.get().signing_secret)
""").split()
    day.new_links = links(admin.get(f"/organize/{day.salvo.code}/links/"))
    site.stop()
    return day


@pytest.fixture(scope="module", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def day(request, tmp_path_factory):
    on_postgresql = request.param == "postgres"
    url = request.getfixturevalue("postgres").new_database(migrated=True) if on_postgresql else None
    with Server(tmp_path_factory.mktemp("restored"), database_url=url) as site:
        day = play_a_day(site)
        # The second time, what was revoked is known only from what the first time kept.
        for _time in range(2):
            day.said = succeeds(site, "restore", "--force", "copy")
        site.start()
        day.was_signed_out = day.admin.get("/organize/").path.startswith("/accounts/login/")
        day.admin.sign_in(ADMIN_USER, ADMIN_PASSWORD)
        yield day
    assert " ERROR " not in site.log


def test_unclosed_games_are_stopped_and_say_what_time_it_is_in_them(day):
    for game in (day.radio, day.salvo, day.lobby):
        assert game.state()["stage"] == ("registration" if game is day.lobby else "paused")
        time = re.search(r"went back to (.*?) UTC.*results may be known", game.feed().text)[1]
        said = datetime.strptime(f"{time} +0000", "%a %d %b %Y, %H:%M %z")
        assert abs(said - day.made_at) < timedelta(minutes=2)
    assert day.site.client().post(f"/g/{day.lobby.code}/join/", {"name": "New"}).status == 422
    assert day.radio.attempt("call", coordinate="A1").status == 422
    day.radio.act("resume")
    day.radio.act("call", coordinate="A1")


def test_sign_ins_invitations_and_password_links_are_void(day):
    assert day.was_signed_out
    assert day.site.client().get(day.invitation).status == 410
    assert day.site.client().get(day.password_link).status == 404


def test_hosts_keep_no_power_that_they_had_lost(day):
    assert "stay revoked" in day.said
    assert [name for name in HOSTS if can_sign_in(day.site, name, name)] == ["relief"]
    assert can_sign_in(day.site, "careless", "a new one")
    relief = day.site.client().sign_in("relief", "relief")
    assert relief.get(f"/organize/{day.salvo.code}/").status == 403
    assert relief.get("/series/FRIDAY/").status == 403


def test_a_game_stays_with_an_organizer_who_is_newer_than_the_backup(day):
    # Their sign-in name is one that the backup still has for a deleted account.
    names = [name for (name,) in query(day.site, "SELECT username FROM accounts_user")]
    [name] = [name for name in names if name.startswith("deleted-")]
    dashboard = f"/organize/{day.handed.code}/"
    assert day.site.client().sign_in(name, "newcomer").get(dashboard).status == 200
    assert day.admin.get(dashboard).status == 403


def test_a_hosts_notice_is_still_shown(day):
    assert re.search(r"went back to .* Tune to 145\.5\.", day.radio.feed().text)


def test_what_was_sent_after_the_backup_is_not_sent_again(day):
    rows = query(day.site, "SELECT event_id, state FROM outbox_delivery")
    assert {("queued", "sent"), ("queued later", "sent"), ("unsent", "waiting")} <= set(rows)


def test_a_seat_that_was_handed_over_stays_so(day):
    assert not has_board(day.radio.players["Ada"], day.radio)
    assert has_board(day.new_phone, day.radio)
    assert has_board(day.radio.players["Bo"], day.radio)


def test_the_links_that_work_are_those_that_worked_before_the_restore(day):
    assert len(day.old_links) == len(day.new_links) == 5
    assert not set(day.old_links) & set(day.new_links)
    assert set(links(day.admin.get(f"/organize/{day.salvo.code}/links/"))) == set(day.new_links)
    stranger = day.site.client()
    stranger.post(day.old_links[0])
    assert not has_board(stranger, day.salvo)


def test_a_player_who_gave_way_to_a_substitute_stays_out(day):
    assert not has_board(day.salvo.players["Eve"], day.salvo)
    assert has_board(day.salvo.players["Cy"], day.salvo)


def test_a_removed_player_stays_off_the_roster_and_no_seen_fleet_is_dealt_again(day):
    assert [player["name"] for player in day.lobby.record()["roster"]] == ["Ada"]
    retired = day.site.python(
        "from sessions_app.models import RetiredSeed as R;print(*R.objects.values_list('seed'))"
    )
    assert f"({day.late_seed},)" in retired


def test_a_blanked_name_stays_blank(day):
    for page in ("seasons/1/", "log/"):
        shown = day.site.client().get(f"/s/FRIDAY/{page}").text
        assert set(re.findall(r"\b(Zebedee|Bo)\b", shown)) == {"Bo"}


def test_a_removed_destination_and_a_replaced_secret_stay_gone(day):
    secrets = day.site.python(
        "from outbox.models import Destination as D;"
        "print(*D.objects.values_list('signing_secret', flat=True))"
    )
    assert secrets == day.secret


@pytest.mark.parametrize(
    ("name", "way_out"), [("closed", "restart"), ("deleted", "cancel"), ("closed_lobby", "restart")]
)
def test_a_game_whose_fleets_were_revealed_can_only_be_restarted_or_cancelled(day, name, way_out):
    game = getattr(day, name)
    assert "can only be restarted or cancelled" in game.feed().text
    dashboard = day.admin.get(f"/organize/{game.code}/").text
    offered = set(re.findall(rf'"/organize/{game.code}/([^"]+)/"', dashboard))
    assert offered == {"restart", "cancel", "log"}
    for action in ("resume", "lock", "registration/open", "close", "rematch"):
        refusal = game.attempt(action)
        assert (refusal.status, "were revealed" in refusal.text) == (422, True), action
    game.act(way_out, reason="Restored.")
    assert game.state()["stage"] == "closed"


def test_a_game_that_is_newer_than_the_backup_explains_itself(day):
    page = day.site.client().get(f"/g/{day.later.code}/board/")
    assert (page.status, "restored from a backup" in page.text) == (404, True)


def test_the_status_page_gives_a_backup_of_the_restored_site(day):
    assert "after-restore.backup" in day.admin.get("/admin/status/").text


@pytest.mark.slow
def test_going_forward_again_takes_nothing_that_was_added_meanwhile(server):
    game = Game.announce(server, server.admin(), "radio", names=["Ada"])
    succeeds(server, "backup", "earlier")
    game.players["Bo"] = server.client()
    game.play("Bo", "join", name="Bo")
    server.python(
        "from accounts.models import User;from sessions_app.models import Session;"
        "from sessions_app.domain.hosts import add_cohost;admin = User.objects.get();"
        "add_cohost(Session.objects.get(), admin, User.objects.create_user('new', password='new'))"
    )
    server.stop()
    said = succeeds(server, "restore", "--force", "earlier")
    succeeds(server, "restore", "--force", re.search(r"kept in (\S+)\.", said)[1])
    server.start()
    assert has_board(game.players["Bo"], game)
    assert server.client().sign_in("new", "new").get(f"/organize/{game.code}/").status == 200


@pytest.mark.slow
def test_an_earlier_releases_backup_and_data_are_read_too(make_server):
    site = make_server()
    backup, _witness = archives.unpack(ROOT / "tests/data/releases/1.1.0.zip", site.folder)
    site.data_dir.mkdir()
    seal.remove(shutil.copy(backup, site.data_dir / "battleship.sqlite3"))
    [(last_event,)] = query(site, "SELECT max(created_at) FROM sessions_app_logentry")
    query(site, "UPDATE accounts_user SET is_superuser = FALSE")
    succeeds(site, "restore", "--force", backup)
    assert query(site, "SELECT DISTINCT is_superuser FROM accounts_user") == [(False,)]
    times = "SELECT DISTINCT json_extract(data, '$.went_back_to') FROM sessions_app_logentry"
    [(time,)] = query(site, f"{times} WHERE action = 'restored'")
    assert datetime.fromisoformat(time) == datetime.fromisoformat(f"{last_event}Z")
