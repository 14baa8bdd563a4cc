"""Every release's site opens whole in this one, upgraded in place or moved to PostgreSQL."""

import csv
import json
import shutil
from datetime import datetime, timedelta

import pytest

from battleship_site import __version__
from battleship_site.backups import seal
from battleship_site.cli import main
from benchmarks.rig.games import NAMES, Game
from benchmarks.rig.push import PushService
from benchmarks.rig.sql import query
from tests.battleship_site.guards import assert_history_is_guarded
from tests.outbox.stand_ins.bot import Bot
from tests.releases import archives, club, unattended
from tests.support.server import Server, wait_until

ARCHIVES = sorted(archives.FOLDER.glob("*.zip"), reverse=True)
# Each case is an archive and whether it moves to PostgreSQL. None is made as this release's is.
CASES = {
    **{f"{archive.stem} upgraded in place": (archive, False) for archive in ARCHIVES},
    **{f"{archive.stem} moved to PostgreSQL": (archive, True) for archive in ARCHIVES[1:]},
    "made now and moved to PostgreSQL": (None, True),
}
_QUICK = "1.1.0 upgraded in place"
_EVERY = [pytest.param(name, marks=[pytest.mark.slow] * (name != _QUICK)) for name in CASES]


def _except(release):
    cases = [each for each in _EVERY if not each.values[0].startswith(release)]
    return pytest.mark.parametrize("site", cases, indirect=True)


since_1_1, since_2_0 = _except("1.0."), _except("1.")


class OldSite:
    """A running server with an old release's data, and that release's users come back to it."""

    def __init__(self, server, witness):
        self.server, self.witness = server, witness
        self.admin = server.client().sign_in(*witness["admin"])
        self.games = {label: self._game(then) for label, then in witness["games"].items()}
        # Read before any test plays on, so that the tests can run in any order.
        self.records = {label: game.record() for label, game in self.games.items()}
        self.table = self.admin.get(f"/s/{club.SERIES}/standings.json")
        self.fleets = {label: game.fleets() for label, game in self.games.items()}

    def _game(self, then):
        game = Game(self.admin, then["record"]["code"])
        for name, cookies in then["cookies"].items():
            game.players[name] = self.server.client()
            game.players[name].cookies.update(cookies)
        return game


@pytest.fixture(scope="module")
def bot():
    with Bot() as listening:
        yield listening


@pytest.fixture(scope="module")
def push_service():
    with PushService() as listening:
        yield listening


