"""A correction changes what was corrected, and nothing else (S10)."""

from datetime import timedelta

import pytest
from django.utils import timezone

from common.errors import Refused
from salvo.domain import deadlines, rounds
from salvo.domain.orders import saving
from salvo.domain.rounds import preview_of
from salvo.models import Publication, Round
from salvo.records.verify import verify
from sessions_app.domain import lifecycle
from sessions_app.domain.outcomes import Kind
from tests.support.games import fresh
from tests.support.salvo import (
    change_status,
    enter,
    locked_salvo,
    play_round,
    publish_round,
    send,
    ship_cells,
    state_of,
    undo_round,
    water,
)
from tests.support.visits import record_of

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)


@pytest.fixture
def game(host):
    return locked_salvo(host)


def saved(game, player):
    row = state_of(game).orders.get(player)
    return row and (row.shots, row.source)


def withdraw(game, player):
    saving.withdraw_orders(game, game.organizer, player)


def undo(game):
    undo_round(game, "A mistake.")


def publish(game):
    publish_round(game)
    return state_of(game)


def checked_record(game):
    lifecycle.cancel(game, game.organizer, "Enough.")
    record = record_of(game)
    assert verify(record).confirmed
    return record


class TestWithdrawing:
    def test_it_brings_back_the_players_own_orders(self, game):
        send(game, 1, ["A1"])
        enter(game, {1: ["B2"]})
        enter(game, {1: ["C3"]})
        withdraw(game, 1)
        assert saved(game, 1) == ("A1", "player")
        with pytest.raises(Refused, match="no orders that a host entered"):
            withdraw(game, 1)
        assert not publish(game).game.rounds[0].volleys[1].random
        record = checked_record(game)
        assert (record["version"], record["rounds"][0]["entered_by_moderator"]) == (1, [])

    def test_orders_that_the_player_has_saved_too_are_their_own(self, game):
        enter(game, {1: ["A1"]})
        send(game, 1, ["A1"])
        with pytest.raises(Refused, match="no orders that a host entered"):
            withdraw(game, 1)

    def test_in_an_undone_round_it_goes_back_one_step_at_a_time(self, game):
        send(game, 1, ["A1"])
        undo(play_round(game, {1: ["B2"]}))
        enter(game, {1: ["C3"]})
        withdraw(game, 1)
        assert saved(game, 1) == ("B2", "correction")
        withdraw(game, 1)
        assert saved(game, 1) == ("A1", "correction")
        publish(game)
        assert checked_record(game)["rounds"][0]["corrected"] == ["Ada"]


class TestWhoHadLeft:
    @pytest.fixture
    def sunk_by_ada(self, game):
        """In round 2, Ada alone sinks Bo."""
        play_round(game, next_shots=15)
        return play_round(game, {1: ship_cells(game, 2)})

    @pytest.mark.parametrize(
        ("kind", "is_before_undo"),
        [(Kind.RESIGNED, True), (Kind.DISQUALIFIED, True), (Kind.RESIGNED, False)],
    )
    def test_leaving_later_erases_no_shots_and_revives_nobody(
        self, sunk_by_ada, kind, is_before_undo
    ):
        game, before = sunk_by_ada, state_of(sunk_by_ada).game.rounds
        steps = [lambda: change_status(game, 1, kind), lambda: undo(game)]
        for step in steps if is_before_undo else reversed(steps):
            step()
        assert preview_of(state_of(game)).still_firing == ["Ada"]
        state = publish(game)
        assert state.game.rounds == before
        assert (state.status(1), state.status(2)) == (kind, "eliminated")
        assert checked_record(game)["version"] == 2

    def test_the_orders_of_one_who_left_later_can_be_corrected(self, sunk_by_ada):
        change_status(game := sunk_by_ada, 1, Kind.RESIGNED)
        undo(game)
        enter(game, {1: water(game)[:1]})
        assert publish(game).status(2) == "active"

    def test_a_disqualification_after_the_undo_is_a_correction(self, sunk_by_ada):
        undo(game := sunk_by_ada)
        change_status(game, 1, Kind.DISQUALIFIED)
        assert publish(game).status(2) == "active"
        assert checked_record(game)["version"] == 1

    def test_so_is_a_reinstatement(self, game):
        send(game, 2, ["A1"])
        change_status(game, 2, Kind.RESIGNED)
        undo(play_round(game))
        change_status(game, 2, Kind.REINSTATED)
        assert 2 in publish(game).game.rounds[0].volleys
        assert checked_record(game)["version"] == 1

    def test_a_round_that_release_1_0_0_published_again_keeps_its_results(self, sunk_by_ada):
        change_status(game := sunk_by_ada, 1, Kind.RESIGNED)
        undo(game)
        Publication.objects.create(
            session=game, round=state_of(game).round, attempt=2, shots=15, status_changes=1
        )
        assert 1 not in state_of(game).game.rounds[1].volleys
        assert state_of(game).status(2) == "active"
        record = checked_record(game)
        assert record["version"] == 1
        assert "keeps_departures" not in record["rounds"][1]


