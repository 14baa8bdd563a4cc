"""Everything that a game tells its forum or chat, ready to paste or to deliver."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.markup import STYLES, PlainText
from common.text import join_sentences
from fleets.coordinates import ROW_LETTERS
from salvo.domain.options import describe_house_rules
from salvo.domain.position import Position
from salvo.domain.summaries import (
    RoundReport,
    RoundStatus,
    describe_ending,
    report_of,
    round_status,
)
from salvo.rules.bulletin import PublicWave
from salvo.rules.options import Resolves
from salvo.rules.orders import list_cells
from salvo.rules.results import Splash
from sessions_app.domain.interruptions import why_begun
from sessions_app.models import Session

# One text in each style, as salvo/parts/text_to_copy.html shows it.
Versions = list[dict[str, Any]]


@dataclass(frozen=True)
class Forum:
    """Writes a locked game's posts in the active language. `origin` is the site's address."""

    position: Position
    origin: str
    style: PlainText = STYLES["text"]

    @property
    def session(self) -> Session:
        return self.position.session

    def in_each_style(self, write: Callable[["Forum"], str]) -> Versions:
        """For a host to copy, in the session's language. A long post comes in several parts."""
        versions = []
        for name, style in STYLES.items():
            with translation.override(self.session.language):
                first, *rest = style.split(write(replace(self, style=style)))
            later = {f"{name}-{number}": text for number, text in enumerate(rest, start=2)}
            versions.append({"style": name, "label": style.label, "parts": {name: first, **later}})
        return versions

    def latest_post(self) -> tuple[str, Versions]:
        """What the forum should hear next, with its label: an undo, the results or the opening."""
        current = round_status(self.position)
        if current and current.undone_because:
            number, reason = current.number, current.undone_because
            label = _("Round %(round)s undone") % {"round": number}
            return label, self.in_each_style(lambda forum: forum.undo(number, reason))
        if published := len(self.position.publications):
            return report_of(self.position, published).heading, self.results_of_round(published)
        if current:
            return _("Opening post"), self.in_each_style(lambda forum: forum.opening(current))
        return "", []

    def results_of_round(self, number: int) -> Versions:
        with translation.override(self.session.language):
            report = report_of(self.position, number)
        return self.in_each_style(lambda forum: forum.results(report))

    def results(self, report: RoundReport, *, with_picture: bool = True) -> str:
        style, bulletin = self.style, report.bulletin
        paragraphs = [
            self._heading(report.heading),
            self._named(_("Left the game:"), bulletin.left),
        ]
        paragraphs.append([self._substitution(*names) for names in report.substitutions])
        for place, wave in enumerate(bulletin.waves, start=1):
            heading = style.strong(_("Wave %(wave)s") % {"wave": place})
            paragraphs.append([heading] * bulletin.one_at_a_time + self._wave(wave))
        if with_picture:
            label = _("Chart of round %(round)s") % {"round": bulletin.number}
            paragraphs.append([style.image(label, self.picture_url(report))])
        paragraphs.append(self._named(_("Left the game since:"), report.left_since))
        if report.next_round:
            afloat = [name for name in bulletin.survivors if name not in report.left_since]
            label = _("Still afloat (%(count)s):") % {"count": len(afloat)}
            paragraphs.append([*self._named(label, afloat), self._round(report.next_round)])
        else:
            paragraphs.append([style.strong(_("Game over.")), style.text(report.ending)])
        return style.join([*paragraphs, [style.link(_("Full results"), self.page_url(report))]])

    def page_url(self, report: RoundReport) -> str:
        return self._url("salvo:round", report.bulletin.number)

    def picture_url(self, report: RoundReport) -> str:
        # Forums keep their own copy of a picture, so a corrected one needs an address that is new.
        query = f"?attempt={report.attempt}" if report.attempt > 1 else ""
        return self._url("salvo:picture", report.bulletin.number) + query

    def opening(self, first: RoundStatus) -> str:
        """It names those who play round 1, so nobody who left before it."""
        game, notes = self.position.game, describe_house_rules(self.session)
        names = self.position.named(game.rounds[0].volleys if game.rounds else game.active)
        players = self._named(_("Players (%(count)s):") % {"count": len(names)}, names)
        if begun := why_begun(self.session):
            new = join_sentences(str(begun), _("Everybody’s ships are new."))
            notes.insert(0, self.style.prose(new))
        heading, closing = self._heading(_("The game begins")), [self._round(first), self._follow()]
        return self.style.join([heading, [*players, self._grid()], notes, closing])

    def undo(self, number: int, reason: str) -> str:
        heading = self._heading(_("Round %(round)s was undone") % {"round": number})
        lines = [
            _("The reason: %(reason)s") % {"reason": self.style.prose(reason)},
            _("Its orders are frozen, and corrected results will follow."),
        ]
        return self.style.join([heading, lines, [self._follow()]])

    def closing(self, fingerprint: str) -> str:
        lines = [
            self.style.text(describe_ending(self.position)),
            _("Closing fingerprint: %(fingerprint)s") % {"fingerprint": fingerprint},
            self.style.link(_("Replay, with the ocean revealed"), self._url("salvo:replay")),
        ]
        return self.style.join([self._heading(_("The game is closed")), lines])

    def reminder(self, current: RoundStatus) -> str:
        """Only for a host's own paste, since who has sent no orders is not public."""
        names = [self.position.playing_name(player) for player in self.position.waiting_for]
        missing = self._named(_("Still waiting for orders from:"), names)
        warning = _("A missed deadline means random shots, which can hit your own ships.")
        link = self.style.link(_("Send your orders"), self._url("sessions:board"))
        return self.style.join([[self._round(current), *missing, warning, link]])

    def private_message(self, player: int, seat_url: str) -> str:
        """A player's ships. `seat_url` is their link, if any."""
        position, style = self.position, self.style
        name, title = style.text(position.playing_name(player)), style.text(self.session.title)
        greeting = _("Your ships in %(title)s, %(name)s. Keep them secret.")
        fleet = [
            _("Ship %(number)s: %(cells)s") % {"number": place, "cells": list_cells(ship.cells)}
            for place, ship in enumerate(position.game.ocean.ships_of(player), start=1)
        ]
        orders = [self._grid()]
        if player in position.game.active and (current := round_status(position)):
            orders.append(self._round(current))
            # In a game that resolves by itself, nobody may be reading replies.
            if position.options.resolves is Resolves.MODERATOR or not seat_url:
                orders.append(_("Reply to this message with your shots."))
        if seat_url:
            orders.append(style.link(_("Your private page (do not share the link)"), seat_url))
        return style.join([[greeting % {"title": title, "name": name}], fleet, orders])

    def _heading(self, markup: str) -> list[str]:
        return [self.style.strong(f"{markup}: {self.style.text(self.session.title)}")]

    def _named(self, label: str, names: Sequence[str]) -> list[str]:
        return [f"{label} {self.style.listing(map(self.style.text, names))}"] if names else []

    def _substitution(self, name: str, substitute: str) -> str:
        names = {"name": self.style.text(name), "substitute": self.style.text(substitute)}
        return _("%(substitute)s now plays in place of %(name)s.") % names

    def _round(self, current: RoundStatus) -> str:
        return self.style.strong(describe_round(current, self.style, self.session.zone))

    def _wave(self, wave: PublicWave) -> list[str]:
        lines = self._composite(wave.composite)
        if wave.sunk is not None:
            ships = self.style.listing(f"{ship[0]}–{ship[-1]}" for ship in wave.sunk)
            lines.append(f"{describe_sinkings(wave)} {ships}".strip())
        return lines + self._named(self.style.strong(_("Eliminated:")), wave.eliminated)

    def _composite(self, splashes: Sequence[Splash]) -> list[str]:
        style = self.style
        if style.limit:
            # Where a message is short, "hit" and "miss" are written once each.
            hits = self._cells(style.strong(_("Hits:")), (each for each in splashes if each.hit))
            return hits + self._cells(_("Misses:"), (each for each in splashes if not each.hit))
        marked = [
            style.strong(describe_splash(each)) if each.hit else describe_splash(each)
            for each in splashes
        ]
        return [style.listing(marked)]

    def _cells(self, label: str, splashes: Iterable[Splash]) -> list[str]:
        cells = self.style.listing(f"{splash.cell}{_times(splash)}" for splash in splashes)
        return [f"{label} {cells}"] if cells else []

    def _grid(self) -> str:
        size = self.position.game.ocean.size
        corner = f"{ROW_LETTERS[size - 1]}{size}"
        return _("The ocean runs from A1 to %(cell)s. The letter is the row.") % {"cell": corner}

    def _follow(self) -> str:
        return self.style.link(_("Follow the game"), self._url("sessions:announcement"))

    def _url(self, route: str, *args: int) -> str:
        return self.origin + reverse(route, args=[self.session.code, *args])


def describe_round(current: RoundStatus, style: PlainText, zone: tzinfo) -> str:
    if current.deadline:
        words = _("Round %(number)s: %(shots)s shots each, due %(due)s.")
    else:
        words = _("Round %(number)s: %(shots)s shots each. No deadline is running.")
    words %= {**vars(current), "due": current.deadline and style.time(current.deadline, zone)}
    if current.one_at_a_time:
        words += " " + _("Shots land one at a time, in the order in which you list them.")
    return words


def describe_splash(splash: Splash) -> str:
    """'D4 hit x3'."""
    words = (_("%(cell)s hit") if splash.hit else _("%(cell)s miss")) % {"cell": splash.cell}
    return words + _times(splash)


def describe_sinkings(wave: PublicWave) -> str:
    """The words before the list of a wave's sunk ships."""
    count = len(wave.sunk or ())
    if not count:
        return _("No ship sank.")
    return ngettext("%(count)s ship sank:", "%(count)s ships sank:", count) % {"count": count}


def _times(splash: Splash) -> str:
    return f" x{splash.times}" if splash.times > 1 else ""
