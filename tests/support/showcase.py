"""A site with a session of each game at each stage, for tests that visit every page.

`build` runs inside the server. Ada plays in all of the sessions.
"""

import json
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from accounts.services import invite_host, password_path
from calls.services import claims
from calls.services.calling import undo_call
from sessions_app.models import SeatLink, StatusChange
from sessions_app.services import (
    community,
    handovers,
    lifecycle,
    outcomes,
    practice,
    roster,
    sessions,
)
from tests.support import salvo
from tests.support.games import device_of
from tests.support.radio import call_all, cells_of, entry_of, radio, sink
from tests.support.server import ADMIN_USER

WIDEST = "W" * 40
NAMES = ["Ada", "K1ABC", "Zoë", "Lighthouse", "さくら", WIDEST]


def build():
    """Print, as JSON, the paths of the pages to which no link leads."""
    admin = User.objects.get(username=ADMIN_USER)
    cohost = User.objects.create_user("relief", display_name="Harbour Net")
    User.objects.create_user("spare", display_name=WIDEST)
    community.publish_rules(admin, "Be kind.")
    lobby = _radio_lobbies(admin, cohost)
    _radio_games(admin)
    _salvo_games(admin)
    token = SeatLink.objects.filter(seat__entries__session=lobby).first().token
    private = [invite_host(admin, "Nell").path, password_path(cohost)]
    print(json.dumps([*private, f"/g/{lobby.code}/seat/{token}/", f"/o/{admin.slug}/"]))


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
    sessions.post_notice(running, admin, "We move to channel 7 after this call.")

    sink(radio(admin, NAMES[:2], code="LOST"), "Ada")
    won = sink(radio(admin, NAMES[:2], code="CLOSED"), "K1ABC")
    lifecycle.close(won, admin)

    lifecycle.pause(radio(admin, NAMES, code="STOPPED"), admin, "Priority traffic.")
    practice.create_practice(admin, "radio")


def _salvo_games(admin):
    salvo.open_salvo(admin, code="SLOBBY")
    salvo.running_salvo(admin, 30, code="SRUNNING")
    salvo.finished_salvo(admin, code="SWON")
    salvo.closed_salvo(admin, code="SCLOSED")
