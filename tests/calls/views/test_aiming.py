"""The game in which the players fire (R23), through its pages."""

import csv
import io
import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from calls.domain import aims, autopilot, calling, gunners, on_air, playoffs
from calls.domain.position import Position
from calls.models import Aim
from calls.records.verify import verify
from calls.rules.calls import CELL_NAMED
from common.errors import Refused
from series.domain.founding import create_series
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.creation import create_practice
from sessions_app.domain.due import do_due_work
from sessions_app.domain.settings import change_settings
from sessions_app.models import Session
from tests.support.games import delete_session, fresh, phone_of
from tests.support.radio import cells_of, disqualify, draw, entry_of, radio, reinstate
from tests.support.records import record_of, seeded_radio

pytestmark = pytest.mark.django_db
FIRE = {"lives": 5, "fire": True}
SCRIPT = {"HX-Request": "true"}


@pytest.fixture
def game(host):
    return seeded_radio(host, options=FIRE)


def water(game, name):
    """The uncalled cells on which this player has no ship."""
    taken = cells_of(game, name) | set(game.calls.values_list("coordinate", flat=True))
    return [cell for cell in CELL_NAMED if cell not in taken]


def send(game, name, cell, headers=SCRIPT, **fields):
    return phone_of(name).post(f"/g/{game.code}/aim/", {"cell": cell, **fields}, headers=headers)


def held(game, name):
    return aims.aim_of(entry_of(game, name)).cell


def shoot_to_the_end(game, name="Ada"):
    """Only this player aims, and always at a rival's ship."""
    while not fresh(game).outcome():
        position = Position(game)
        rival = next(
            name_ for pk in position.active if (name_ := position.roster.names[pk]) != name
        )
        called = set(map(str, position.history.called))
        send(game, name, min(cells_of(game, rival) - called), own_ship="1")
        calling.draw_call(game, game.organizer)
    return game


def test_a_host_announces_it_only_with_fewer_than_17_lives(host_client):
    fields = {"title": "Friday", "mode": "radio", "fire": "1"}
    refused = host_client.post("/organize/new/", fields)
    assert refused.status_code == 422
    assert "Players fire only in a short game" in refused.text

    host_client.post("/organize/new/", {**fields, "lives": 5})
    session = Session.objects.get()
    assert (session.options["fire"], session.roster_limit) == (True, 500)
    assert "The players fire" in host_client.get(session.get_absolute_url()).text


def test_it_has_no_paper_seats_and_at_most_500_players(host):
    session = radio(host, (), locked=False, options=FIRE)
    with pytest.raises(Refused, match="A paper seat cannot aim"):
        roster.add_players(session, host, ["Pat"], paper=True)
    with pytest.raises(Refused, match="holds 500 players"):
        roster.add_players(session, host, [f"P{n}" for n in range(501)])
    with pytest.raises(Refused, match="only in a short game"):
        change_settings(session, host, {"options": {"lives": 17}})

    for count, paper, reason in [(1, True, "A paper seat"), (501, False, "At most 500")]:
        drawn = radio(host, (), locked=False, options={"lives": 5})
        roster.add_players(drawn, host, [f"P{n}" for n in range(count)], paper=paper)
        with pytest.raises(Refused, match=reason):
            change_settings(drawn, host, {"options": {"fire": True}})


def test_the_choice_is_fixed_at_the_lock_and_a_restart_or_rematch_keeps_it(game, host):
    with pytest.raises(Refused, match="whether the players fire cannot change"):
        change_settings(game, host, {"options": {"fire": False}}, cause="fraud", note="Sorry.")
    restart = lifecycle.restart(game, host, "Again.")
    roster.lock(restart, host)
    rematch = lifecycle.rematch(draw(fresh(restart)), host)
    assert restart.options["fire"] is rematch.options["fire"] is True


