"""Every page, refusal, message and file, read in a made-up language, has no English left in it."""

import csv
import io
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime

import openpyxl
import pytest
from defusedxml import ElementTree
from django.template import engines
from django.utils import translation
from icalendar import Calendar

from tests.languages.made_up_language import CODE, Readable, english_in
from tests.privacy.checks import comparable
from tests.privacy.routes import ROUTES
from tests.privacy.scenes import Scene, Words, scenes
from tests.privacy.visits import ReturningVisitor, is_of_other_game

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("made_up", "still_clock")]

# What people type is never translated, so here they type in Greek.
GREEK = Words(
    players=("Ζωή", "Λήδα", "Φοίβη", "Ξένια", "Δάφνη"),
    substitute="Ψυχή",
    former_name="Παλιά",
    host="Θέμης",
    title="Δίκτυο",
    sentence="Βλάβη στη γραμμή.",
    paragraphs="Δίαυλος.\nΔεκτές όλες.",
    private_reason="Κρυφά",
    usernames=("ξενιστής", "άλλος", "διαχειριστής", "βοηθός"),
)
TYPED = {
    "name": "Λήδα",
    "reason": "Επειδή.",
    "text": "Γειά.",
    "title": "Άλλη",
    "message": "Λήδα: O9",
}


def readable_parts(visit):
    """What a person would read in the answer. JSON is for programs, and stays in English."""
    kind = visit.response.get("Content-Type", "").partition(";")[0]
    yield from visit.messages
    if visit.is_html:
        yield from Readable(visit.body).pieces
    elif kind == "text/csv":
        yield from (cell for row in csv.reader(io.StringIO(visit.body)) for cell in row)
    elif kind.endswith("sheet"):
        for sheet in openpyxl.load_workbook(io.BytesIO(visit.response.content)):
            yield sheet.title
            yield from (str(cell) for row in sheet.values for cell in row if cell)
    elif kind == "text/calendar":
        for part in Calendar.from_ical(visit.response.content).walk():
            yield from (str(part.get(name, "")) for name in ("summary", "description"))
    elif kind == "application/atom+xml":
        for element in ElementTree.fromstring(visit.response.content).iter():
            if element.tag.endswith(("title", "summary", "content")):
                yield from Readable(element.text or "").pieces


def visits_at(visitor, stage):
    """Each page in each role; each form filled in and left empty; and the log after each change."""
    scene = visitor.scene
    log = f"/organize/{scene.session.code}/log/"
    for first in visitor.addresses():
        route = ROUTES[first.route]
        if first.path.startswith("/admin/") or is_of_other_game(first.route, scene):
            continue
        if "GET" in route.methods:
            # Being turned away reads the same at every stage.
            roles = visitor.roles if stage == "playing" else route.gate.admits[:2]
            yield from (visitor.visit(replace(first, role=role)) for role in roles)
        if "POST" in route.methods:
            post = replace(first, method="POST")
            yield from visitor.visit_and_look(post, TYPED, log)
            yield visitor.visit(post, {"nothing": ""})
        if route.has_fragment:
            for method in route.methods:
                yield visitor.visit(replace(first, method=method, htmx=True), also=TYPED)


def assert_no_english(texts_by_place):
    places = defaultdict(list)
    for text, place in {text: place for place, text in texts_by_place}.items():
        if words := english_in(text):
            places[f"{words[0]!r} in {' '.join(text.split())[:100]!r}"].append(place)
    assert not places, "\n".join(f"{found[0]}: {text}" for text, found in places.items())


def greek_scene(kind):
    with translation.override(CODE):
        return Scene(kind, GREEK, language=CODE, starts_at=datetime(2030, 5, 18, 19, tzinfo=UTC))


@scenes(
    quick=["short finished"],
    slow=[
        "radio registration playing closed",
        "short paused",
        "house registration playing finished",
        "salvo paused closed",
    ],
)
def test_nothing_is_left_in_english(kind, stages):
    visitor, answers = ReturningVisitor(scene := greek_scene(kind), language=CODE), {}
    for stage in stages:
        with scene.at(stage):
            for visit in visits_at(visitor, stage):
                assert visit.status < 500, f"{stage}: {visit.request}: {visit.log[-300:]}"
                answer = comparable(visit), *map(str, visit.messages)
                answers.setdefault(answer, (f"{stage}: {visit.request}", visit))
    assert_no_english(
        (place, text) for place, visit in answers.values() for text in readable_parts(visit)
    )


def test_english_is_found_beside_and_inside_a_marked_string():
    source = """<p title="Tip">{% blocktranslate %}Ada is {{ status }}.{% endblocktranslate %}
        {% translate "Out" context "of the game" %} Plain E4</p><b translate="no">Deutsch</b>"""
    with translation.override(CODE):
        page = engines["django"].from_string(source).render({"status": "sunk"})
    found = [word for piece in Readable(page).pieces for word in english_in(piece)]
    assert found == ["Tip", "sunk", "Plain"]


def test_a_secret_that_happens_to_hold_a_word_is_not_english():
    assert english_in("whsec_49M+Mrc+hlrF0M9waxwb3b+HplbQSGG6Cd0rLpiTuUk= Copy") == ["Copy"]
