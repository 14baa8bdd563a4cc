"""What people type stays text in every page, feed, calendar, export and header."""

import csv
import io
import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from html.parser import HTMLParser

import openpyxl
import pytest
from defusedxml import ElementTree
from hypothesis import given
from hypothesis import strategies as st
from icalendar import Calendar

from common.errors import Refused
from common.text import clean_line, clean_paragraphs
from sessions_app.domain.names import clean_name
from sessions_app.rules.names import NAME_LIMIT, fold_name
from tests.privacy.routes import ROUTES
from tests.privacy.scenes import Scene, Words, scenes
from tests.privacy.visits import FIELDS, ReturningVisitor, Visitor, is_of_other_game
from tests.support.route_lists import ADMIN_SITE

# Out of a textarea, a title, a script and both kinds of attribute, into something to look for.
MARKUP = "</textarea></title></script><evil>\" evil=\"' evil='"
INVISIBLE = "\x00\x1b\u202e\u2066\uffff"
BREAKS = "\r\nEND:VEVENT\r\nEvil: yes\u2028"
HOSTILE = f"=1+1{MARKUP}{INVISIBLE}[b]**🚢;,\\{BREAKS}"
UNCLEANED = re.compile(f"[{INVISIBLE}]")

WORDS = Words(
    players=tuple(
        map(
            clean_name,
            [
                '=A1"><evil>\' evil=\'" evil="',
                f"@SUM(A1)</textarea><evil>{INVISIBLE}",
                "+[url=x]Cy[/url]\r\n</script><evil>",
                "-**[Di](x)** 🚢</title><evil>",
                '{=Ed};\t"مرحبا",]]><evil>&amp;',
            ],
        )
    ),
    substitute=clean_name('=Flo</option><evil>" evil="'),
    former_name=clean_name('+Old</datalist><evil>" evil="'),
    host="=\"><evil>' evil='🚢",
    title=clean_line(f"=1+1{MARKUP}🚢;,\\n"),
    sentence=clean_line(HOSTILE),
    paragraphs=clean_paragraphs(HOSTILE),
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.is_injected, self.fields = False, set()
        self.feed(html)

    def handle_starttag(self, tag, pairs):
        element = dict(pairs)
        self.is_injected |= tag == "evil" or "evil" in element
        if tag in ("input", "textarea", "select") and element.get("name"):
            self.fields.add(element["name"])


def harm(visit):
    """What the response would do, other than show text, in the program that is meant to open it."""
    kind = visit.response.get("Content-Type", "").partition(";")[0]
    content = visit.response.content
    if visit.status >= 500:
        yield f"crashed: {visit.log[-300:]}"
    if re.search("<evil>|\nEvil", visit.response.serialize_headers().decode()):
        yield "has it in a header"
    if visit.is_html and Page(visit.body).is_injected:
        yield "has it as markup"
    elif kind == "application/json":
        json.loads(content)
    elif kind == "text/csv":
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
        yield from (cell for row in rows for cell in row if cell.startswith(tuple("=+-@")))
    elif kind.endswith("sheet"):
        sheets = openpyxl.load_workbook(io.BytesIO(content))
        cells = (cell for sheet in sheets for row in sheet.iter_rows() for cell in row)
        yield from (cell.value for cell in cells if cell.data_type == "f" or cell.hyperlink)
    elif kind.endswith("+xml"):
        for element in ElementTree.fromstring(content).iter():
            is_html = element.get("type") == "html"
            if element.tag.endswith("evil") or (is_html and Page(element.text).is_injected):
                yield "has it as markup"
    elif kind == "text/calendar":
        calendar = Calendar.from_ical(content)
        if any("evil" in part or part.errors for part in calendar.walk()):
            yield "has it as a property"
        summaries = (event["summary"] for event in calendar.events)
        if any("=1+1" in summary and WORDS.title not in summary for summary in summaries):
            yield "has mangled the title"


@pytest.mark.django_db
@scenes(
    quick=["short closed", "house playing"],
    slow=["radio registration playing closed", "house registration closed"],
)
def test_stored_text_is_harmless_wherever_it_is_shown(kind, stages):
    scene = Scene(kind, WORDS, starts_at=datetime(2030, 5, 17, 19, tzinfo=UTC))
    visitor = ReturningVisitor(scene)
    for stage in stages:
        with scene.at(stage):
            requests = [r for r in visitor.views() if r.role == ROUTES[r.route].gate.admits[0]]
            visits = [visitor.visit(r) for r in requests if r.method == "GET" and not r.htmx]
        faults = [f"{stage}: {visit.request}: {fault}" for visit in visits for fault in harm(visit)]
        assert not faults, "\n".join(faults[:30])
        assert sum("&lt;evil&gt;" in visit.body for visit in visits) > len(visits) / 2


QUERIES = "q page code name next number copy coordinate from call round after".split()  # noqa: SIM905
# With only these filled in, a form gets as far as saving.
PROSE = {
    *("name", "names", "title", "eligibility", "prize", "details", "reason", "text", "note"),
    *("display_name", "message", "shots"),
}


@pytest.mark.postgresql_only  # It refuses a NUL and an overlong text, both of which SQLite takes.
@pytest.mark.django_db
@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "stage"), [("radio", "registration"), ("radio", "playing"), ("house", "playing")]
)
def test_any_field_and_any_query_takes_it_as_text_or_refuses_it(mode, stage):
    visitor, faults = Visitor(scene := Scene(mode)), []
    # One that is too long for most fields, and one that a name can hold.
    texts = [HOSTILE, f'<evil>"{INVISIBLE}\nZ']
    with scene.at(stage):
        for request in visitor.addresses():
            route = ROUTES[request.route]
            if is_of_other_game(request.route, scene) or route.gate is ADMIN_SITE:
                if request.route.endswith("changelist") and stage == "playing":
                    faults += harm(visitor.visit(request, {"q": HOSTILE.replace("\0", "")}))
                continue
            sent = [(request, dict.fromkeys(QUERIES, HOSTILE))]
            if "POST" in route.methods:
                names = Page(visitor.visit(request).body).fields | FIELDS.keys() | {"seed"}
                names -= {"csrfmiddlewaretoken", "move", "player", "mode"}
                post = replace(request, method="POST")
                sent += [(post, FIELDS | dict.fromkeys(names & PROSE, text)) for text in texts]
                sent += [(post, dict.fromkeys(names | {"move"}, HOSTILE))]
            for each, fields in sent:
                visit = visitor.visit(each, fields)
                faults += [f"{each}: {fault}" for fault in harm(visit)]
                if (
                    UNCLEANED.search(" ".join(visit.writes))
                    or not visit.log.replace("\n", "").isprintable()
                ):
                    faults.append(f"{each}: kept a control character")
    assert not faults, "\n".join(faults[:30])


@given(st.text() | st.text(f"aé1 @.-\u200d\u0301{INVISIBLE}{BREAKS}"))
def test_any_name_is_one_visible_line_or_is_refused(text):
    try:
        name = clean_name(text)
    except Refused:
        return
    assert 0 < len(name) <= NAME_LIMIT
    assert name.splitlines() == [name]
    assert not UNCLEANED.search(name)
    assert fold_name(name)
    assert clean_name(name) == name
