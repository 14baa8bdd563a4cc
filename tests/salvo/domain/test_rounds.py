"""Orders, publishing, leaving and undoing, through the services."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction

from common.errors import Refused
from salvo.domain import rounds
from salvo.models import DeclaredDraw, Elimination, Orders, Publication, Retraction, Round
from sessions_app.domain import creation, joining, lifecycle, outcomes, roster
from sessions_app.domain.outcomes import Kind
from sessions_app.domain.record import build_record
from sessions_app.models import Session
from tests.support import games
from tests.support.games import device_of, fresh
from tests.support.salvo import (
    closed_salvo,
    enter,
    finished_salvo,
    locked_salvo,
    open_salvo,
    play_round,
    publish_round,
    send,
    ship_cells,
    sink,
    state_of,
    undo_round,
    water,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def game(host):
    return locked_salvo(host)


def change(session, player, kind):
    entry = session.entries.all()[player - 1]
    outcomes.change_status(session, entry, kind, session.organizer, "Because.")


def volley(session, player):
    return [str(cell) for cell in state_of(session).game.rounds[-1].volleys[player].cells]


def public_log(session):
    return list(session.log.filter(public=True).values_list("text", flat=True))


class TestRoster:
    def test_four_players_cannot_start(self, host):
        with pytest.raises(Refused, match="at least 5 players"):
            roster.lock(open_salvo(host, 4), host)

    def test_the_forty_first_cannot_join(self, host):
        with pytest.raises(Refused, match="holds 40 players"):
            joining.join(open_salvo(host, 40), device_of("Late"), "Late")

    def test_the_lock_opens_round_one_with_three_shots(self, game):
        current = state_of(game).round
        assert (current.number, current.shots, current.is_open) == (1, 3, True)
        assert (
            timedelta(0)
            <= current.deadline - game.locked_at - timedelta(days=2)
            < timedelta(minutes=1)
        )

    def test_the_first_round_is_counted_from_the_announced_start(self, host, game):
        start = game.locked_at + timedelta(days=9)
        assert state_of(locked_salvo(host, starts_at=start)).round.deadline == start + timedelta(
            days=2
        )

    def test_a_restart_deals_a_new_ocean(self, game, host):
        successor = lifecycle.restart(game, host, "The ocean leaked.")
        roster.lock(successor, host)
        assert state_of(successor).names == state_of(game).names
        assert state_of(successor).game.ocean != state_of(game).game.ocean


class TestOrders:
    def test_the_last_ones_saved_count(self, game, host):
        send(game, 1, ["A1", "A2"])
        enter(game, {1: ["B1"]})
        send(game, 1, ["C3", "C1"])
        publish_round(game)
        assert volley(game, 1) == ["C3", "C1"]

    def test_saving_tells_the_dashboard_and_not_the_feed(self, game):
        revision, dashboard = game.revision, game.dashboard_revision
        send(game, 1, ["A1"])
        assert (fresh(game).revision, game.dashboard_revision) == (revision, dashboard + 1)

    def test_a_moderators_entry_wakes_the_boards_without_saying_whose_it_is(self, game):
        revision, named = game.revision, game.changed_entries
        enter(game, {2: ["A1"]})
        assert (fresh(game).revision, game.changed_entries) == (revision + 1, named)

    def test_no_event_holds_saved_shots(self, game):
        send(game, 1, ["K13"])
        enter(game, {2: ["K14"]})
        assert "K1" not in repr(list(game.log.filter(action__startswith="orders").values()))

    def test_saving_twice_makes_one_row(self, game):
        assert send(game, 1, ["A1"]) == send(game, 1, ["a-1"])

    @pytest.mark.parametrize(
        ("shots", "cause"),
        [("A1 A2 A3 A4", "allows 3"), ("A1 A1", "twice"), ("A16", "16"), ("", "at least one")],
    )
    def test_bad_orders_leave_the_saved_ones(self, game, shots, cause):
        saved = send(game, 1, ["B2"])
        with pytest.raises(Refused, match=cause):
            send(game, 1, shots.split())
        assert state_of(game).orders == {1: saved}

    def test_orders_meant_for_an_earlier_round_are_refused(self, game):
        play_round(game)
        with pytest.raises(Refused, match="meant for round 1, and it is now round 2"):
            send(game, 1, ["A1"], round_number=1)

    def test_none_before_the_lock_after_elimination_or_after_the_end(self, host, game):
        with pytest.raises(Refused, match="not started"):
            send(open_salvo(host), 1, ["A1"])
        with pytest.raises(Refused, match=r"Bo is out of the game \(eliminated\)"):
            send(sink(game, 2), 2, ["A1"])
        with pytest.raises(Refused, match="over"):
            send(finished_salvo(host), 1, ["A1"])

    def test_the_moderator_enters_all_or_none(self, game):
        with pytest.raises(Refused, match="Bo: That is 4 shots"):
            enter(game, {1: ["A1"], 2: ["A1", "A2", "A3", "A4"]})
        assert not Orders.objects.exists()

    def test_the_record_says_whose_orders_the_moderator_entered(self, game, host):
        send(game, 1, ["A1"])
        enter(game, {3: ["A1"]})
        publish_round(game)
        assert build_record(fresh(game))["rounds"][0]["entered_by_moderator"] == ["Cy"]


class TestPublishing:
    def test_early_publishing_counts_missing_orders_as_misses(self, game):
        play_round(game, {2: None})
        assert state_of(game).game.misses_in_a_row(2) == 1
        assert len(volley(game, 2)) == 3

    def test_the_next_rounds_shots_are_set_and_then_kept(self, game):
        play_round(game, next_shots=5)
        play_round(game, {1: water(game)[:5]})
        assert state_of(game).round.shots == 5

    @pytest.mark.parametrize("shots", [2, 21])
    def test_a_wrong_number_of_shots_publishes_nothing(self, game, host, shots):
        with pytest.raises(Refused, match="3 to 20 shots"):
            publish_round(game, next_shots=shots)
        assert not Publication.objects.exists()

    def test_a_second_click_makes_no_second_round(self, game, host):
        move = state_of(game).move
        publish_round(game, move=move)
        with pytest.raises(Refused, match="Round 1 has been published since"):
            publish_round(game, move=move)

    def test_not_while_paused(self, game, host):
        lifecycle.pause(game, host, "Holiday.")
        with pytest.raises(Refused, match="paused"):
            publish_round(game)

    def test_the_end_is_stored_and_opens_no_round(self, host):
        game = finished_salvo(host)
        assert game.outcome().winner.name == "Ada"
        assert {row.entry.name for row in Elimination.objects.all()} == {"Bo", "Cy", "Di", "Ed"}
        assert not game.rounds.filter(is_open=True).exists()
        with pytest.raises(Refused, match="over"):
            publish_round(game)

    def test_a_draw_is_declared_only_after_five_quiet_rounds(self, game, host):
        for _ in range(4):
            play_round(game)
        with pytest.raises(Refused, match="so far there have been 4"):
            rounds.declare_draw(game, host)
        rounds.declare_draw(play_round(game), host)
        assert (game.outcome().kind, game.outcome().cause) == ("draw", "declaration")
        undo_round(game, "Too hasty.")
        assert game.outcome() is None


class TestLeaving:
    @pytest.mark.parametrize("kind", [Kind.RESIGNED, Kind.DISQUALIFIED])
    def test_saved_orders_are_not_fired_and_ships_become_water(self, game, kind):
        first, second = ship_cells(game, 2)[:2]
        play_round(game, {1: [first]})
        send(game, 2, ship_cells(game, 1)[:1])
        change(game, 2, kind)
        state = state_of(play_round(game, {1: [first, second]}))
        assert (state.bulletin(1).hits, state.bulletin(2).hits) == (1, 0)
        assert state.bulletin(2).left == ("Bo",)

    def test_it_can_be_taken_back_only_until_the_next_round_is_resolved(self, game, host):
        send(game, 2, ["A1"])
        change(game, 2, Kind.RESIGNED)
        change(game, 2, Kind.REINSTATED)
        assert 2 in state_of(game).orders
        change(game, 2, Kind.RESIGNED)
        play_round(game)
        with pytest.raises(Refused, match=r"Round 1 was resolved .* too late"):
            change(game, 2, Kind.REINSTATED)
        undo_round(game, "Bo never resigned.")
        change(game, 2, Kind.REINSTATED)
        assert state_of(game).status(2) == "active"

    def test_the_last_but_one_leaving_ends_the_game_until_reinstated(self, game, time_machine):
        for player in range(2, 6):
            change(game, player, Kind.DISQUALIFIED)
        assert str(game.outcome()).startswith("Ada wins")
        assert not game.rounds.get().is_open
        later = game.locked_at + timedelta(days=5)
        time_machine.move_to(later, tick=False)
        change(game, 5, Kind.REINSTATED)
        assert game.outcome() is None
        assert game.rounds.get(is_open=True).deadline == later + timedelta(days=2)

    def test_disqualifying_the_winner_promotes_nobody(self, host):
        game = finished_salvo(host)
        change(game, 1, Kind.DISQUALIFIED)
        assert game.outcome().kind == "no_winner"

    def test_a_sunk_player_cannot_resign(self, game):
        with pytest.raises(Refused, match="already eliminated"):
            change(sink(game, 2), 2, Kind.RESIGNED)


class TestUndo:
    def test_orders_are_frozen_corrections_are_public_and_random_shots_repeat(self, game, host):
        play_round(game, {1: ["A1"], 3: None})
        drawn = volley(game, 3)
        undo_round(game, "I mistyped Ada's orders.")
        with pytest.raises(Refused, match="only the moderator"):
            send(game, 1, ["B2"])
        enter(game, {1: ["A11"]})
        publish_round(game)
        assert (volley(game, 1), volley(game, 3)) == (["A11"], drawn)
        assert "Round 1 was undone. I mistyped Ada's orders." in public_log(game)
        assert "Orders for round 1 were corrected for: Ada." in public_log(game)

    def test_it_refloats_the_sunk_and_reverses_the_outcome_but_erases_nothing(self, host):
        game = finished_salvo(host)
        rows = Publication.objects.count(), Elimination.objects.count()
        undo_round(game, "Wrong orders.")
        assert game.outcome() is None
        assert len(game.game.eliminated(game)) == 5 - len(state_of(game).game.active) < 4
        assert (Publication.objects.count(), Elimination.objects.count()) == rows

    def test_orders_already_saved_for_the_next_round_are_kept_whole(self, game, host):
        play_round(game, next_shots=5)
        send(game, 1, water(game)[:4])
        undo_round(game, "Wrong orders.")
        with pytest.raises(Refused, match="4 to 20 shots"):
            publish_round(game, next_shots=3)
        publish_round(game)
        state = state_of(game)
        assert (state.round.shots, state.round.is_open, len(state.orders[1].cells)) == (5, True, 4)

    def test_two_rounds_undone_come_out_the_same_and_both_stay_frozen(self, game, host):
        play_round(play_round(game, {2: None}, next_shots=4), {2: None, 3: None})
        before = state_of(game).game.rounds
        undo_round(game, "One.")
        undo_round(game, "Two.")
        with pytest.raises(Refused, match="already has orders for 4 shots"):
            publish_round(game, next_shots=5)
        publish_round(game)
        assert state_of(game).is_frozen
        publish_round(game)
        assert state_of(game).game.rounds == before

    def test_a_second_click_undoes_no_second_round(self, game, host):
        move = state_of(play_round(play_round(game))).move
        undo_round(game, "Oops.", move)
        with pytest.raises(Refused, match="Round 2 has been undone since"):
            undo_round(game, "Oops.", move)
        publish_round(game)
        assert state_of(game).move != move

    def test_not_before_a_round_without_a_reason_or_after_the_close(self, game, host):
        with pytest.raises(Refused, match="none to undo"):
            undo_round(game, "Why not.")
        with pytest.raises(Refused, match="reason"):
            undo_round(play_round(game), "")
        with pytest.raises(Refused, match="closed"):
            undo_round(closed_salvo(host), "Too late.")


def test_computers_send_orders_in_practice_and_the_game_ends(host):
    game = creation.create_practice(host, "salvo")
    roster.lock(game, host)
    assert state_of(game).waiting_for == [1]
    while state_of(game).round:
        publish_round(game, next_shots=20)
    assert game.outcome()


@pytest.mark.both_databases
def test_history_cannot_be_rewritten_but_a_closed_session_can_be_deleted(game, host):
    sink(game, 2)
    undo_round(game, "Again.")
    for _ in range(6):
        publish_round(game) if state_of(game).is_frozen else play_round(game)
    rounds.declare_draw(game, host)
    for model in (Orders, Publication, Retraction, Elimination, DeclaredDraw):
        table = model._meta.db_table
        for statement in (f"UPDATE {table} SET by_id = NULL", f"DELETE FROM {table}"):
            with pytest.raises(IntegrityError, match="only ever added"), transaction.atomic():
                connection.cursor().execute(statement)
    lifecycle.close(game, host)
    games.delete_session(game)
    assert not Session.objects.exists()
    assert not Round.objects.exists()
