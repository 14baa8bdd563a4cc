"""Salvo as the shared code sees it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from common.errors import Refused
from common.markup import PlainText
from salvo.domain import deadlines, timetable
from salvo.domain.options import describe_options
from salvo.domain.orders.allowed import awaited, is_running, would_resolve
from salvo.domain.position import Position, move_token, options_of
from salvo.domain.posts.forum import Forum, describe_round
from salvo.domain.posts.picture import draw_round
from salvo.domain.record import add_to_record
from salvo.domain.rounds import RoundUndone
from salvo.domain.summaries import (
    RoundPublished,
    RoundStatus,
    exits_of,
    report_as_published,
    round_status,
)
from salvo.forms import OptionsForm
from salvo.models import Round
from salvo.rules.chance import fingerprint, key_commitment
from salvo.rules.game import judge
from salvo.rules.options import MAX_PLAYERS, MIN_PLAYERS, Resolves, default_options, setup_for
from salvo.views import board, dashboard, moderating, public
from sessions_app.models import Entry, Session, StatusChange
from sessions_app.models.games import Deadline, Game, Post, Preset, Tryout
from sessions_app.rules.outcome import Verdict


class SalvoGame(Game):
    mode = "salvo"
    label = gettext_lazy("Salvo")
    min_players = MIN_PLAYERS
    max_players = MAX_PLAYERS
    has_lasting_links = True
    allows_resigning = True
    hosts_may_play = False
    # Eight players have three ships each, and fire enough for a game of about ten rounds.
    tryout = Tryout(gettext_lazy("Try Salvo"), 7, {"resolves": "all_in"})
    topics = ("rounds", "deadline_reminder")
    has_private_messages = True
    calendar_route = "salvo:calendar"

    pause_label = gettext_lazy("Pause")
    resume_label = gettext_lazy("Resume")
    host_label = gettext_lazy("Moderator")
    added_label = gettext_lazy("Added by the moderator")
    name_label = gettext_lazy("Forum name or nickname")
    name_missing = gettext_lazy("Give a forum name or nickname.")
    name_warning = gettext_lazy(
        "Your name is public. Give no address, phone number, identity number, financial details"
        " or password, here or on the forum."
    )
    search_hint = gettext_lazy("Name")
    rejoin_code_warning = gettext_lazy(
        "Write it down: it opens your board on another device. Never post it."
    )
    new_fleet_notice = gettext_lazy("Your fleet is new: your old ships no longer count.")

    dashboard_page = staticmethod(dashboard.dashboard)
    undo_page = staticmethod(moderating.undo)
    board_page = staticmethod(board.board)
    display_page = staticmethod(public.display)
    results_page = staticmethod(public.results)

    options_form = OptionsForm
    lobby_template = "salvo/parts/lobby.html"
    watch_template = "salvo/parts/watch.html"
    rules_template = "salvo/parts/rules.html"

    def presets(self) -> list[Preset]:
        summary = _("For a forum: secret shots at one shared ocean.")
        return [Preset(self.mode, self.mode, str(self.label), summary, _("days or weeks"))]

    def lobby_context(self, session: Session, players: int) -> dict[str, Any]:
        lacking = max(0, self.min_players - players)
        enough = players + lacking
        return {"lacking": lacking, "enough": enough, "setup": setup_for(enough)}

    def watch_context(self, session: Session) -> dict[str, Any]:
        return public.watch_context(Position.of(session))

    def default_options(self) -> dict[str, Any]:
        return default_options()

    def describe_options(self, session: Session) -> list[tuple[str, str]]:
        return describe_options(session)

    def fingerprint(self, session: Session, entries: Sequence[Entry]) -> str:
        commitment = key_commitment(bytes(session.game_key))
        return fingerprint(session.code, commitment, [entry.name for entry in entries])

    def on_lock(self, session: Session, by: User | None) -> None:
        timetable.open_round(session, by)

    def on_resume(self, session: Session, by: User | None) -> None:
        deadlines.resume_clock(session, by)

    def check_status_change(self, session: Session, entry: Entry, kind: str) -> None:
        position = Position.of(session)
        player = position.numbers[entry.pk]
        if kind == StatusChange.Kind.RESIGNED and position.verdict:
            raise Refused(_("The game is over, so there is nothing to resign from."))
        if kind == StatusChange.Kind.RESIGNED and player not in position.game.active:
            raise Refused(_("%(name)s is already eliminated.") % {"name": entry.name})
        played_without = [each.number for each in position.game.rounds if player in each.departed]
        if kind == StatusChange.Kind.REINSTATED and played_without:
            words = _(
                "Round %(round)s was resolved with the ships of %(name)s as open water, so it is "
                "too late to take this back."
            )
            raise Refused(words % {"round": played_without[0], "name": entry.name})

    def foresee_departure(self, session: Session, entry: Entry) -> str:
        position = Position.of(session)
        if not would_resolve(position, [position.numbers[entry.pk]]):
            return ""
        return _(
            "All other orders are in, so round %(round)s is resolved at once, and this cannot be "
            "taken back."
        ) % {"round": position.round_number}

    def foresee_resuming(self, session: Session) -> str:
        position = Position.of(session)
        resolves = position.options.resolves
        if resolves is Resolves.MODERATOR or position.round is None or position.is_frozen:
            return ""
        if position.deadline_has_passed:
            words = _("The deadline has passed, so round %(round)s then resolves by itself.")
        elif resolves is Resolves.ALL_IN and not awaited(position):
            words = _("All orders are in, so round %(round)s is resolved at once.")
        else:
            return ""
        return words % {"round": position.round_number}

    def foresee_options(self, session: Session, options: Mapping[str, Any]) -> str:
        position = Position.of(session)
        if options["resolves"] != Resolves.ALL_IN or position.options.resolves is Resolves.ALL_IN:
            return ""
        if not is_running(position) or position.deadline_has_passed or awaited(position):
            return ""
        return _(
            "All orders are in, so saving these settings publishes round %(round)s at once, with "
            "no preview. Nothing is saved yet."
        ) % {"round": position.round_number}

    def on_options_change(self, session: Session, before: Mapping[str, Any]) -> None:
        if options_of(session).resolves not in (Resolves.MODERATOR, before["resolves"]):
            deadlines.start_clock(session)

    def on_status_change(self, session: Session, by: User | None) -> None:
        timetable.follow_outcome(session)
        # Whoever reinstates a player has not asked for the round to be published.
        if session.status_changes.latest("pk").kind != StatusChange.Kind.REINSTATED:
            deadlines.resolve_if_all_in(session)

    def move(self, session: Session) -> str:
        return move_token(self.position(session), session.publications.count())

    def position(self, session: Session) -> int:
        return session.publications.filter(retraction=None).count()

    def eliminated(self, session: Session) -> Mapping[int, int]:
        in_force = session.salvo_eliminations.filter(publication__retraction=None)
        return dict(in_force.values_list("entry_id", "publication__round__number"))

    def exits(self, sessions: Sequence[Session]) -> Mapping[int, tuple[int, ...]]:
        return exits_of(sessions)

    def judge(self, session: Session, out_of_play: Collection[int]) -> Verdict | None:
        position = Position.of(session)
        game = position.game.without(position.numbers[entry] for entry in out_of_play)
        verdict = judge(game, draw_declared=position.draw_declared)
        if verdict is None:
            return None
        winner = position.entry(verdict.winner).pk if verdict.winner else None
        return Verdict(verdict.kind.value, winner)

    def public_state(self, session: Session) -> dict[str, Any]:
        current = session.rounds.filter(is_open=True).first()
        return {
            "move": self.move(session),
            "published": self.position(session),
            "deadline": current and current.deadline.isoformat(),
        }

    def extend_record(
        self, session: Session, record: dict[str, Any], entries: Sequence[Entry]
    ) -> None:
        add_to_record(session, record)

    def post(
        self, session: Session, event: object, style: PlainText, origin: str, batch: Collection[str]
    ) -> Post | None:
        if isinstance(event, RoundPublished):
            forum = Forum(Position.of(session), origin, style)
            report = report_as_published(forum.position, event)
            picture = draw_round(report.bulletin, session.code, corrected=event.attempt > 1)
            label = _("Chart of round %(round)s") % {"round": event.round}
            return Post(forum.results(report, with_picture=False), picture, label)
        if isinstance(event, RoundUndone):
            return Post(Forum(Position.of(session), origin, style).undo(event.round, event.reason))
        if isinstance(event, timetable.RoundOpened) and event.round == 1:
            first = RoundStatus(1, event.shots, datetime.fromisoformat(event.deadline), False)
            return Post(Forum(Position.of(session), origin, style).opening(first))
        if isinstance(event, timetable.RoundOpened) and RoundPublished.action in batch:
            return Post("")  # The results of the round before have announced it.
        return None

    def post_position(self, session: Session, style: PlainText) -> list[str]:
        current = round_status(Position.of(session))
        if current and current.takes_orders:
            return [style.strong(describe_round(current, style, session.zone))]
        return []

    def due_soon(self, sessions: QuerySet[Session], until: datetime) -> list[Deadline]:
        near = Round.objects.filter(
            session__in=sessions, is_open=True, deadline__gt=timezone.now(), deadline__lte=until
        )
        found = []
        for each in near.select_related("session"):
            length = options_of(each.session).cadence.deadline_after(each.deadline) - each.deadline
            found.append(Deadline(each.session, each.number, each.deadline, length))
        return found

    def missing_orders(self, session: Session) -> Collection[int]:
        position = Position.of(session)
        return {position.entry(player).pk for player in position.waiting_for}

    def private_messages(self, session: Session) -> list[tuple[Entry, Callable[..., str]]]:
        position = Position.of(session)

        def write(player: int, style: PlainText, link: str) -> str:
            return Forum(position, "", style).private_message(player, link)

        return [(position.entry(player), partial(write, player)) for player in position.game.active]
