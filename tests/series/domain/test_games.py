"""Opening the next game, by hand and by the clock."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from threading import Barrier

import pytest
from django.db import connection

from common.errors import Refused
from series.domain import games, schedule
from series.domain.dates import what_is_on_in
from series.domain.players import paper_seats_on_offer
from sessions_app.domain import joining, lifecycle, roster
from sessions_app.domain.creation import carried_over
from sessions_app.domain.due import do_due_work
from tests.series.season import FRIDAYS, new_series, open_game, play_night
from tests.support.games import delete_session, device_of, fresh

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

FRIDAY = datetime(2027, 3, 6, 1, tzinfo=UTC)
WEEK = timedelta(weeks=1)
BY_ITSELF = FRIDAYS | {"opening_minutes": 60}


def test_a_game_starts_from_the_series_settings_hosts_and_date(host, cohost, clock):
    settings = {"language": "de", "prize": "A mug", "capacity": 30, "listed": False}
    series = new_series(
        host, schedule=FRIDAYS, options={"lives": 5}, deadline_minutes=10, **settings
    )
    series.cohosts.add(cohost)
    game = open_game(series)
    assert carried_over(game) == {
        **series.game_settings(),
        "cohosts": [cohost],
    }
    assert (game.options["lives"], game.starts_at) == (5, FRIDAY)
    assert game.registration_deadline == FRIDAY - timedelta(minutes=10)
    assert game.code != series.code


def test_a_host_who_is_late_opens_tonights_game_with_no_deadline(host, clock):
    series = new_series(host, schedule=FRIDAYS, deadline_minutes=10)
    clock.move_to(FRIDAY + timedelta(minutes=20))
    game = open_game(series)
    assert (game.starts_at, game.takes_registrations) == (FRIDAY, True)


@pytest.mark.parametrize("asked", [{}, {"day": date(2027, 3, 5)}])
def test_asking_twice_opens_one_game(host, clock, asked):
    series = new_series(host, schedule=FRIDAYS)
    first, second = (games.open_next_game(series, host, **asked) for _ in range(2))
    assert (first.is_new, second.is_new, second.session) == (True, False, first.session)


def test_an_extra_game_leaves_the_date_free(host, clock):
    series = new_series(host, schedule=FRIDAYS)
    assert open_game(series, extra=True, day=date(2027, 3, 5)).starts_at is None
    assert what_is_on_in(series).next_date.starts_at == FRIDAY


def test_a_finished_game_is_closed_only_when_asked_and_one_in_play_never(host):
    series = new_series(host)
    finished = play_night(series, "Ada", close=False)
    playing = open_game(series, ["Ada", "Bo"])
    roster.lock(playing, host)
    assert what_is_on_in(series).finished == [finished]
    open_game(series, close=[finished.code, playing.code])
    assert (fresh(finished).ending, fresh(playing).is_closed) == ("finished", False)


def test_the_code_leads_to_tonights_game_though_next_weeks_is_open(host, clock):
    series = new_series(host, schedule=FRIDAYS)
    tonight = open_game(series, ["Ada"])
    clock.move_to(FRIDAY)
    roster.lock(tonight, host)
    following = open_game(series)
    assert what_is_on_in(series).game == tonight
    clock.move_to(FRIDAY + WEEK - timedelta(hours=1))
    assert what_is_on_in(series).game == following


def test_a_special_game_weeks_ahead_does_not_stand_in_for_this_weeks(host, clock):
    series = new_series(host, schedule=FRIDAYS)
    when = FRIDAY + timedelta(days=20)
    special, again = (open_game(series, extra=True, starts_at=when) for _ in range(2))
    assert again == special
    tonight = open_game(series)
    assert (tonight.starts_at, what_is_on_in(series).games) == (FRIDAY, [tonight, special])


def test_a_rematch_that_was_never_played_does_not_stand_in_for_next_weeks_game(host, clock):
    series = new_series(host, schedule=FRIDAYS)
    clock.move_to(FRIDAY)
    rematch = lifecycle.rematch(play_night(series, "Ada"), host)
    assert open_game(series) == rematch
    clock.shift(timedelta(days=1))
    assert open_game(series).starts_at == FRIDAY + WEEK


def test_the_code_passes_over_a_game_that_was_never_played_once_the_next_is_open(host, clock):
    series = new_series(host, schedule=FRIDAYS)
    unplayed = open_game(series)
    clock.move_to(FRIDAY + timedelta(days=1))
    assert what_is_on_in(series).games == [unplayed]
    following = open_game(series)
    assert what_is_on_in(series).games == [following, unplayed]


def test_the_clock_opens_each_date_once_at_its_time(host, clock):
    series = new_series(host, schedule=BY_ITSELF)
    clock.move_to(FRIDAY - timedelta(minutes=61))
    assert do_due_work() == []
    clock.move_to(FRIDAY - timedelta(minutes=60))
    assert (len(do_due_work()), do_due_work()) == (1, [])
    game = series.sessions().get()
    assert (game.starts_at, game.organizer, game.log.first().by) == (FRIDAY, host, None)
    lifecycle.cancel(game, host, "Snow.")
    delete_session(game)
    assert do_due_work() == []


def test_after_an_outage_the_clock_opens_no_date_that_has_passed(host, clock):
    series = new_series(host, schedule=BY_ITSELF)
    clock.move_to(FRIDAY + WEEK + timedelta(seconds=1))
    assert do_due_work() == []
    # The clocks have changed, so the third Friday starts an hour earlier in UTC.
    third = FRIDAY + 2 * WEEK - timedelta(hours=1)
    clock.move_to(third - timedelta(minutes=5))
    do_due_work()
    assert series.sessions().get().starts_at == third


def test_the_clock_follows_a_skipped_and_a_moved_date(host, clock):
    series = new_series(host, schedule=BY_ITSELF)
    schedule.skip_date(series, host, date(2027, 3, 5))
    schedule.move_date(series, host, date(2027, 3, 12), FRIDAY + WEEK + timedelta(days=2))
    for moment in (FRIDAY, FRIDAY + WEEK):
        clock.move_to(moment - timedelta(minutes=5))
        assert do_due_work() == []
    clock.shift(timedelta(days=2))
    assert len(do_due_work()) == 1
    with pytest.raises(Refused, match="has been opened"):
        schedule.skip_date(series, host, date(2027, 3, 12))


def test_the_clock_opens_nothing_that_nobody_could_run(host, clock):
    new_series(host, schedule=BY_ITSELF)
    host.is_active = False
    host.save()
    clock.move_to(FRIDAY - timedelta(minutes=5))
    assert do_due_work() == []


@pytest.mark.django_db(transaction=True)
def test_workers_and_a_host_at_once_open_one_game(host, clock):
    series = new_series(host, schedule=BY_ITSELF)
    clock.move_to(FRIDAY - timedelta(minutes=5))
    together = Barrier(4)

    def run(job):
        together.wait()
        try:
            job()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [*[do_due_work] * 3, lambda: games.open_next_game(series, host)]))
    assert series.sessions().count() == 1


def test_a_night_can_be_a_friendly_only_before_its_first_lock(host):
    series = new_series(host)
    game = open_game(series, ["Ada", "Bo"])
    for is_friendly in (True, True, False):
        games.mark_friendly(game, host, is_friendly=is_friendly)
    assert game.log.filter(action="friendly", public=True).count() == 2
    roster.lock(game, host)
    restart = lifecycle.restart(game, host, "A fault.", reopen=True)
    with pytest.raises(Refused, match="has been locked"):
        games.mark_friendly(restart, host, is_friendly=True)


def test_a_device_keeps_its_seat_after_a_week_away_but_not_in_another_series(host):
    series = new_series(host)
    seat = play_night(series, "Ada").entries.get().seat
    play_night(series, "Bo")
    game = open_game(series, ["Ada"])
    assert game.entries.get().seat.rejoin_code == seat.rejoin_code
    elsewhere = open_game(new_series(host, code="OTHER"))
    assert joining.join(elsewhere, device_of("Ada"), "Ada").seat != seat


def test_paper_seats_are_offered_again_even_after_a_cancelled_night(host):
    series = new_series(host)
    first = open_game(series, ["Ada"])
    roster.add_players(first, host, ["Pat", "Quinn", "Ray"], paper=True)
    roster.lock(first, host)
    lifecycle.cancel(open_game(series), host, "Snow.")
    game = open_game(series, ["Ray"])
    assert paper_seats_on_offer(series, game) == ["Pat", "Quinn"]
    assert [games.add_paper_seats(series, game, host, ["Pat", "Ada"]) for _ in range(2)] == [1, 0]
    assert game.entries.get(paper=True).name == "Pat"


@pytest.mark.parametrize("friendly", [True, False])
def test_a_rematch_starts_as_a_friendly_only_after_one(host, friendly):
    rematch = lifecycle.rematch(play_night(new_series(host), "Ada", friendly=friendly), host)
    assert fresh(rematch).membership.night.friendly == friendly
    assert rematch.log.filter(action="friendly").exists() == friendly