@pytest.fixture(scope="module", params=_EVERY)
def site(request, bot, push_service, tmp_path_factory):
    archive, is_moved = CASES[request.param]
    local = {"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}
    folder = tmp_path_factory.mktemp("release")
    backup, witness = archives.unpack(archive or archives.make(folder / "now.zip"), folder)
    url = request.getfixturevalue("postgres").new_database() if is_moved else None
    server = Server(folder, env=local, database_url=url)
    # The archive's deadlines and schedules must stand where they did, however old it grows.
    server.move_clock(archives.last_moment(witness) + timedelta(minutes=1))
    if not is_moved:
        server.data_dir.mkdir()
        seal.remove(shutil.copy(backup, server.data_dir / "battleship.sqlite3"))
    else:
        done = server.run("restore", "--moved", backup)
        assert done.returncode == 0, done.stderr
    if "club" in witness:
        # The bot that the archive knew is long gone, and its port may now be anybody's.
        query(server, f"UPDATE outbox_destination SET url = '{bot.url}' WHERE kind = 'webhook'")
        bot.forget()
        bot.secret = witness["club"]["signing_secret"]
    if "salvo with a subscriber" in witness["games"]:
        query(server, f"UPDATE outbox_subscription SET endpoint = '{push_service.url}'")
        push_service.bodies.clear()
    with server:
        yield OldSite(server, witness)
    assert "ERROR" not in server.log


@pytest.fixture
def assert_verifies(tmp_path):
    def check(record):
        file = tmp_path / "record.json"
        file.write_text(json.dumps(record))
        assert main(["verify", str(file), "--fingerprint", record["fingerprint"]]) == 0

    return check


def without_new_fields(now, then):
    """A later release may add fields to a record, but may change or drop none."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [without_new_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


def let_the_autopilot_call(game):
    made = len(game.state()["game"]["calls"])
    game.act("autopilot", seconds=1)
    wait_until(lambda: len(game.state()["game"]["calls"]) > made, "the autopilot's call")
    game.act("autopilot", seconds=0)


def test_this_release_has_an_archive():
    assert __version__ in [archive.stem for archive in ARCHIVES]


def test_the_records_are_as_they_were(site):
    for label, then in site.witness["games"].items():
        now = site.records[label]
        assert without_new_fields(now, then["record"]) == then["record"], label


def test_the_records_verify_as_downloaded_then_and_now(site, assert_verifies):
    for label, then in site.witness["games"].items():
        if label != "radio lobby":
            assert_verifies(then["record"])
            assert_verifies(site.records[label])


def test_every_phone_still_shows_its_fleet(site):
    assert site.fleets == {label: then["fleets"] for label, then in site.witness["games"].items()}


@pytest.mark.parametrize("label", ["running radio", "drawn salvo"])
def test_a_rejoin_code_brings_the_seat_to_a_new_phone(site, label):
    then = site.witness["games"][label]
    game = Game(site.admin, site.games[label].code, {"Cy": site.server.client()})
    game.play("Cy", "rejoin", rejoin_code=then["rejoin_codes"]["Cy"])
    assert game.fleet_of("Cy") == then["fleets"]["Cy"]


def test_hosts_reach_their_own_sessions_and_private_notes(site):
    cohost = site.server.client().sign_in(*site.witness["cohost"])
    for label, game in site.games.items():
        assert site.admin.get(f"/organize/{game.code}/", follow=False).status == 200
        let_in = cohost.get(f"/organize/{game.code}/", follow=False).status == 200
        assert let_in == (label == "running radio")
    log = site.admin.get(f"/organize/{site.games['closed radio'].code}/log/")
    assert site.witness["private_reason"] in log.text


def test_the_community_keeps_its_words(site):
    page = site.server.client().get("/rules/").text
    assert [words for words in site.witness["rules_page"] if words not in page] == []


def test_history_is_guarded(site):
    assert_history_is_guarded(site.server)


def test_a_lobby_fills_and_locks(site):
    game = site.games["radio lobby"]
    game.players["K1ABC"], game.players["Late"] = site.server.client(), site.server.client()
    game.players["K1ABC"].post(site.witness["unused_link"])
    game.play("Late", "join", name="Late")
    game.act("lock")
    assert [len(fleet) for fleet in game.fleets().values()] == [17] * 4


def test_a_radio_game_is_played_to_its_end(site, assert_verifies):
    game = site.games["running radio"]
    game.act("verify", name="Eve")
    game.act("undo")
    let_the_autopilot_call(game)
    game.play_out()
    game.act("close")
    record = game.record()
    # Closing verifies every fleet that is out.
    out = [line["name"] for line in record["roster"] if line["status"] == "eliminated"]
    undone, *standing = [(row["name"], row["reversed"]) for row in record["eliminations"]]
    assert undone == ("Eve", True)
    assert "Eve" in out
    assert sorted(standing) == [(name, False) for name in sorted(out)]
    assert_verifies(record)


def test_a_salvo_game_fires_its_saved_orders_and_is_played_to_its_end(site, assert_verifies):
    game = site.games["running salvo"]
    game.act("resolve")
    game.play_out()
    game.act("close")
    record = game.record()
    (volley,) = [row for row in record["rounds"][1]["volleys"] if row["name"] == "Ada"]
    assert volley["shots"] == ["O13", "O14", "O15"]
    assert_verifies(record)


def test_an_undone_round_comes_out_the_same(site):
    game = site.games["undone salvo"]
    (undone,) = site.records["undone salvo"]["undone_rounds"]
    game.act("resolve")
    (again,) = game.record()["rounds"]
    assert again["waves"] == undone["waves"]


@since_1_1
def test_a_series_keeps_its_table_seasons_and_schedule(site):
    then = site.witness["club"]["standings"]
    assert without_new_fields(site.table.json(), then) == then
    assert {row["name"]: row["played"] for row in then["standings"]} == dict.fromkeys(NAMES, 2)
    page = f"/s/{club.SERIES}/"
    assert "Winter" in site.server.client().get(f"{page}seasons/1/").text
    assert "BEGIN:VEVENT" in site.server.client().get(f"{page}calendar.ics").text
    assert "A mug" in site.admin.get(f"/series/{club.SERIES}/prizes/").text


@pytest.mark.parametrize("site", ["1.1.0 upgraded in place"], indirect=True)
def test_a_season_that_ended_under_1_1_0_is_stored_as_that_release_showed_it(site):
    def lines(file):
        text = site.admin.get(f"/series/{club.SERIES}/seasons/1/{file}").text
        return text.replace('"', "").splitlines()

    table = ["1,Eve,11,1,1", "2,Ada,7,1,0", "3,Bjørn,5,1,0", "4,Cy,4,1,0", "4,Dee,4,1,0"]
    assert lines("standings.csv")[1:] == table
    heading, *attendance = lines("attendance.csv")
    assert heading.endswith("Name,Played,2026-12-26 MMT3NE")
    assert attendance == ["Ada,1,7", "Bjørn,1,5", "Cy,1,4", "Dee,1,4", "Eve,1,11"]


@since_1_1
def test_a_series_plays_on_with_the_same_phones_and_ends_its_season(site, assert_verifies):
    phones = site.games["second season's night"].players
    assert club.next_night(site.admin, phones).record()["lives"] == 1
    table = site.admin.get(f"/s/{club.SERIES}/standings.json").json()["standings"]
    assert {row["name"]: row["played"] for row in table} == dict.fromkeys(NAMES, 3)

    site.admin.submit(f"/series/{club.SERIES}/settings/", {"options-lives": 5, "options-fire": 1})
    game = club.open_night(site.admin, phones)
    target = min(set(game.fleet_of("Cy")) - set(game.fleet_of("Dee")))
    game.play("Dee", "aim", cell=target)
    let_the_autopilot_call(game)
    game.play_out()
    game.act("close")
    record = game.record()
    assert (record["calls"][0], record["outcome"]["top_gunners"]) == (target, ["Dee"])
    assert_verifies(record)

    table = f"/series/{club.SERIES}/seasons/2/standings.csv"
    last_seen = site.admin.get(table).text
    club.end_season(site.admin, name="Spring")
    assert site.admin.get(table).text == last_seen
    assert [row["Played"] for row in csv.DictReader(last_seen.splitlines())] == ["4"] * len(NAMES)
    assert site.admin.get(f"/s/{club.SERIES}/standings.json").json()["standings"] == []


@since_1_1
def test_a_short_game_is_played_to_its_end_and_its_destination_hears(
    site, bot, assert_verifies, time_machine
):
    time_machine.move_to(site.server.now())  # The bot refuses what was signed at another time.
    game, then = site.games["running short"], site.records["running short"]
    assert (then["lives"], len(then["calls"])) == (5, 2)
    assert club.PAPER_PLAYER in game.attempt("cards").text
    game.play_out()
    game.act("close")
    record = game.record()
    assert_verifies(record)

    # The bot takes only what is signed with the secret that it was given then.
    calls = len(record["calls"]) - 2
    wait_until(lambda: bot.actions.count("called") == calls, "the new calls to be delivered")
    assert {event["id"] for event in bot.events}.isdisjoint(site.witness["club"]["delivered"])


@since_1_1
def test_salvos_house_rules_still_hold(site, assert_verifies):
    game = site.games["salvo with house rules"]
    game.play_out()
    game.act("close")
    record = game.record()
    assert record["house_rules"] == site.records["salvo with house rules"]["house_rules"]
    assert "announced_sinkings" in json.dumps(record["house_rules"])
    assert_verifies(record)


@since_2_0
def test_a_series_keeps_its_scale_and_its_stored_season(site):
    page = f"/series/{club.SERIES}/"
    assert site.admin.get(f"{page}scale/").form("scale/").items() >= club.SCALE.items()
    stored = site.admin.get(f"{page}seasons/1/standings.csv").text
    assert stored == site.witness["club"]["first_season"]


@since_2_0
def test_the_autopilot_goes_on_and_fires_the_aim_that_was_held(site, assert_verifies):
    game, (first,) = site.games["fired on autopilot"], site.records["fired on autopilot"]["moves"]
    site.server.move_clock(datetime.fromisoformat(first["at"]) + unattended.PACE)
    (second,) = wait_until(lambda: game.record()["moves"][1:], "the autopilot's call")
    assert (second["gunner"], second["coordinate"]) == unattended.HELD_AIM
    game.play_out()
    game.act("close")
    assert_verifies(game.record())


@since_2_0
def test_a_subscribed_phone_is_still_notified(site, push_service):
    site.games["salvo with a subscriber"].act("resolve")
    (message,) = wait_until(push_service.messages, "the notification")
    assert "Round 1 is published" in message
