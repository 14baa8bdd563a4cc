"""The outbox under the real `serve`, `backup`, `restore` and `tick`."""

import time
from datetime import timedelta

import pytest

from benchmarks.rig.games import Game
from tests.outbox.stand_ins.discord import Discord
from tests.outbox.stand_ins.push import PushService
from tests.outbox.stand_ins.server import Reply
from tests.outbox.support import assert_in_order
from tests.support.server import wait_until

ENVIRONMENT = {"BATTLESHIP_PRIVATE_DESTINATIONS": "1"}


@pytest.mark.slow
def test_a_backup_carries_the_queue_and_tick_sends_it(make_server, tmp_path):
    old, new, backup = (
        make_server(env=ENVIRONMENT),
        make_server(env=ENVIRONMENT),
        tmp_path / "backup",
    )
    with Discord() as discord:
        discord.interruptions.append(Reply(503, headers={"Retry-After": 3600}))
        host = old.start().admin()
        host.post("/organize/new/", {"title": "Friday net", "mode": "radio", "code": "KEPT"})
        host.post("/organize/KEPT/destinations/", discord.fields)
        wait_until(lambda: "held up" in host.get("/organize/KEPT/destinations/").text, "the 503")
        host.post("/organize/KEPT/notice/", {"text": "Still waiting"})
        old.stop()
        assert old.run("backup", backup).returncode == 0
        assert new.run("restore", backup).returncode == 0
        new.move_clock(timedelta(hours=2))
        assert "Destination 1: 3 sent." in new.run("tick").stdout
    assert_in_order(
        discord.texts, "Registration is open", "Still waiting", "restored from a backup"
    )


@pytest.mark.slow
def test_an_orderly_stop_waits_for_an_answer_and_so_repeats_nothing(make_server):
    server = make_server(env=ENVIRONMENT).start()
    with Discord() as discord:

        def answer_slowly(request):
            reply = discord.serve(request)
            time.sleep(2)
            return reply

        discord.interruptions.append(answer_slowly)
        host = server.admin()
        host.post("/organize/new/", {"title": "Friday net", "mode": "radio", "code": "ONCE"})
        host.post("/organize/ONCE/destinations/", discord.fields, follow=False)
        wait_until(lambda: discord.posts, "the announcement")
        server.stop()
        server.move_clock(timedelta(minutes=1))
        assert server.run("tick").returncode == 0
    assert len(discord.posts) == 1


@pytest.mark.slow
def test_a_subscription_survives_a_restore_and_tick_notifies_it(make_server, tmp_path):
    old, new = make_server(env=ENVIRONMENT).start(), make_server(env=ENVIRONMENT)
    start = old.now() + timedelta(hours=2)
    when = {"starts_at": f"{start:%Y-%m-%dT%H:%M}", "time_zone": "UTC"}
    phone = Game.announce(old, old.admin(), "radio", ["Ada"], **when).players["Ada"]
    with PushService(new.now) as service:
        key = phone.get("/notifications/key/").json()["key"]
        assert phone.post("/notifications/on/", service.subscribe("Ada", key)).status == 204
        old.stop()
        assert old.run("backup", tmp_path / "backup").returncode == 0
        assert new.run("restore", tmp_path / "backup").returncode == 0
        new.move_clock(start - timedelta(minutes=8))
        assert "1 sent." in new.run("tick").stdout
    assert "starts within ten minutes" in service.shown[0]["body"]
