"""Every page, file and post tells the same places, champion and interruptions (R13, R14, R19)."""

import csv
import io
import re
from itertools import islice

import openpyxl
import pytest
from django.test import Client
from django.utils.html import strip_tags

from calls.domain.playoffs import start_playoff
from salvo.domain.position import Position
from salvo.domain.posts.forum import Forum
from sessions_app.domain import lifecycle, roster
from sessions_app.domain.announcement import announcement_text
from sessions_app.domain.nights import night_of
from tests.support import salvo
from tests.support.games import fresh, phone_of
from tests.support.radio import (
    SHARED_CELL,
    call_all,
    cells_of,
    disqualify,
    radio,
    reinstate,
    seeds_over,
    sink,
    sink_together,
)
from tests.support.visits import feed_state, visit, words_of

pytestmark = pytest.mark.django_db

GAMES = {"radio": radio, "salvo": salvo.locked_salvo}


def text_of(response):
    """What a reader sees in the page's main part."""
    assert response.status_code == 200
    main = words_of(response).partition("<main")[2].partition("</main>")[0]
    return " ".join(strip_tags(re.sub(r'data-state="{.*?}">', ">", main)).split())


def following_pages(session, host_client):
    """Those that follow the game as it goes."""
    pages = {page: visit(Client(), session, page) for page in ("display", "roster", "results")}
    pages["spectators"] = Client().get(session.get_absolute_url())
    pages["board"] = visit(phone_of("Ada"), session, "board", stay="")
    pages["dashboard"] = host_client.get(session.dashboard_url)
    return {name: text_of(page) for name, page in pages.items()}


def all_pages(session, host_client):
    others = {page: visit(Client(), session, page) for page in ("log", "rejoin", "poster")}
    for page in ("players", "share"):
        others[page] = host_client.get(f"{session.dashboard_url}{page}/")
    return {
        **following_pages(session, host_client),
        **{name: text_of(page) for name, page in others.items()},
        "announcement to paste": announcement_text(session, "link"),
    }


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("ending", ["restarted", "cancelled"])
def test_a_session_and_its_successor_say_why_it_was_called_off(host, host_client, game, ending):
    session = GAMES[game](host)
    if ending == "restarted":
        successor = lifecycle.restart(session, host, "The repeater failed")
    else:
        lifecycle.cancel(session, host, "The repeater failed")
        successor = lifecycle.rematch(session, host, carry_roster=True)

    def silent(session):
        pages = all_pages(fresh(session), host_client).items()
        return [name for name, text in pages if f"was {ending}. The repeater failed" not in text]

    assert (silent(session), silent(successor)) == ([], [])
    roster.lock(successor, host)
    assert silent(successor) == []
    for each in (session, successor):
        assert following_pages(each, host_client)["board"].count("The repeater failed") == 1


def test_salvos_posts_give_the_reason_and_run_it_into_nothing(host, client):
    game = salvo.running_salvo(host)
    salvo.undo_round(game, "Wrong orders")
    assert "Wrong orders. Its orders are frozen" in text_of(client.get(game.get_absolute_url()))
    successor = lifecycle.restart(game, host, "The ocean leaked")
    roster.lock(successor, host)
    closing = Forum(Position.of(fresh(game)), "").closing("0")
    _label, versions = Forum(Position.of(fresh(successor)), "").latest_post()
    opening = versions[-1]["parts"]["text"]
    assert "restarted. The ocean leaked" in closing
    assert "restarted. The ocean leaked" in opening


@pytest.mark.parametrize("game", GAMES)
def test_a_disqualification_and_a_reinstatement_are_told_as_that(host, host_client, game):
    session = disqualify(GAMES[game](host), "Cy", "A secret reason")
    pages = following_pages(session, host_client)
    assert [name for name, text in pages.items() if "Cy was disqualified." not in text] == []
    assert [name for name, text in pages.items() if "A secret reason" in text] == []
    assert re.search(r"Cy ?Disqualified", pages["display"])

    pages = following_pages(reinstate(session, "Cy"), host_client)
    assert [name for name, text in pages.items() if "Cy was reinstated." not in text] == []
    assert [name for name, text in pages.items() if "isqualified" in text] == []


def test_a_disqualification_changes_no_earlier_commentary(host, host_client):
    session = call_all(radio(host), ["E4"])
    disqualify(session, "Cy")
    pages = following_pages(session, host_client)
    assert feed_state(session)["game"]["commentary"] == "3 left."
    for page in ("display", "spectators", "board"):
        assert "3 left." in pages[page]
        assert "2 of 3 afloat" in pages[page]

    call_all(session, ["E5"])
    assert "was disqualified" not in following_pages(session, host_client)["spectators"]
    first, second = (text_of(visit(Client(), session, "calls", call=call)) for call in (1, 2))
    assert "3 left." in first
    assert re.search("Cy was disqualified.*2 left.", second)


