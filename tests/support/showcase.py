"""A site with a session of each game at each stage, for tests that visit every page.

`build` runs inside the server. Ada plays in all of the sessions. All chance in it is seeded, so
the same fleets meet the same calls every time.
"""

import json
import random
from datetime import time, timedelta
from unittest import mock

from django.db import transaction
from django.utils import timezone

from accounts.domain.hosts import password_path
from accounts.domain.invitations import invite_host
from accounts.models import User
from calls.domain import aims, autopilot, claims
from calls.domain.calling import draw_call, undo_call
from calls.domain.history import read_history
from calls.forms import SLOWEST_PACE
from outbox.domain import destinations
from outbox.domain.services import default_topics
from outbox.models import Destination
from salvo.rules.options import HOUSE_RULES
from series.domain import founding, games, hosts, scoring, seasons
from series.domain.schedule import set_schedule
from sessions_app.domain import (
    community,
    creation,
    handovers,
    joining,
    lifecycle,
    notices,
    outcomes,
    roster,
    tryouts,
)
from sessions_app.models import SeatLink, Session, StatusChange
from tests.support import salvo
from tests.support.games import device_of, fresh
from tests.support.radio import call_all, cells_of, draw, entry_of, radio, sink
from tests.support.server import ADMIN_USER

WIDEST = "W" * 40
NAMES = ["Ada", "K1ABC", "Zoë", "Lighthouse", "さくら", WIDEST]

_chance = random.Random(1)


@mock.patch.multiple(
    "secrets",
    token_bytes=_chance.randbytes,
    choice=_chance.choice,
    randbelow=_chance.randrange,
    SystemRandom=lambda: _chance,
)
def build():
    """Print, as JSON, a visitor's and a player's pages to which no link leads."""
    random.seed(1)
    admin = User.objects.get(username=ADMIN_USER)
    cohost = User.objects.create_user("relief", display_name="Harbour Net")
    User.objects.create_user("spare", display_name=WIDEST)
    community.publish_rules(admin, "Be kind.")
    lobby = _radio_lobbies(admin, cohost)
    _radio_games(admin)
    _short_games(admin)
    _games_in_which_players_fire(admin)
    _salvo_games(admin)
    _series(admin, cohost)
    token = SeatLink.objects.filter(seat__entries__session=lobby).first().token
    private = [invite_host(admin, "Nell").path, password_path(cohost)]
    visitor = [*private, f"/g/{lobby.code}/seat/{token}/", f"/o/{admin.slug}/", "/play/"]
    print(json.dumps({"visitor": visitor, "player": [_finished_tryout().board_url]}))


def _radio_lobbies(admin, cohost):
    soon = timezone.now() + timedelta(days=2)
    times = {"starts_at": soon, "registration_deadline": soon}
    texts = dict.fromkeys(["details", "prize", "eligibility"], f"{WIDEST}\n" * 20)
    radio(admin, [], locked=False, title="W" * 100, code="W" * 12, **times, **texts)
    details = "Channel 7, after the news."
    lobby = radio(
        admin, NAMES, locked=False, code="LOBBY", cohosts=[cohost], details=details, **times
    )
    roster.add_players(lobby, admin, ["On the air"])
    return lobby


def _radio_games(admin):
    running = radio(admin, NAMES, code="RUNNING")
    sink(running, "Zoë")
    claims.verify_claim(running, admin, "Zoë")
    call_all(running, sorted(cells_of(running, "Ada") - cells_of(running, "Zoë"))[:4])
    undo_call(running, admin)
    claims.queue_claim(running, entry_of(running, "K1ABC"))
    disqualified = StatusChange.Kind.DISQUALIFIED
    outcomes.change_status(running, entry_of(running, WIDEST), disqualified, admin, "Two fleets.")
    handovers.request_pairing(running, device_of("a new phone"), "Lighthouse")
    notices.post_notice(running, admin, "We move to channel 7 after this call.")

    sink(radio(admin, NAMES[:2], code="LOST"), "Ada")
    won = sink(radio(admin, NAMES[:2], code="CLOSED"), "K1ABC")
    lifecycle.close(won, admin)

    lifecycle.pause(radio(admin, NAMES, code="STOPPED"), admin, "Priority traffic.")
    creation.create_practice(admin, "radio")


