"""Words for the moderator to paste: a round's results, a reminder, a player's private message."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from fleets.coordinates import ROW_LETTERS
from salvo.reports.bulletin import Bulletin, PublicWave
from salvo.reports.markup import PlainText
from salvo.rules import DealtShip, Splash, list_cells

_IN_ORDER = "Shots land one at a time, in the order in which you list them."


@dataclass(frozen=True)
class NextRound:
    """`deadline` is None when no clock runs: the game is paused, or the orders are frozen."""

    number: int
    shots: int
    deadline: datetime | None
    zone: ZoneInfo
    one_at_a_time: bool

    def __str__(self) -> str:
        words = f"Round {self.number}: {self.shots} shots each"
        if self.deadline is None:
            words += ". No deadline is running."
        else:
            words += f", due {write_time(self.deadline, self.zone)}."
        return f"{words} {_IN_ORDER}" if self.one_at_a_time else words


@dataclass(frozen=True)
class Post:
    """A round's results and what follows them: the next round, or the outcome in a sentence."""

    title: str
    bulletin: Bulletin
    sequel: NextRound | str
    page_url: str
    image_url: str
    corrected: bool = False
    left_since: Sequence[str] = ()  # Survivors of the round who are no longer in the game.

    @property
    def heading(self) -> str:
        return f"Round {self.bulletin.number} results" + (" (corrected)" if self.corrected else "")


def write_time(moment: datetime, zone: ZoneInfo) -> str:
    """A forum's readers live anywhere, so the session's time comes with UTC beside it."""
    local, utc = moment.astimezone(zone), moment.astimezone(UTC)
    words = f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"
    if not local.utcoffset():
        return words
    day = "" if utc.date() == local.date() else f"{utc:%A} "
    return f"{words} ({day}{utc:%H:%M} UTC)"


def write_results(post: Post, style: PlainText) -> str:
    bulletin = post.bulletin
    blocks = [[style.strong(f"{post.heading}: {style.text(post.title)}")]]
    if bulletin.left:
        blocks.append([f"Left the game: {_names(bulletin.left, style)}"])
    for place, wave in enumerate(bulletin.waves, start=1):
        heading = [style.strong(f"Wave {place}")] if bulletin.one_at_a_time else []
        blocks.append(heading + _wave_lines(wave, style))
    blocks.append([style.image(f"Chart of round {bulletin.number}", post.image_url)])
    if post.left_since:
        blocks.append([f"Left the game since: {_names(post.left_since, style)}"])
    if isinstance(post.sequel, NextRound):
        afloat = [name for name in bulletin.survivors if name not in post.left_since]
        survivors = f"Still afloat ({len(afloat)}): {_names(afloat, style)}"
        blocks.append([survivors, style.strong(str(post.sequel))])
    else:
        blocks.append([style.strong(f"Game over. {style.text(post.sequel)}")])
    blocks.append([style.link("Full results", post.page_url)])
    return _join(blocks, style)


def write_opening(
    title: str, names: Sequence[str], size: int, first: NextRound, url: str, style: PlainText
) -> str:
    lines = [f"Players ({len(names)}): {_names(names, style)}", _grid_sentence(size)]
    heading = style.strong(f"The game begins: {style.text(title)}")
    closing = [style.strong(str(first)), style.link("Follow the game", url)]
    return _join([[heading], lines, closing], style)


def write_undo(title: str, number: int, reason: str, url: str, style: PlainText) -> str:
    heading = style.strong(f"Round {number} was undone: {style.text(title)}")
    lines = [
        f"The reason: {style.text(reason)}",
        "Its orders are frozen, and corrected results will follow.",
    ]
    return _join([[heading], lines, [style.link("Follow the game", url)]], style)


def write_reminder(waiting: Sequence[str], current: NextRound, url: str, style: PlainText) -> str:
    lines = [
        style.strong(str(current)),
        f"Still waiting for orders from: {_names(waiting, style)}",
        "A missed deadline means random shots, which can hit your own ships.",
        style.link("Send your orders", url),
    ]
    return _join([lines], style)


def write_private_message(
    title: str,
    name: str,
    ships: Sequence[DealtShip],
    size: int,
    current: NextRound | None,
    url: str | None,
    style: PlainText,
) -> str:
    greeting = [f"Your ships in {style.text(title)}, {style.text(name)}. Keep them secret."]
    fleet = [f"Ship {place}: {list_cells(ship.cells)}" for place, ship in enumerate(ships, start=1)]
    orders = [_grid_sentence(size)]
    if current:
        orders += [style.strong(str(current)), "Reply to this message with your shots."]
    if url:
        orders.append(style.link("Your private page (do not share the link)", url))
    return _join([greeting, fleet, orders], style)


def _grid_sentence(size: int) -> str:
    return f"The ocean runs from A1 to {ROW_LETTERS[size - 1]}{size}. The letter is the row."


def _wave_lines(wave: PublicWave, style: PlainText) -> list[str]:
    def marked(splash: Splash) -> str:
        return style.strong(str(splash)) if splash.hit else str(splash)

    lines = [", ".join(map(marked, wave.composite)) or "No shots were fired."]
    if wave.eliminated:
        lines.append(f"{style.strong('Eliminated')}: {_names(wave.eliminated, style)}")
    return lines


def _names(names: Iterable[str], style: PlainText) -> str:
    return ", ".join(map(style.text, names))


def _join(blocks: Iterable[Sequence[str]], style: PlainText) -> str:
    return "\n\n".join(style.line_break.join(lines) for lines in blocks) + "\n"
