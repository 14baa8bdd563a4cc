"""Deadlines and the clock (S10), on both databases."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.utils import timezone

from common.errors import Refused
from salvo.domain import deadlines, rounds
from salvo.models import Publication
from sessions_app.domain import lifecycle, notices, outcomes, settings
from sessions_app.domain.due import do_due_work
from tests.support.games import fresh
from tests.support.salvo import (
    enter,
    locked_salvo,
    play_round,
    publish_round,
    send,
    state_of,
    undo_round,
    water,
)

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db]

START = datetime(2026, 10, 30, 12, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
NEW_YORK = ZoneInfo("America/New_York")


@pytest.fixture(autouse=True)
def travel(time_machine):
    time_machine.move_to(START, tick=False)
    return lambda moment: time_machine.move_to(moment, tick=False)


def daily(host, resolves="deadline", **fields):
    return locked_salvo(host, options={"resolves": resolves, "length": 1}, **fields)


def deadline(session):
    return state_of(session).round.deadline


def send_all(session, players=range(1, 6)):
    for player in players:
        send(session, player, water(session)[:1])


def misses(session):
    return sum(v.random for each in state_of(session).game.rounds for v in each.volleys.values())


def race(*actions):
    """Run them at the same moment, each on its own connection. A refusal is returned."""
    start = threading.Barrier(len(actions))

    def run(action):
        try:
            start.wait()
            return action()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


class TestByDefault:
    def test_the_deadline_only_stops_players_own_entry(self, host, travel):
        game = daily(host, "moderator")
        travel(deadline(game) - timedelta(seconds=1))
        send_all(game, range(1, 5))
        travel(deadline(game))
        with pytest.raises(Refused, match="deadline of round 1 has passed"):
            send(game, 5, ["A1"])
        assert do_due_work() == []

        travel(deadline(game) + 3 * DAY)
        enter(game, {5: ["A1"]})
        publish_round(game)
        assert misses(game) == 0
        assert deadline(game) == timezone.now() + DAY

    def test_an_extension_reopens_a_round_whose_deadline_has_passed(self, host, travel):
        game = daily(host, "moderator")
        travel(START + 2 * DAY)
        for too_early, cause in [(START + DAY, "already"), (START + DAY + HOUR, "has passed")]:
            with pytest.raises(Refused, match=cause):
                deadlines.change_deadline(game, host, too_early)
        revision = game.revision
        deadlines.change_deadline(game, host, START + 3 * DAY)
        assert fresh(game).revision > revision
        assert send(game, 1, ["A1"])

    def test_a_pause_costs_players_no_time(self, host, travel):
        game = daily(host)
        travel(START + 20 * HOUR)
        lifecycle.pause(game, host, "Holiday.")
        travel(START + 9 * DAY)
        assert do_due_work() == []
        assert send(game, 1, ["A1"])
        lifecycle.resume(game, host)
        assert deadline(game) == timezone.now() + 4 * HOUR


class TestResolvingByItself:
    def test_at_the_deadline_and_not_before(self, host, travel):
        game = daily(host)
        send_all(game)
        rounds.plan_shots(game, host, 4)
        assert do_due_work() == []
        travel(deadline(game))
        assert do_due_work() == [f"Game {game.code}: round 1 was resolved."]
        assert do_due_work() == []
        assert (state_of(game).round.number, state_of(game).round.shots) == (2, 4)

    def test_as_soon_as_all_orders_are_in(self, host):
        game = daily(host, "all_in")
        send_all(game, range(1, 5))
        assert state_of(game).round_number == 1
        send_all(game, [5])
        assert state_of(game).round_number == 2
        send_all(game, range(1, 5))
        outcomes.change_status(game, game.entries.last(), outcomes.Kind.RESIGNED, None)
        assert (state_of(game).round_number, misses(game)) == (3, 0)

    def test_on_resuming_if_all_came_in_meanwhile(self, host, django_capture_on_commit_callbacks):
        game = daily(host, "all_in")
        lifecycle.pause(game, host, "Holiday.")
        send_all(game)
        assert state_of(game).round_number == 1
        with django_capture_on_commit_callbacks(execute=True):
            lifecycle.resume(game, host)
        assert state_of(game).round_number == 2

    def test_an_outage_across_three_deadlines_charges_no_miss(self, host, travel):
        game = daily(host)
        send_all(game, [1, 2])
        travel(START + 3 * DAY + HOUR)
        assert "one more hour" in do_due_work()[0]
        assert do_due_work() == []
        assert deadline(game) == timezone.now() + HOUR
        assert "server was down" in game.notices.last().text

        send_all(game, [3, 4, 5])
        travel(deadline(game))
        do_due_work()
        assert (state_of(game).round_number, misses(game)) == (2, 0)
        assert deadline(game) == timezone.now() + DAY
        assert game.notices.last().text == ""

    def test_the_hosts_notice_comes_back_after_an_outage(self, host, travel):
        session = daily(host)
        notices.post_notice(session, host, "The prize has changed.")
        travel(START + 2 * DAY)
        do_due_work()
        assert "The server was down" in session.notices.last().text
        travel(deadline(session))
        do_due_work()
        assert session.notices.last().text == "The prize has changed."

    def test_taking_out_the_last_one_awaited_is_said_to_be_final(self, host):
        session = daily(host, "all_in")
        send_all(session, range(1, 5))
        first, *_, last = session.entries.all()
        assert outcomes.foresee(session, first, outcomes.Kind.DISQUALIFIED) == "Play goes on."
        assert "resolved at once" in outcomes.foresee(session, last, outcomes.Kind.DISQUALIFIED)

    def test_the_clock_takes_over_only_before_the_deadline(self, host, travel):
        def hand_over(session):
            values = {"options": session.options | {"resolves": "all_in"}}
            settings.change_settings(session, host, values, cause="technical", note="I am away.")

        early, late = daily(host, "moderator"), daily(host, "moderator")
        send_all(early)
        hand_over(early)
        assert state_of(early).round_number == 2
        travel(START + 2 * DAY)
        with pytest.raises(Refused, match="Publish or extend the round"):
            hand_over(late)
        assert fresh(late).options["resolves"] == "moderator"

    def test_the_extra_hour_is_given_once_a_round(self, host, travel):
        game = daily(host)
        done = []
        for _ in range(3):
            travel(deadline(game) + HOUR)
            done += do_due_work()
        assert ["one more hour" in sentence for sentence in done] == [True, False, True]

    def test_it_pauses_after_three_rounds_with_no_orders_at_all(self, host, travel):
        game = daily(host)
        for round_number in range(1, 6):
            assert not fresh(game).is_paused
            if round_number == 2:
                send_all(game, [1])
            travel(deadline(game))
            do_due_work()
        assert fresh(game).pause_reason == "Nobody has sent orders for 3 rounds."
        travel(timezone.now() + 5 * DAY)
        assert do_due_work() == []
        lifecycle.resume(game, host)
        assert deadline(game) == timezone.now() + DAY

    def test_a_daily_deadline_in_new_york_stays_at_seven_across_november(self, host, travel):
        options = {"resolves": "deadline", "deadline": "fixed", "time": "19:00"}
        game = locked_salvo(host, options=options, time_zone="America/New_York")
        seen = []
        for _ in range(4):
            seen.append(deadline(game))
            send_all(game, [1])
            travel(seen[-1] + timedelta(seconds=2))
            do_due_work()
        local = [moment.astimezone(NEW_YORK) for moment in seen]
        assert [(each.day, each.time()) for each in local] == [(d, time(19)) for d in (31, 1, 2, 3)]
        assert [moment.hour for moment in seen] == [23, 0, 0, 0]

    def test_an_undone_round_waits_for_the_moderator(self, host, travel):
        game = daily(host, "all_in")
        send_all(game)
        undo_round(game, "A mistake.")
        enter(game, {1: ["A1"]})
        travel(START + 9 * DAY)
        assert do_due_work() == []
        assert state_of(game).publications == []

    def test_an_idle_tick_reads_no_game(self, host, travel, django_assert_num_queries):
        lifecycle.cancel(daily(host), host, "No interest.")
        lifecycle.pause(daily(host), host, "Holiday.")
        play_round(daily(host, "moderator"))
        travel(START + 9 * DAY)
        daily(host)
        with django_assert_num_queries(2):  # Which diaries are in use, and then Salvo's.
            assert do_due_work() == []

    def test_one_broken_game_does_not_stop_the_others(self, host, travel, monkeypatch, caplog):
        broken, sound = daily(host), daily(host)
        run_clock = deadlines.run_clock
        monkeypatch.setattr(
            deadlines, "run_clock", lambda s: 1 / 0 if s == broken else run_clock(s)
        )
        travel(START + DAY)
        assert do_due_work() == [f"Game {sound.code}: round 1 was resolved."]
        assert broken.code in caplog.text


class TestAClockThatJumps:
    def jump(self, travel, by=7 * DAY):
        """The clock ticks while it is wrong, and again once it is right."""
        now = timezone.now()
        for moment in (now + by, now + timedelta(minutes=5)):
            travel(moment)
            do_due_work()

    def test_the_announced_deadline_comes_back_and_so_does_the_grace(self, host, travel):
        game = daily(host)
        deadlines.change_deadline(game, host, START + 3 * DAY)
        self.jump(travel)
        assert (deadline(game), misses(game), do_due_work()) == (START + 3 * DAY, 0, [])
        assert "clock was wrong" in fresh(game).current_notice().text
        travel(START + 3 * DAY + HOUR)
        assert "one more hour" in do_due_work()[0]

    def test_a_round_that_it_opened_lasts_one_round(self, host, travel):
        send_all(game := daily(host))
        self.jump(travel)
        assert (state_of(game).round_number, deadline(game)) == (2, timezone.now() + DAY)

    def test_a_moderators_game_is_as_it_was(self, host, travel):
        game = daily(host, "moderator")
        self.jump(travel)
        send(game, 1, ["A1"])
        assert deadline(game) == START + DAY

    def test_a_pause_that_it_dated_does_not_stop_orders(self, host, travel):
        game = daily(host)
        travel(START + 7 * DAY)
        lifecycle.pause(game, host, "The clock is wrong.")
        travel(START + HOUR)
        assert send(game, 1, ["A1"]).shots == "A1"

    def test_one_that_falls_behind_moves_nothing(self, host, travel):
        game = daily(host)
        self.jump(travel, by=-7 * DAY)
        assert deadline(game) == START + DAY


@pytest.mark.django_db(transaction=True)
class TestRaces:
    TRIES = 6

    def due_game(self, host, travel):
        game = daily(host)
        travel(deadline(game))
        return game, state_of(game).move

    def test_many_clocks_and_a_host_resolve_a_round_once(self, host, travel):
        game, move = self.due_game(host, travel)
        race(*[do_due_work] * 5, lambda: publish_round(game, move=move))
        assert Publication.objects.count() == 1

    def test_an_extension_racing_the_clock_has_one_winner(self, host, travel):
        for _ in range(self.TRIES):
            game, move = self.due_game(host, travel)
            later = timezone.now() + 99 * DAY
            _, extension = race(
                do_due_work,
                lambda g=game, m=move, t=later: deadlines.change_deadline(g, host, t, m),
            )
            resolved = game.publications.exists()
            assert isinstance(extension, Refused) == resolved
            assert (deadline(game) == later) != resolved
            lifecycle.cancel(game, host, "Done.")

    def test_an_entered_order_racing_the_clock_is_fired_or_refused(self, host, travel):
        for _ in range(self.TRIES):
            game, move = self.due_game(host, travel)
            _, entered = race(do_due_work, lambda g=game, m=move: enter(g, {1: ["A1"]}, m))
            self.assert_fired_or_refused(game, entered)

    def test_a_players_order_racing_the_resolution_is_fired_or_refused(self, host):
        for _ in range(self.TRIES):
            game = daily(host, "all_in")
            send_all(game, range(1, 5))
            last_in = lambda g=game: send(g, 5, ["B1"], 1)  # noqa: E731
            _, changed = race(last_in, lambda g=game: send(g, 1, ["A1", "A2"], 1))
            state = state_of(game)
            assert (len(state.game.rounds[0].volleys[1].cells) == 1) == isinstance(changed, Refused)
            assert (state.round_number, state.orders) == (2, {})

    def test_a_players_order_held_up_across_the_deadline_has_one_winner(self, host, travel):
        for _ in range(self.TRIES):
            game = daily(host)
            due = deadline(game)
            travel(due - timedelta(seconds=1))
            _, sent = race(
                lambda t=due: (travel(t), do_due_work()), lambda g=game: send(g, 1, ["A1"], 1)
            )
            self.assert_fired_or_refused(game, sent)

    def assert_fired_or_refused(self, game, answer):
        state = state_of(game)
        assert state.game.rounds[0].volleys[1].random == isinstance(answer, Refused)
        assert game.orders.exists() != isinstance(answer, Refused)
        lifecycle.cancel(game, game.organizer, "Done.")