def test_a_playoff_is_drawn(game, host, monkeypatch):
    monkeypatch.setattr(playoffs, "check_playoff", lambda position: list(position.roster.names))
    playoff = playoffs.start_playoff(draw(game), host)
    assert "do not fire" in send(playoff, "Ada", "A1").json()["error"]
    assert playoff.options["playoff_lives"] == playoff.options["lives"] < 17
    playoff = lifecycle.restart(playoff, host, "Static.")
    with pytest.raises(Refused, match="do not fire in a playoff"):
        change_settings(playoff, host, {"options": {"fire": True}}, cause="safety", note="Why not?")
    roster.lock(playoff, host)
    assert lifecycle.rematch(draw(playoff), host).options["fire"] is True


def test_a_plain_form_sets_changes_and_drops_an_aim(game):
    for cell in [*water(game, "Ada")[:2], ""]:
        answer = send(game, "Ada", cell.lower(), headers={})
        assert (answer.status_code, held(game, "Ada")) == (302, cell)


def test_a_late_copy_never_overwrites_a_newer_aim(game, host):
    first, second, third = water(game, "Ada")[:3]
    send(game, "Ada", second, order=6)
    assert send(game, "Ada", first, order=5).json() == {"cell": second, "order": 6}
    calling.draw_call(game, host)
    assert send(game, "Ada", second, order=6).json() == {"cell": "", "order": 6}
    send(game, "Ada", third, headers={})
    assert send(game, "Ada", first, order=7).json()["cell"] == third


def test_a_phone_whose_clock_ran_ahead_blocks_no_later_form(game):
    first, second = water(game, "Ada")[:2]
    send(game, "Ada", first, order=2**53)
    send(game, "Ada", second, headers={})
    assert held(game, "Ada") == second


def test_an_aim_at_ones_own_ship_waits_for_a_confirmation(game):
    own = min(cells_of(game, "Ada"))
    assert send(game, "Ada", own).json()["own_ship"] is True
    warning = send(game, "Ada", own, headers={})
    assert "Aim at your own ship?" in warning.text
    assert held(game, "Ada") == ""
    form = dict(re.findall(r'name="(cell|player|own_ship)" value="(\w+)"', warning.text))
    send(game, "Ada", **form, headers={})
    assert held(game, "Ada") == own


def test_a_refusal_gives_its_reason_and_keeps_the_aim(game, host):
    called = str(calling.draw_call(game, host).history.last.coordinate)
    calling.undo_call(game, host)
    send(game, "Ada", kept := water(game, "Ada")[0])
    for cell, fields, reason in [
        (called, {}, f"{called} has been called: it is call 1. Aim at another cell."),
        ("K11", {}, "K"),
        ("", {"order": "soon"}, "order: Enter a whole number."),
    ]:
        answer = send(game, "Ada", cell, **fields)
        assert (answer.status_code, answer.json()["cell"]) == (422, kept)
        assert reason in answer.json()["error"]


def test_aims_begin_at_the_lock_and_are_erased_at_the_close(game, host):
    assert (
        "once the roster is locked"
        in send(radio(host, locked=False, options=FIRE), "Ada", "A1").text
    )
    draw(game)
    assert send(game, "Ada", cell := water(game, "Ada")[0]).status_code == 200
    lifecycle.close(game, host)
    assert send(game, "Ada", cell).status_code == 422
    assert not Aim.objects.exists()
    delete_session(fresh(game))


def test_a_disqualified_player_has_no_aim(game):
    send(game, "Ada", cell := water(game, "Ada")[0])
    disqualify(game, "Ada")
    assert "disqualified" in send(game, "Ada", cell).json()["error"]
    reinstate(game, "Ada")
    assert held(game, "Ada") == ""


def test_an_aim_wakes_the_dashboard_and_no_phone_and_is_not_logged(game):
    revision, dashboard, lines = game.revision, game.dashboard_revision, game.log.count()
    for cell in water(game, "Ada")[:2]:
        send(game, "Ada", cell)
    assert (fresh(game).revision, game.log.count()) == (revision, lines)
    assert (game.dashboard_revision, aims.count_aims(Position(game))) == (dashboard + 1, 1)


