"""The table as words to read on the air and to paste, in the series' own language."""

from collections.abc import Sequence
from itertools import pairwise

from django.utils import translation
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.times import format_time
from common.words import list_words, number, without_pings
from series.domain.dates import what_is_on_in
from series.domain.table import Row, Table, ledger_of
from series.models import Series
from series.rules.tie_breaks import deciding_place

_PLACES_ON_AIR = 5
_ROWS_PASTED = 10
_CLIMBERS = 3


def table_on_air(series: Series) -> str:
    table = _table_to_tell(series)
    with translation.override(series.language):
        sentences = [_lead(table), *_followers(table), *_tiebreaks(table), *_movement(table)]
        if start := what_is_on_in(series).next_start:
            # Translators: a date and time to be read aloud, in the letters of the `date` filter.
            spoken = format_date(start.astimezone(series.zone), _(r"l j F \a\t H:i"))
            sentences.append(_("The next game is on %(date)s.") % {"date": spoken})
        if spelled := series.game.spell(series.code):
            words = _("The code is always %(code)s: %(spelled)s.")
        else:
            words = _("The code is always %(code)s.")
        return " ".join([*sentences, words % {"code": series.code, "spelled": spelled}])


def table_to_paste(series: Series, url: str) -> str:
    """Plain lines for a chat or forum. `url` is the full address of the series' page."""
    table = _table_to_tell(series)
    with translation.override(series.language):
        rows = [_line(row) for row in table.rows[:_ROWS_PASTED]]
        closing = []
        if start := what_is_on_in(series).next_start:
            closing.append(_("Next game: %(date)s") % {"date": format_time(start, series.zone)})
        closing.append(_("Code: %(code)s") % {"code": series.code})
        news = [*_tiebreaks(table), *_movement(table)]
        paragraphs = [[f"{series.title}: {table.season}", _lead(table)], rows, news]
        text = "\n\n".join("\n".join(lines) for lines in [*paragraphs, closing] if lines)
        link = _("The whole table: %(url)s") % {"url": url} if url else ""
        return f"{without_pings(text)}\n{link}".rstrip()


def _table_to_tell(series: Series) -> Table:
    """Until a new season has anybody in it, the news is how the last one ended."""
    tables = ledger_of(series).tables
    return next((table for table in reversed(tables) if table.players), tables[-1])


def _lead(table: Table) -> str:
    leaders = table.leaders
    if not leaders:
        return _("Nobody is in the table yet.")
    points = leaders[0].points
    if table.season.ended_at and len(leaders) == 1:
        words = ngettext(
            "%(names)s is the season's champion, with %(points)s point.",
            "%(names)s is the season's champion, with %(points)s points.",
            abs(points),
        )
    elif table.season.ended_at:
        words = ngettext(
            "%(names)s share the season's title, with %(points)s point each.",
            "%(names)s share the season's title, with %(points)s points each.",
            abs(points),
        )
    elif len(leaders) == 1:
        words = ngettext(
            "%(names)s leads the table with %(points)s point.",
            "%(names)s leads the table with %(points)s points.",
            abs(points),
        )
    else:
        words = ngettext(
            "%(names)s share the lead with %(points)s point each.",
            "%(names)s share the lead with %(points)s points each.",
            abs(points),
        )
    return words % {"names": _names(leaders), "points": number(points)}


def _followers(table: Table) -> list[str]:
    sentences = []
    for place in range(2, _PLACES_ON_AIR + 1):
        if rows := [row for row in table.players.values() if row.place == place]:
            words = ngettext(
                "In place %(place)s, with %(points)s point: %(names)s.",
                "In place %(place)s, with %(points)s points: %(names)s.",
                abs(rows[0].points),
            )
            values = {"place": place, "points": number(rows[0].points), "names": _names(rows)}
            sentences.append(words % values)
    return sentences


def _tiebreaks(table: Table) -> list[str]:
    """What parts those at the top who are level on points."""
    sentences = []
    for ahead, behind in pairwise(table.rows[: _PLACES_ON_AIR + 1]):
        if ahead.points != behind.points or ahead.place == behind.place:
            continue
        values: dict[str, object] = {"name": ahead.name, "other": behind.name}
        if ahead.wins != behind.wins:
            words = _("%(name)s is ahead of %(other)s on wins.")
        else:
            words = _("%(name)s is ahead of %(other)s with more finishes in place %(place)s.")
            values["place"] = deciding_place(ahead.countback, behind.countback)
        sentences.append(words % values)
    return sentences


def _movement(table: Table) -> list[str]:
    """Who climbed furthest on the latest night, and who is new."""
    if table.season.ended_at:
        return []
    climbers = sorted((row for row in table.rows if row.moved > 0), key=lambda row: -row.moved)
    sentences = [
        ngettext(
            "%(name)s climbs %(count)s place, to number %(place)s.",
            "%(name)s climbs %(count)s places, to number %(place)s.",
            row.moved,
        )
        % {"name": row.name, "count": number(row.moved), "place": number(row.place)}
        for row in climbers[:_CLIMBERS]
    ]
    if new := [row for row in table.rows if row.is_new]:
        words = ngettext(
            "%(names)s is new in the table.", "%(names)s are new in the table.", len(new)
        )
        sentences.append(words % {"names": _names(new)})
    return sentences


def _line(row: Row) -> str:
    # Not "1.": chats take that for a list and number it afresh, which would part shared places.
    words = ngettext(
        "(%(place)s) %(name)s: %(points)s point",
        "(%(place)s) %(name)s: %(points)s points",
        abs(row.points),
    )
    line = words % {"place": row.place, "name": row.name, "points": number(row.points)}
    if row.moved:
        return f"{line} {'▲' if row.moved > 0 else '▼'}{abs(row.moved)}"
    return line


def _names(rows: Sequence[Row]) -> str:
    return list_words([row.name for row in rows])
