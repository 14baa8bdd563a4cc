"""Radio Battleship, as the shared code sees it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any

from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from accounts.models import User
from calls.domain import aims, by_itself, claims, commentary, formats, gunners, rivals
from calls.domain.forecasts import USUAL_PACE
from calls.domain.history import Called
from calls.domain.playoffs import contenders
from calls.domain.position import Position, shared_position
from calls.domain.record import extend_record
from calls.domain.results import exits
from calls.domain.roster import locked_roster
from calls.forms import NewGameForm, OptionsForm
from calls.rules.formats import LIVES, Format
from calls.rules.gunnery import MOST_PLAYERS
from calls.rules.results import judge
from calls.views import board, calling, dashboard, public, results, screen
from common.errors import Refused
from common.markup import PlainText
from fleets import placement
from fleets.seed_draw import draw_seeds
from fleets.seeds import SEEDS
from fleets.spelling import spell
from sessions_app.domain.lookups import seed_is_taken
from sessions_app.models import Entry, Session
from sessions_app.models.games import Game, Post, Tryout
from sessions_app.rules.outcome import Verdict

_SEEDS_TRIED = 6
_BYTES_OF_A_CUT_NAME = 14  # Most scripts but the Latin take two or three for a letter.


class RadioGame(Game):
    mode = "radio"
    label = gettext_lazy("Radio Battleship")
    min_players = 1
    max_players = len(SEEDS)
    topics = ("calls",)
    site_actions = (
        *("locked", "autopilot", "autopilot_paused", "handed_back", "called", "outcome"),
        *("verified_all", "still_afloat", "closed", "successor", "predecessor", "start_kept"),
    )

    pause_label = gettext_lazy("Stop calls")
    resume_label = gettext_lazy("Resume calls")
    host_label = gettext_lazy("Organizer")
    added_label = gettext_lazy("Added by the organizer")
    name_label = gettext_lazy("Radio name or nickname")
    name_missing = gettext_lazy("Give a radio name or nickname.")
    name_warning = gettext_lazy(
        "Your name is public. Give no address, phone number, identity number, financial details"
        " or password, here or on the air."
    )
    search_hint = gettext_lazy("Name or Fleet Seed")
    rejoin_code_warning = gettext_lazy(
        "Write it down: it opens your board on another device. Never say it on the air or post it."
    )
    new_fleet_notice = gettext_lazy("Your fleet is new, and any printed card is void.")
    rejoin_code_help = gettext_lazy(
        "Twelve letters and digits, under Help on your board. It is not your Fleet Seed."
    )
    sealed_notice = gettext_lazy("Sealed until the roster is locked.")
    paper_seat_help = gettext_lazy(
        "You print a paper seat’s card after the lock, so you see that fleet. The roster marks the "
        "seat, and calls are then drawn or recommended, never chosen."
    )

    dashboard_page = staticmethod(dashboard.dashboard)
    undo_page = staticmethod(calling.undo)
    board_page = staticmethod(board.board)
    display_page = staticmethod(screen.display)
    results_page = staticmethod(results.results)

    # Six fleets of five lives last about 34 calls, which at this pace is three minutes.
    tryout = Tryout(
        gettext_lazy("Play now"), 5, {"lives": 5, "fire": True, "playoff": False, "seconds": 5}
    )

    options_form = OptionsForm
    options_fixed_at_lock = ("lives", "playoff_lives", "fire")
    unused_settings = ()
    new_session_form = NewGameForm
    new_session_template = "calls/parts/format_fields.html"
    lobby_template = "calls/parts/forecast.html"
    watch_template = "calls/parts/watch.html"
    rules_template = "calls/parts/rules.html"

    presets = staticmethod(formats.presets)
    watch_context = staticmethod(public.watch_context)
    check_paper_seats = staticmethod(formats.require_paper_seats_allowed)
    on_lock = staticmethod(by_itself.follow_lock)
    on_outcome = staticmethod(by_itself.follow_outcome)
    exits = staticmethod(exits)
    top_gunners = staticmethod(gunners.top_gunners_of)
    extend_record = staticmethod(extend_record)

    def lobby_context(self, session: Session, players: int) -> dict[str, Any]:
        return {"format": Format.of(session.options), "all_lives": LIVES}

    def default_options(self) -> dict[str, Any]:
        return {**asdict(Format()), "seconds": USUAL_PACE}

    def describe_options(self, session: Session) -> list[tuple[str, str]]:
        played = formats.for_announcement(Format.of(session.options))
        return played + by_itself.for_announcement(session)

    def most_players(self, options: Mapping[str, Any]) -> int:
        return MOST_PLAYERS if Format.of(options).fire else self.max_players

    def spell(self, text: str) -> str:
        return spell(text, get_language())

    def draw_seeds(self, session: Session, count: int) -> Sequence[int]:
        if not count:
            return []
        if count == 1:
            # Try a few random seeds first. One is usually free, which saves reading those in use.
            for seed in draw_seeds((), _SEEDS_TRIED):
                if not seed_is_taken(session, seed):
                    return [seed]
        in_use = session.entries.order_by().values_list("seed", flat=True)
        retired = session.retired_seeds.values_list("seed", flat=True)
        try:
            return draw_seeds({*filter(None, in_use), *retired}, count)
        except ValueError:
            raise Refused(
                _(
                    "Too few of the 9,000 Fleet Seeds are free. "
                    "A seed whose fleet was shown is not issued again. "
                    "The host can restart the game, which frees them and keeps the roster."
                )
            ) from None

    def deals_at_lock(self, session: Session) -> bool:
        return session.sealed

    def fingerprint(self, session: Session, entries: Sequence[Entry]) -> str:
        key = bytes(session.game_key)
        lines = [
            (entry.seed, placement.commitment(placement.fleet_key(key, entry.seed)), entry.name)
            for entry in entries
            if entry.seed is not None
        ]
        return placement.fingerprint(session.code, lines)

    def prepare(self, session: Session) -> None:
        locked_roster(session)

    def on_announce(self, session: Session, by: User | None, changed: Collection[str]) -> None:
        formats.check_options(session)
        by_itself.follow_announcement(session, by, changed)

    def on_options_change(self, session: Session, before: Mapping[str, Any]) -> None:
        was, now = Format.of(before), Format.of(session.options)
        if was.fire != now.fire:
            raise Refused(_("The roster is locked, so whether the players fire cannot change."))
        if (was.lives, was.playoff_lives) != (now.lives, now.playoff_lives):
            raise Refused(_("The roster is locked, so the number of lives cannot change."))

    def on_status_change(self, session: Session, by: User | None) -> None:
        by_itself.follow_status_change(session)
        if (position := Position(session)).format.fire:
            aims.drop_aims_of_disqualified(position)
            gunners.announce_top_gunners(session, by)

    def foresee_closing(self, session: Session) -> str:
        return claims.foresee_closing(Position(session))

    def on_close(self, session: Session, by: User | None) -> None:
        claims.settle_before_closing(session, by)
        aims.erase_aims(session)

    def may_hold_playoff(self, session: Session) -> bool:
        return Position(session).may_hold_playoff

    def foresee_rematch(self, session: Session) -> str:
        position = Position(session)
        if session.next_session() or not (tied := contenders(position, session.outcome())):
            return ""
        return _(
            "%(names)s are tied for first place. After a rematch they cannot play it off, so this "
            "game will have no champion."
        ) % {"names": position.name_some(tied)}

    def move(self, session: Session) -> str:
        return Position(session).latest_change

    def position(self, session: Session) -> int:
        return session.calls.filter(reversal=None).count()

    def eliminated(self, session: Session) -> Mapping[int, int]:
        return Position(session).results.eliminated()

    def judge(self, session: Session, out_of_play: Collection[int]) -> Verdict | None:
        results = Position(session).results
        return judge(results.roster_size, results.active(out_of_play))

    def public_state(self, session: Session) -> dict[str, Any]:
        position = shared_position(session)
        last, undone, said = (
            position.history.last,
            position.history.just_undone,
            position.commentary,
        )
        left = [len(position.roster.names) - len(position.out_of_play)]
        left += position.left_after_each_call
        return {
            "move": position.history.move,
            "calls": [str(coordinate) for coordinate in position.history.called],
            "count": last.number if last else "–",
            "coordinate": last and str(last.coordinate),
            "spoken": last and last.coordinate.spoken_in(session.language),
            "undone": undone and str(undone.coordinate),
            "fleets": position.results.roster_size,
            "afloat": len(position.active),
            "check": position.history_check if session.is_locked else "",
            "lives": position.format.lives,
            # A phone works out its own fate and place from these two and its own fleet.
            "spared": list(position.results.spared),
            "out": [before - after for before, after in pairwise(left)],
            "rivals": rivals.for_feed(position),
            "commentary": commentary.in_words(said) if said else "",
            **({"playoff": True} if position.may_hold_playoff else {}),
            **({"correction": commentary.correction_of(undone)} if undone else {}),
            **({"fire": gunners.for_feed(position)} if position.format.fire else {}),
            **({"honour": top.sentence()} if (top := gunners.honour(position)) else {}),
        }

    def briefer_state(self, session: Session) -> dict[str, Any]:
        position = shared_position(session)
        said = position.commentary
        return {
            "commentary": commentary.briefly(said) if said else "",
            "honour": "",
            "rivals": [
                (seed, name.encode()[:_BYTES_OF_A_CUT_NAME].decode(errors="ignore"), lives)
                for seed, name, lives in rivals.for_feed(position, rows=1)
            ],
        }

    def post(
        self, session: Session, event: object, style: PlainText, origin: str, batch: Collection[str]
    ) -> Post | None:
        if not isinstance(event, Called):
            return None
        line = style.text(f"{event.sentence()} {commentary.effect_in_words(event)}")
        return Post(f"{style.strong(session.code)} {line}")