def test_a_host_gets_no_preview_and_chooses_no_call(game, host_client):
    send(game, "Ada", cell := water(game, "Ada")[0])
    path = f"{game.dashboard_url}call/"
    assert "has no preview" in host_client.get(f"{path}?draw", headers=SCRIPT).text
    assert host_client.post(path, {"coordinate": cell}).status_code == 422
    host_client.post(path, {"draw": "1", "move": "0"})
    assert [(call.coordinate, call.source) for call in game.calls.all()] == [(cell, "fired")]


def test_everybody_is_told_who_fired_and_what_it_scored(game, host, client):
    others = cells_of(game, "Bjørn") | cells_of(game, "Dee") | cells_of(game, "Ada")
    send(game, "Ada", cell := min(cells_of(game, "Cy") - others))
    calling.draw_call(game, host)

    said = on_air.say_now(Position(fresh(game)), None, None)
    assert said.words == f"Ada fires at {CELL_NAMED[cell].spoken_in('en')}."
    state, ada = game.game.public_state(game), entry_of(game, "Ada").pk
    assert state["commentary"].startswith("Ada fires. Hit 1 fleet.")
    assert state["fire"] == {
        "gunner": ada,
        "credited": [[100, "1"]],  # Ada joined first, so hers is the lowest bit.
        "hit": [1],
        "topScore": 100,
    }
    assert f"Call 1, {cell}, fired by Ada." in client.get(f"/g/{game.code}/log/").text
    client.force_login(host)
    assert "<bdi>Ada</bdi>" in client.get(f"{game.dashboard_url}history/").text


def test_disqualifying_the_only_scorer_takes_the_honour_back(game):
    disqualify(shoot_to_the_end(game), "Ada")
    told = game.log.filter(action="top_gunners").last()
    assert (told.data["names"], told.text) == ([], "There is no longer a top gunner.")


def test_the_end_honours_the_top_gunner_everywhere(game, host, client):
    record = record_of(shoot_to_the_end(game))
    score = record["roster"][0]["score"]
    sentence = f"The top gunner is Ada, with a score of {score:,}."
    assert (record["version"], record["outcome"]["top_gunners"]) == (3, ["Ada"])
    assert [line["text"] for line in record["log"]].count(sentence) == 1
    assert sentence in on_air.say_now(Position(game), game.outcome(), None).remark
    assert sentence in client.get(f"/g/{game.code}/results/").text
    sheet = client.get(f"/g/{game.code}/standings.csv").getvalue().decode("utf-8-sig")
    rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(sheet))}
    assert (rows["Ada"]["Score"], rows["Ada"]["Top gunner"]) == (str(score), "yes")
    assert (rows["Cy"]["Score"], rows["Cy"]["Top gunner"]) == ("0", "no")
    assert client.get(f"/g/{game.code}/standings.xlsx").status_code == 200
    assert game.game.top_gunners([game]) == {entry_of(game, "Ada").pk}


def test_computer_players_fire_off_their_own_ships_and_score(host):
    session = create_practice(host, "radio", options=FIRE, game_key=bytes(32))
    roster.lock(session, host)
    assert aims.count_aims(Position(fresh(session))) == 6
    position = Position(draw(session))
    for call in position.history.calls:
        assert call.source == "fired"
        assert call.coordinate not in position.roster.index.cells_of(call.gunner)
    assert len({call.gunner for call in position.history.calls[:6]}) == 6
    assert gunners.top_gunners(position)
    verify(record_of(session))


def test_the_autopilot_fires(game, host, time_machine):
    send(game, "Ada", cell := water(game, "Ada")[0])
    autopilot.set_pace(game, host, 10)
    time_machine.move_to(timezone.now() + timedelta(seconds=11))
    do_due_work()
    assert [(call.coordinate, call.source) for call in game.calls.all()] == [(cell, "fired")]