def _short_games(admin):
    short = radio(admin, NAMES, locked=False, code="SHORT", options={"lives": 5})
    roster.add_players(short, admin, ["On paper"], paper=True)
    roster.lock(short, admin)
    for _ in range(4):
        draw_call(short, admin)


def _games_in_which_players_fire(admin):
    """One is on autopilot, and one has ended."""
    options = {"lives": 5, "fire": True}
    running, ended = (radio(admin, NAMES, code=code, options=options) for code in ("FIRE", "FIRED"))
    for session in (running, ended):
        for name in (WIDEST, "Ada"):
            _aim_at_a_rival(session, name)
            draw_call(session, admin)
    # What lands in the last column is nearest to the screen's edge.
    for name in ("Ada", WIDEST):
        aims.set_aim(running, entry_of(running, name), "F10", own_ship=True)
    draw_call(running, admin)
    for name in ("Ada", WIDEST):
        aims.set_aim(running, entry_of(running, name), "G10", own_ship=True)
    autopilot.set_pace(running, admin, SLOWEST_PACE)
    lifecycle.close(draw(ended), admin)


def _aim_at_a_rival(session, name):
    called = {str(cell) for cell in read_history(session).called}
    cell = min(cells_of(session, "Zoë") - called)
    aims.set_aim(session, entry_of(session, name), cell, own_ship=True)


def _finished_tryout():
    session = tryouts.start(device_of("Ada"), "radio", "en")
    while not fresh(session).outcome():
        draw_call(session, None)
    return session


def _series(admin, cohost):
    """With a season that has ended, a night in the present one, and a game that is open."""
    series = founding.create_series(admin, mode="radio", title="W" * 100, code="SEASON")
    founding.change_settings(series, admin, {"season_prize": WIDEST, "options": {"lives": 1}})
    hosts.add_cohost(series, admin, cohost)
    for is_first in (True, False):
        night = games.open_next_game(series, admin).session
        for name in NAMES:
            joining.join(night, device_of(name), name)
        roster.lock(night, admin)
        while not fresh(night).outcome():
            draw_call(night, admin)
        lifecycle.close(night, admin)
        if is_first:
            seasons.end_season(series, admin)
    scoring.adjust_points(series, admin, [("Old hand", 5)], WIDEST)
    scoring.merge_names(series, admin, "Old hand", "Ada")
    day = timezone.now().date() + timedelta(days=3)
    schedule = {"first_day": day, "start_time": time(19), "weekdays": [day.weekday()]}
    set_schedule(series, admin, schedule)
    games.open_next_game(series, admin)
    _destinations(admin, series)


@transaction.atomic
def _destinations(admin, series):
    """They are stopped from the start, so that the server sends nothing to their addresses."""
    for owner in (series, Session.objects.get(code="SRUNNING")):
        for kind, access in {
            "webhook": {"url": "https://bot.example/hook"},
            "discourse": {
                "url": "https://forum.example/t/1",
                "api_key": "a-key-for-the-forum",
                "api_username": "quartermaster",
            },
        }.items():
            added = destinations.add(owner, admin, kind, access, default_topics(kind), "")
            added.deliveries.create(summary=WIDEST, state="failed", cause="refused", status=403)
    Destination.objects.update(stopped_at=timezone.now(), cause="wrong_key", status=403)


def _salvo_games(admin):
    salvo.open_salvo(admin, code="SLOBBY")
    house_rules = dict.fromkeys(HOUSE_RULES, True)
    salvo.running_salvo(admin, 30, code="SRUNNING", options=house_rules)
    salvo.finished_salvo(admin, code="SWON")
    salvo.closed_salvo(admin, code="SCLOSED")
