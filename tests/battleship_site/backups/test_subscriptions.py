"""Players' notifications in a restored backup. The tests' own database plays the backup."""

import pytest
from django.db import connection

from battleship_site.backups import databases, revocations
from outbox.domain.notifications.subscriptions import subscribe, unsubscribe
from outbox.models import Subscription
from sessions_app.domain.notices import post_notice
from tests.support.games import device_of
from tests.support.radio import radio


def turn_on(name):
    subscribe(device_of(name), "https://club.example", f"https://fcm.googleapis.com/{name}")


@pytest.mark.django_db
@pytest.mark.parametrize(("is_older", "left"), [(False, ["Ben"]), (True, ["Ada", "Ben"])])
def test_one_that_was_turned_off_since_the_backup_stays_off(host, tmp_path, is_older, left):
    game = radio(host)
    turn_on("Ben")
    turn_on("Ada")
    unsubscribe(device_of("Ada"))
    (tmp_path / "replaced").write_bytes(connection.connection.serialize())
    turn_on("Ada")
    if is_older:  # The data that is replaced never had what the backup has.
        post_notice(game, host, "Welcome.")
    with databases.opened(tmp_path / "replaced", revocations.REPLACED):
        revocations.carry_over()
    assert set(Subscription.objects.values_list("device", flat=True)) == set(map(device_of, left))
