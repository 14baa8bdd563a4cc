"""Who is notified of what, through a push service that checks and decrypts each message."""

from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from outbox.domain.dispatcher import destinations_with_work
from outbox.domain.notifications import subscriptions
from outbox.domain.notifications.audience import queue_due
from outbox.domain.sending import work_on
from outbox.domain.services import connection
from outbox.domain.services.push import make_key_if_missing, public_key
from outbox.models import Delivery, Destination, Subscription
from series.domain.founding import create_series
from series.domain.games import open_next_game
from sessions_app.domain import joining, lifecycle, roster, seats, tryouts
from sessions_app.domain.due import do_due_work
from tests.outbox.stand_ins.push import PushService
from tests.outbox.stand_ins.server import Reply
from tests.outbox.support import add
from tests.support import salvo
from tests.support.games import delete_session, device_of, fresh, phone_of
from tests.support.radio import radio, sink
from tests.support.visits import count_queries

pytestmark = pytest.mark.django_db

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


@pytest.fixture
def service(local_network, clock):
    with PushService() as stand_in:
        yield stand_in


def subscribe(service, *names, language="en", **changes):
    for name in names:
        phone = phone_of(name)
        fields = service.subscribe(name, phone.get("/notifications/key/").json()["key"])
        answer = phone.post(f"/notifications/on/?lang={language}", fields | changes)
    return answer


def shown(service):
    """What one `tick` brings to the players' phones."""
    service.forget()
    do_due_work()
    for destination in destinations_with_work():
        work_on(destination)
    return sorted(service.shown, key=lambda each: each["to"])


def readers(service):
    return [each["to"] for each in shown(service)]


def starting_soon(host, service, names=("Ada",)):
    game = radio(host, names, locked=False, starts_at=timezone.now() + 9 * MINUTE)
    subscribe(service, *names)
    return game


def test_a_series_tells_its_regulars_that_a_game_is_open_and_then_that_it_starts(
    host, service, clock
):
    series = create_series(host, mode="radio", title="Friday net")
    last = open_next_game(series, host).session
    for name in ("Ada", "Ben"):
        joining.join(last, device_of(name), name)
    radio(host, ["Stranger"], locked=False)
    subscribe(service, "Ada", "Stranger")
    subscribe(service, "Ben", time_zone="Europe/Berlin")
    roster.lock(last, host)
    lifecycle.close(sink(fresh(last), "Ben"), host)
    assert shown(service) == []

    game = open_next_game(series, host, extra=True, starts_at=timezone.now() + HOUR).session
    ada, ben = shown(service)
    assert (ada["to"], ada["title"], ada["url"]) == ("Ada", game.title, f"/g/{game.code}/")
    assert ada["body"] == "The next game is open to join. It starts on Fri 8 Jan 2027, 13:00 UTC."
    assert "14:00 CET" in ben["body"]

    joining.join(game, device_of("Ada"), "Ada")
    clock.shift(49 * MINUTE)
    assert shown(service) == []
    clock.shift(MINUTE)
    ada, ben = shown(service)
    assert "starts within ten minutes" in ada["body"]
    assert (ada["url"], ada["ttl"], ben["url"]) == (game.board_url, 600, f"/g/{game.code}/")
    assert shown(service) == []


@pytest.mark.both_databases
def test_salvo_tells_of_a_round_of_missing_orders_and_of_the_end(host, service, clock):
    game = salvo.locked_salvo(host)
    subscribe(service, "Ada", "Bo", "Cy")
    salvo.play_round(game)
    heard = shown(service)
    assert [(each["body"], each["url"]) for each in heard] == 3 * [
        ("Round 1 is published. See what it did.", game.board_url)
    ]

    salvo.send(game, 1, salvo.water(game)[:1])
    clock.move_to(salvo.state_of(game).round.deadline - HOUR)
    heard += (reminded := shown(service))
    assert [(each["to"], each["ttl"]) for each in reminded] == [("Bo", 3600), ("Cy", 3600)]
    assert reminded[0]["body"].startswith("Your orders for round 2 are missing.")
    assert shown(service) == []

    salvo.sink(game, 2, 3, 4, 5)
    lifecycle.close(fresh(game), host)
    heard += (over := shown(service))
    assert [each["url"] for each in over] == 3 * [f"/g/{game.code}/results/"]
    assert over[0]["body"].startswith("The game is over. Ada wins")
    assert shown(service) == []
    for entry in game.entries.all():
        assert entry.seat.rejoin_code not in str(heard)
        assert entry.seat.links.get().token not in str(heard)


def test_a_player_who_is_out_hears_of_no_later_round(host, service):
    game = salvo.locked_salvo(host)
    subscribe(service, "Ada", "Bo")
    salvo.sink(game, 2)
    assert readers(service) == ["Ada", "Bo"]
    salvo.play_round(game)
    assert readers(service) == ["Ada"]


