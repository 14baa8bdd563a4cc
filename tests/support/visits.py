"""Using a session's pages through Django's test client, and seeing what came of it."""

import html
import json
import re
from contextlib import contextmanager

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.rig.games import NAME_THE_MOVE
from sessions_app.domain.record import build_record
from sessions_app.models import Hold, Session

HTMX = {"HX-Request": "true"}


def act(client, session, action, /, headers=None, **fields):
    """A host's POST. Only an undo or a call must be given its `move`: see `make_move`."""
    if action.rpartition("/")[2] in NAME_THE_MOVE - {"undo"}:
        fields.setdefault("move", session.game.move(Session.objects.get(pk=session.pk)))
    return client.post(f"/organize/{session.code}/{action}/", fields, headers=headers)


def make_move(client, session, action, /, headers=None, **fields):
    """A host's POST from a page that shows the latest move."""
    move = session.game.move(session)
    return act(client, session, action, headers, move=move, **fields)


def save_settings(client, hosted, /, **changes):
    """Load the settings of a session or a series, and send them back with some changed."""
    url = f"{hosted.dashboard_url}settings/"
    page = client.get(url).context
    shown = {field.html_name: field.value() for field in [*page["form"], *page["options"]]}
    fields = shown | changes
    return client.post(url, {name: value for name, value in fields.items() if value is not None})


def look(client, session, page, /, headers=None, **query):
    """A host's GET."""
    return client.get(f"/organize/{session.code}/{page}/", query, headers=headers)


def send(client, session, action, /, headers=None, **fields):
    """A player's POST."""
    return client.post(f"/g/{session.code}/{action}/", fields, headers=headers)


def visit(client, session, page, /, headers=None, **query):
    """A player's or a bystander's GET."""
    return client.get(f"/g/{session.code}/{page}/", query, headers=headers)


def words_of(response):
    return html.unescape(response.text)


def owner_of(board):
    return html.unescape(re.search(r"<h1><bdi>(.*?)</bdi>", board.text)[1])


def followed_by(board):
    """The address at which a board moves on to the next game."""
    return html.unescape(re.search(r'data-follow="([^"]*)"', board.text)[1])


def hidden_fields(response):
    """What a page's forms would send besides what is typed, but for the CSRF token."""
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    return {name: html.unescape(value) for name, value in found if name != "csrfmiddlewaretoken"}


def assert_refused(response, sentence, typed=None):
    assert response.status_code == 422
    assert sentence in words_of(response)
    if typed is not None:
        assert f'value="{html.escape(typed)}"' in response.text


def record_of(session):
    return build_record(Session.objects.get(pk=session.pk))


def feed_state(session):
    found = re.search(r'data-state="([^"]*)"', visit(Client(), session, "live").text)
    return json.loads(html.unescape(found[1]))


@contextmanager
def unchanged(session):
    """Fails if the block alters the session, its record, its log or who holds its seats."""

    def everything():
        [row] = Session.objects.filter(pk=session.pk).values()
        del row["dashboard_revision"]
        holds = list(Hold.objects.order_by("pk").values_list("device", "seat", "ended_at"))
        return row, record_of(session), session.log.count(), holds, Session.objects.count()

    before = everything()
    yield
    assert everything() == before


def count_queries(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return len(captured)