def test_a_practice_or_a_series_can_have_it(host_client):
    fields = {"mode": "radio", "lives": 5, "fire": "1", "language": "en"}
    too_many = host_client.post(reverse("sessions:new_practice"), {**fields, "players": 501})
    assert (too_many.status_code, "500 players" in too_many.text) == (422, True)
    host_client.post(reverse("sessions:new_practice"), fields)
    host_client.post("/series/new/", {**fields, "title": "Fridays", "code": "FRIDAY"})
    host_client.post("/series/FRIDAY/next/")
    assert [session.options["fire"] for session in Session.objects.all()] == [True, True]


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ({"lives": 17}, "Players fire only in a short game."),
        ({"lives": "x"}, "A fleet has 17, 9, 5 or 1 lives."),
        ({"fire": "on"}, "Say whether the players fire: 1 or 0."),
        ({"seconds": 0}, "seconds a call, from 1 to 600."),
        ({"capacity": 501, "players": 501}, "500 players"),
    ],
)
def test_every_form_that_offers_it_names_a_bad_value(host, host_client, bad, error):
    lobby = radio(host, locked=False)
    series = create_series(host, mode="radio", title="Fridays")
    options = {"fire": "1", "lives": 5, **bad}
    fields = {"mode": "radio", "title": "New", "time_zone": "UTC", "language": "en", **options}
    fields |= {f"options-{name}": value for name, value in options.items()}
    paths = ["/organize/new/", "/organize/new/practice/"]
    paths += [f"{hosted.dashboard_url}settings/" for hosted in (lobby, series)]
    for path in paths if "capacity" in bad else [*paths, "/series/new/"]:
        page = host_client.post(path, fields)
        assert (page.status_code, error in page.text) == (422, True), path
        assert ("only in a short game" in page.text) == (options["lives"] == 17), path
    assert Session.objects.get().options == lobby.options


def test_a_night_that_runs_by_itself_verifies_through_all_that_hosts_can_do(host, time_machine):
    def wait_for_calls(session, count):
        """Everybody who may aims at one cell before each."""
        for _ in range(count):
            if (session := fresh(session)).outcome():
                break
            position = Position(session)
            taken = set(session.calls.values_list("coordinate", flat=True))
            cell = min(cells_of(session, "Cy") - taken)
            for entry in session.entries.exclude(pk__in=position.out_of_play):
                aims.set_aim(session, entry, cell, own_ship=True)
            time_machine.move_to(session.due_at, tick=False)
            do_due_work()
        verify(record_of(fresh(session)))
        return fresh(session)

    options = {**FIRE, "by_itself": True}
    game = wait_for_calls(radio(host, ["Ada", "Ben", "Cy"], options=options), 2)
    undone = game.calls.last()
    calling.undo_call(game, host)
    assert not disqualify(game, "Ben").due_step
    autopilot.set_pace(game, host, 5)
    again = wait_for_calls(game, 1).calls.last()
    assert (again.coordinate, again.credited) == (undone.coordinate, undone.credited)
    assert again != undone
    assert aims.count_aims(Position(fresh(game))) == 2

    restart = lifecycle.restart(game, host, "Rain.")
    verify(record_of(fresh(game)))
    roster.lock(restart, host)
    assert not Aim.objects.exists()
    assert not fresh(restart).due_step
    autopilot.set_pace(restart, host, 5)
    assert wait_for_calls(restart, 17).outcome()

    rematch = lifecycle.rematch(restart, host, carry_roster=True)
    roster.lock(rematch, host)
    time_machine.move_to(wait_for_calls(rematch, 17).due_at, tick=False)
    do_due_work()
    assert fresh(rematch).is_closed
    assert not Aim.objects.exists()
    for closed in (restart, rematch):
        verify(record_of(fresh(closed)))