def test_news_from_before_the_subscription_is_not_sent(host, service, clock):
    salvo.play_round(salvo.locked_salvo(host))
    clock.shift(MINUTE)
    subscribe(service, "Ada")
    assert shown(service) == []


def test_it_is_in_the_players_language_and_not_the_games(host, service):
    starting_soon(host, service, ["Ada", "Ben"])
    subscribe(service, "Ben", language="de")
    ada, ben = shown(service)
    assert (ada["lang"], ben["lang"]) == ("en", "de")
    assert "8. Jan" in ben["body"]
    assert "starts" in ada["body"]


@pytest.mark.parametrize("meanwhile", ["orders", "deadline", "pause", "off"])
def test_one_that_has_waited_is_dropped_if_it_is_no_longer_true(host, service, clock, meanwhile):
    game = salvo.locked_salvo(host)
    subscribe(service, "Ada")
    clock.move_to(salvo.state_of(game).round.deadline - HOUR)
    queue_due()
    assert Delivery.objects.waiting().count() == 1
    {
        "orders": lambda: salvo.send(game, 1, salvo.water(game)[:1]),
        "deadline": lambda: clock.shift(HOUR),
        "pause": lambda: lifecycle.pause(game, host, "Holiday."),
        "off": lambda: phone_of("Ada").post("/notifications/off/"),
    }[meanwhile]()
    assert shown(service) == []
    assert not Delivery.objects.waiting().exists()


def test_a_round_that_was_undone_is_not_told_of(host, service):
    game = salvo.locked_salvo(host)
    subscribe(service, "Ada")
    salvo.play_round(game)
    queue_due()
    salvo.undo_round(game, "A slip.")
    assert shown(service) == []


@pytest.mark.both_databases
def test_a_failure_is_tried_again_and_holds_up_no_other_device(host, service, clock, monkeypatch):
    monkeypatch.setattr(subscriptions, "LANES", 1)
    starting_soon(host, service, ["Ada", "Ben", "Cy"])
    service.interruptions += [Reply(500), Reply(429, headers={"Retry-After": 60})]
    assert readers(service) == ["Cy"]
    clock.shift(1)
    assert readers(service) == ["Ada"]
    clock.shift(58)
    assert readers(service) == []
    clock.shift(1)
    assert readers(service) == ["Ben"]


@pytest.mark.parametrize("mishap", [SystemExit, ValueError], ids=["crash", "own error"])
def test_a_turn_that_breaks_off_repeats_nothing_that_it_had_sent(
    host, service, clock, monkeypatch, mishap
):
    monkeypatch.setattr(subscriptions, "LANES", 1)
    starting_soon(host, service, ["Ada", "Ben", "Cy"])
    post = connection.post

    def fail_at_the_third(*args, **kwargs):
        if len(service.shown) == 2:
            raise mishap
        return post(*args, **kwargs)

    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(connection, "post", fail_at_the_third)
        shown(service)
    clock.shift(MINUTE)
    assert readers(service) == ["Cy"]


@pytest.mark.parametrize(("status", "left"), [(404, 0), (410, 0), (403, 1), (413, 1), (302, 1)])
def test_a_refusal_is_final_and_only_gone_ends_the_subscription(host, service, clock, status, left):
    starting_soon(host, service)
    service.interruptions.append(Reply(status, headers={"Location": service.origin}))
    assert shown(service) == []
    clock.shift(MINUTE)
    assert shown(service) == []
    assert Subscription.objects.count() == left
    assert Destination.objects.get().stopped_at is None


def test_a_subscription_ends_with_the_devices_last_seat(host, service):
    game = starting_soon(host, service, ["Ada", "Ben", "Cy"])
    radio(host, ["Ben"], locked=False)
    queue_due()
    for name in ("Ada", "Ben"):
        entry = game.entries.get(name=name)
        seats.rejoin(game, "new phone", entry.seat.rejoin_code)
        seats.sign_out_others(game, entry, "new phone")
    assert not Subscription.objects.filter(device=device_of("Ada")).exists()
    roster.remove(game, game.entries.get(name="Cy"))
    assert shown(service) == []
    assert Subscription.objects.get().device == device_of("Ben")


def test_deleting_a_game_leaves_nothing_of_its_notifications(host, service):
    game = starting_soon(host, service)
    assert readers(service) == ["Ada"]
    lifecycle.cancel(game, host, "Rain.")
    delete_session(fresh(game))
    queue_due()
    assert not Delivery.objects.exists()
    assert not Subscription.objects.exists()