def places_in_each_view(game):
    """By view: each player's place, and the champion."""
    page = words_of(visit(Client(), game, "results"))
    [summary] = re.findall(r"<textarea[^>]*>([^<]*)", page)
    files = f"/g/{game.code}/standings"
    rows = list(csv.reader(io.StringIO(Client().get(f"{files}.csv").content.decode("utf-8-sig"))))
    book = openpyxl.load_workbook(io.BytesIO(Client().get(f"{files}.xlsx").content))

    def view(places, champions):
        return {name: int(place) for place, name in places}, champions

    def sheet(rows):
        return view([row[:2] for row in rows], [row[1] for row in rows if row[-1] == "yes"])

    table = re.findall(r"<td>(\d)</td>\s*<th[^>]*>(?:<a[^>]*>)?<bdi>(\w+)", page)
    return {
        "page": view(table, re.findall(r"Champion</span> <bdi>(\w+)", page)),
        "summary": view(
            re.findall(r"Place (\d): (\w+)", summary), re.findall(r"playoff: (\w+)\.", summary)
        ),
        "preview": view(table, re.findall(r'og:description" content="(\w+) is the champ', page)),
        "csv": sheet(rows[1:]),
        "workbook": sheet(list(book["Standings"].values)[1:]),
    }


def place_on_board(game, name):
    """None if the board gives none yet."""
    page = words_of(visit(phone_of(name), game, "board", stay=""))
    if re.search(r'id="won" class="fate won">', page):
        return 1
    found = re.search(r'id="place">(\d)\w\w of (\d)', page)
    assert not found or found[2] == "4"
    return found and int(found[1])


def assert_agreed(session, places, champion=None):
    for game in night_of(fresh(session)):
        for name, view in places_in_each_view(game).items():
            assert view == (places, [champion] if champion else []), (game.origin, name)
        for entry in game.entries.all():
            is_deciding = game.is_playoff and not game.is_closed and not game.outcome()
            expected = None if is_deciding else places[entry.name]
            assert place_on_board(game, entry.name) == expected, (game.origin, entry.name)


@pytest.fixture
def tied(host):
    """Dee went out first, and then one call sank the other three."""
    session = radio(host, ["Ada", "Ben", "Cy", "Dee"], locked=False, game_key=bytes(32))
    session.entries.update(seed=None)
    seeds = [*islice(seeds_over(bytes(32), SHARED_CELL), 3), 9999]
    for entry, seed in zip(session.entries.all(), seeds, strict=True):
        session.entries.filter(pk=entry.pk).update(seed=seed)
    roster.lock(session, host)
    assert SHARED_CELL not in cells_of(fresh(session), "Dee")
    return sink_together(sink(session, "Dee"), "Ada", "Ben", "Cy")


SHARED = {"Ada": 1, "Ben": 1, "Cy": 1, "Dee": 4}


def test_every_view_gives_the_same_places_through_a_restarted_playoff(host, tied):
    assert_agreed(tied, SHARED)
    playoff = sink(start_playoff(tied, host), "Ben")
    assert_agreed(tied, SHARED)
    again = lifecycle.restart(playoff, host, "Static")
    # A board that is open before the lock is not fetched again, so it needs this already.
    assert 'data-entrants="4"' in visit(phone_of("Ada"), again, "board").text
    roster.lock(again, host)
    sink(sink(fresh(again), "Cy"), "Ada")
    assert_agreed(tied, {"Ben": 1, "Ada": 2, "Cy": 3, "Dee": 4}, "Ben")
    assert re.search(r'1,"Ben",\d+,"active"', Client().get(f"/g/{tied.code}/standings.csv").text)


def test_a_playoff_that_decided_nothing_is_told_alike_from_both_games(host, tied):
    def summaries():
        pages = (text_of(visit(Client(), game, "results")) for game in night_of(fresh(tied)))
        return [page.partition("Summary")[2].partition("Fingerprint")[0] for page in pages]

    playoff = sink(start_playoff(tied, host), "Ben")
    for summary in summaries():
        assert "4 fleets" in summary
        assert "A playoff is deciding who comes first." in summary
        assert not re.search("afloat|no winner|of a playoff", summary)

    lifecycle.cancel(sink(playoff, "Cy"), host, "Wrong channel")
    assert_agreed(tied, SHARED)
    for summary in summaries():
        assert "The playoff was cancelled, so it changes nobody’s place. Wrong channel" in summary
        assert not re.search("afloat|no winner|of a playoff", summary)
    assert " wins" not in text_of(visit(Client(), tied, "results"))


def test_a_restarted_game_does_not_borrow_its_restarts_champion(host):
    first = radio(host, ["Ada", "Ben"])
    second = lifecycle.restart(first, host, "Static")
    roster.lock(second, host)
    sink(fresh(second), "Ada")
    assert [champions for _, champions in places_in_each_view(first).values()] == [[]] * 5