class TestTheNextRound:
    def test_its_extension_stands(self, game, host, time_machine):
        extended = state_of(play_round(game)).round.deadline + timedelta(hours=1)
        deadlines.change_deadline(game, host, extended)
        undo(game)
        time_machine.move_to(timezone.now() + DAY)
        assert preview_of(state_of(game)).next_deadline == extended
        assert publish(game).round.deadline == extended

    def test_a_deadline_that_ran_out_meanwhile_starts_afresh(self, game, host, time_machine):
        deadlines.change_deadline(game, host, state_of(play_round(game)).round.deadline + DAY)
        undo(game)
        time_machine.move_to(later := timezone.now() + 5 * DAY, tick=False)
        assert publish(game).round.deadline == later + 2 * DAY

    def test_the_shots_planned_for_the_round_after_it_stand(self, game, host):
        rounds.plan_shots(play_round(game), host, 7)
        undo(game)
        assert publish(game).round.next_shots == 7


class TestPreview:
    @pytest.mark.parametrize(
        "change",
        [lambda game: send(game, 1, ["A1"]), lambda game: change_status(game, 1, Kind.RESIGNED)],
    )
    def test_one_that_no_longer_holds_publishes_nothing(self, game, host, change):
        token = preview_of(state_of(game)).token
        change(game)
        with pytest.raises(Refused, match="changed since that preview"):
            publish_round(game, previewed=token)
        assert publish_round(game, previewed=preview_of(state_of(game)).token) == 1

    def test_before_the_announced_start_it_shows_the_deadline_that_is_then_set(self, host):
        game = locked_salvo(host, starts_at=timezone.now() + 9 * DAY)
        shown = preview_of(state_of(game)).next_deadline
        assert shown == publish(game).round.deadline == game.starts_at + 2 * DAY


class TestBringingADeadlineForward:
    def test_not_without_an_extension_or_a_clocks_error(self, game, host):
        with pytest.raises(Refused, match="Give a later one"):
            deadlines.change_deadline(game, host, timezone.now() + DAY)

    def test_an_extension_can_be_undone_with_a_notice_and_no_more(self, game, host):
        usual = state_of(game).round.deadline
        deadlines.change_deadline(game, host, usual + 30 * DAY)
        with pytest.raises(Refused, match="no further than it was before its extension"):
            deadlines.change_deadline(game, host, usual - DAY)
        deadlines.change_deadline(game, host, usual.replace(second=0, microsecond=0))
        assert "brought forward" in game.notices.last().text
        play_round(game)
        assert game.notices.last().text == ""

    def test_a_deadline_set_while_the_clock_was_ahead_comes_back(self, host, time_machine):
        now = timezone.now()
        time_machine.move_to(now + 365 * DAY)
        game = locked_salvo(host)
        time_machine.move_to(now)
        with pytest.raises(Refused, match="That time has passed"):
            deadlines.change_deadline(game, host, now - DAY)
        deadlines.change_deadline(game, host, now + DAY)
        assert Round.objects.get().deadline == now + DAY
        assert "brought forward" in fresh(game).notices.last().text