def test_a_reminder_that_a_wrong_clock_sent_early_comes_again_on_time(host, service, clock):
    radio(host, ["Ada"], locked=False, starts_at=timezone.now() + 5 * HOUR)
    subscribe(service, "Ada")
    clock.shift(5 * HOUR - 5 * MINUTE)
    assert readers(service) == ["Ada"]
    clock.shift(-4 * HOUR)
    assert readers(service) == []
    clock.shift(4 * HOUR)
    assert readers(service) == ["Ada"]


def test_a_crowd_is_queued_in_a_few_queries_and_lanes_of_its_own(host, service, discord):
    game = starting_soon(host, service, [f"Player {number}" for number in range(30)])
    chat = add(game, discord)
    assert count_queries(queue_due) < 30
    assert Delivery.objects.waiting().count() == 30
    assert len(destinations_with_work()) <= 1 + subscriptions.LANES
    assert work_on(chat.pk) > 0
    assert service.requests == []


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://push.example/1",
        "https://fcm.googleapis.com.push.example/1",
        "https://notpush.apple.com/1",
        "https://fcm.googleapis.com:8443/1",
        "http://fcm.googleapis.com/1",
        "https://127.0.0.1/1",
        "nonsense",
    ],
)
def test_an_address_must_be_on_a_browsers_push_service(host, service, settings, endpoint):
    settings.PRIVATE_DESTINATIONS = False
    radio(host, ["Ada"], locked=False)
    answer = subscribe(service, "Ada", endpoint=endpoint)
    assert answer.status_code == 422
    assert "push service" in answer.json()["error"]
    assert not Subscription.objects.exists()


def test_the_browsers_push_services_are_taken(host, service, settings):
    """Nothing is due, so nothing is sent to them."""
    settings.PRIVATE_DESTINATIONS = False
    radio(host, ["Ada"], locked=False)
    for name in (
        *("fcm.googleapis.com", "updates.push.services.mozilla.com"),
        *("web.push.apple.com", "wns2-by3p.notify.windows.com"),
    ):
        assert subscribe(service, "Ada", endpoint=f"https://{name}/1").status_code == 204
        assert name in Subscription.objects.get().endpoint


def test_the_address_is_checked_again_when_sending(host, service, settings):
    starting_soon(host, service)
    settings.PRIVATE_DESTINATIONS = False
    assert shown(service) == []
    assert service.requests == []


@pytest.mark.parametrize(
    "changes", [{"p256dh": "BA" + "A" * 85}, {"p256dh": "é"}, {"auth": "c2hvcnQ"}, {"auth": ""}]
)
def test_keys_that_cannot_be_used_are_refused(host, service, changes):
    radio(host, ["Ada"], locked=False)
    assert subscribe(service, "Ada", **changes).status_code == 422
    assert not Subscription.objects.exists()


def test_only_a_player_can_subscribe(service):
    assert "Join a game first" in subscribe(service, "Nobody").json()["error"]


def test_a_later_start_keeps_the_key():
    key = public_key()
    make_key_if_missing("default")
    assert public_key() == key


def test_a_try_out_notifies_nobody(host, service, clock):
    radio(host, ["Ada"], locked=False)
    subscribe(service, "Ada")
    game = tryouts.start(device_of("Ada"), "salvo", "en")
    salvo.send(game, salvo.state_of(game).numbers[game.entries.get(computer=False).pk], ["A1"])
    assert shown(service) == []
    assert game.game.position(game) == 1
    assert "data-push" not in phone_of("Ada").get(game.board_url).text
    assert game.code not in phone_of("Ada").get("/my-games/").text


def test_salvo_offers_them_after_saving_orders(host, service):
    game = salvo.locked_salvo(host)
    assert "data-push" not in phone_of("Ada").get(game.board_url).text
    salvo.send(game, 1, ["A1"])
    board = phone_of("Ada").get(game.board_url).text
    assert 'data-push=""' in board
    assert "webcal://" in board
    subscribe(service, "Ada", language="es")
    assert 'data-push="es"' in phone_of("Ada").get(game.board_url).text


def test_radio_offers_them_only_where_something_may_come(host, service):
    lone = radio(host, ["Ada"], locked=False)
    assert "data-push" not in phone_of("Ada").get(lone.board_url).text
    timed = radio(host, ["Ada"], locked=False, starts_at=timezone.now() + HOUR)
    assert f"/g/{timed.code}/calendar.ics" in phone_of("Ada").get(timed.board_url).text
    assert "data-push" not in phone_of("Ben").get(timed.get_absolute_url()).text

    series = create_series(host, mode="radio", title="Friday net")
    night = open_next_game(series, host).session
    for name in ("Ada", "Ben"):
        joining.join(night, device_of(name), name)
    roster.lock(night, host)
    end_card = phone_of("Ben").get(sink(fresh(night), "Ben").board_url).text
    assert "Turn on notifications" in end_card
    assert f"/s/{series.code}/calendar.ics" in end_card
    assert series.link_url in phone_of("Ben").get("/my-games/").text
