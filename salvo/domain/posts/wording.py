"""The wording of posts: a round's results, the opening, a reminder, a private message."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.markup import PlainText
from fleets.coordinates import ROW_LETTERS
from salvo.domain.summaries import RoundReport, RoundStatus
from salvo.rules import DealtShip, Splash, list_cells
from salvo.rules.bulletin import PublicWave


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


@dataclass(frozen=True)
class PostWriter:
    """Writes one game's posts in one style, in the active language."""

    title: str
    zone: tzinfo
    style: PlainText

    def results(self, report: RoundReport, page_url: str, picture_url: str) -> str:
        """With no `picture_url`, the picture is left out."""
        style, bulletin = self.style, report.bulletin
        paragraphs = [
            self._heading(report.heading),
            self._named(_("Left the game:"), bulletin.left),
        ]
        paragraphs.append([self._substitution(*names) for names in report.substitutions])
        for place, wave in enumerate(bulletin.waves, start=1):
            heading = style.strong(_("Wave %(wave)s") % {"wave": place})
            paragraphs.append([heading] * bulletin.one_at_a_time + self._wave(wave))
        if picture_url:
            label = _("Chart of round %(round)s") % {"round": bulletin.number}
            paragraphs.append([style.image(label, picture_url)])
        paragraphs.append(self._named(_("Left the game since:"), report.left_since))
        if report.next_round:
            afloat = [name for name in bulletin.survivors if name not in report.left_since]
            label = _("Still afloat (%(count)s):") % {"count": len(afloat)}
            paragraphs.append([*self._named(label, afloat), self._round(report.next_round)])
        else:
            paragraphs.append([style.strong(_("Game over.")), style.text(report.ending)])
        return style.join([*paragraphs, [style.link(_("Full results"), page_url)]])

    def opening(
        self,
        names: Sequence[str],
        size: int,
        notes: Sequence[str],
        first: RoundStatus,
        url: str,
    ) -> str:
        players = self._named(_("Players (%(count)s):") % {"count": len(names)}, names)
        closing = [self._round(first), self.style.link(_("Follow the game"), url)]
        heading = self._heading(_("The game begins"))
        return self.style.join([heading, [*players, _grid(size)], notes, closing])

    def undo(self, number: int, reason: str, url: str) -> str:
        heading = self._heading(_("Round %(round)s was undone") % {"round": number})
        lines = [
            _("The reason: %(reason)s") % {"reason": self.style.prose(reason)},
            _("Its orders are frozen, and corrected results will follow."),
        ]
        return self.style.join([heading, lines, [self.style.link(_("Follow the game"), url)]])

    def closing(self, ending: str, fingerprint: str, url: str) -> str:
        lines = [
            self.style.text(ending),
            _("Closing fingerprint: %(fingerprint)s") % {"fingerprint": fingerprint},
            self.style.link(_("Replay, with the ocean revealed"), url),
        ]
        return self.style.join([self._heading(_("The game is closed")), lines])

    def reminder(self, current: RoundStatus, waiting: Sequence[str] | int, url: str) -> str:
        """`waiting` holds the names of those who have sent no orders, or only their number."""
        if not isinstance(waiting, int):
            missing = self._named(_("Still waiting for orders from:"), waiting)
        elif waiting:
            words = ngettext(
                "Orders are still missing from %(count)s player.",
                "Orders are still missing from %(count)s players.",
                waiting,
            )
            missing = [words % {"count": waiting}]
        else:
            missing = [_("All orders are in.")]
        warning = _("A missed deadline means random shots, which can hit your own ships.")
        link = self.style.link(_("Send your orders"), url)
        return self.style.join([[self._round(current), *missing, warning, link]])

    def private_message(
        self,
        name: str,
        ships: Sequence[DealtShip],
        size: int,
        current: RoundStatus | None,
        url: str,
        *,
        takes_replies: bool,
    ) -> str:
        names = {"title": self.style.text(self.title), "name": self.style.text(name)}
        greeting = [_("Your ships in %(title)s, %(name)s. Keep them secret.") % names]
        fleet = [
            _("Ship %(number)s: %(cells)s") % {"number": place, "cells": list_cells(ship.cells)}
            for place, ship in enumerate(ships, start=1)
        ]
        orders = [_grid(size)]
        if current:
            orders.append(self._round(current))
        if current and takes_replies:
            orders.append(_("Reply to this message with your shots."))
        if url:
            orders.append(self.style.link(_("Your private page (do not share the link)"), url))
        return self.style.join([greeting, fleet, orders])

    def _heading(self, markup: str) -> list[str]:
        return [self.style.strong(f"{markup}: {self.style.text(self.title)}")]

    def _named(self, label: str, names: Sequence[str]) -> list[str]:
        return [f"{label} {self.style.listing(map(self.style.text, names))}"] if names else []

    def _substitution(self, name: str, substitute: str) -> str:
        names = {"name": self.style.text(name), "substitute": self.style.text(substitute)}
        return _("%(substitute)s now plays in place of %(name)s.") % names

    def _round(self, current: RoundStatus) -> str:
        return self.style.strong(describe_round(current, self.style, self.zone))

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


def describe_round(current: RoundStatus, style: PlainText, zone: tzinfo) -> str:
    if current.deadline:
        words = _("Round %(number)s: %(shots)s shots each, due %(due)s.")
    else:
        words = _("Round %(number)s: %(shots)s shots each. No deadline is running.")
    words %= {**vars(current), "due": current.deadline and style.time(current.deadline, zone)}
    if current.one_at_a_time:
        words += " " + _("Shots land one at a time, in the order in which you list them.")
    return words


def _times(splash: Splash) -> str:
    return f" x{splash.times}" if splash.times > 1 else ""


def _grid(size: int) -> str:
    corner = f"{ROW_LETTERS[size - 1]}{size}"
    return _("The ocean runs from A1 to %(cell)s. The letter is the row.") % {"cell": corner}
