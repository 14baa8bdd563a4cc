"""The public state of a session, as every page polls it.

A session's `revision` rises whenever these bytes change. They are whole, so a phone that slept
needs nothing else, and they are the same for everybody, so they are made once a revision.

Phones fetch their private fragment only when the feed says that it changed: `changed_entries`
holds the latest [revision, entry id] pairs, and `all_changed_at` the latest revision that changed
every entry or has dropped off that list.
"""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from common.cache import BoundedCache
from common.rows import read_rows
from common.snapshot import snapshot
from sessions_app.domain.interruptions import status_news
from sessions_app.models import Session

# When every phone must fetch its board, the phones spread their requests out to this many a second.
_FETCHES_A_SECOND = 250
# Compressed. With its headers, an answer then stays under 2 kB.
_MOST_BYTES = 1550
_LETTERS_OF_A_CUT_NOTICE = 40
# Every phone waits for the feed, so one query reads the session and looks into these tables.
_USUALLY_EMPTY = ("sessions_app_outcome", "sessions_app_notice", "sessions_app_statuschange")
_SESSION = "SELECT *, {} FROM sessions_app_session session WHERE code = %s".format(
    ", ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE session_id = session.id) AS {table}"
        for table in _USUALLY_EMPTY
    )
)


@dataclass(frozen=True)
class Feed:
    revision: int
    html: SafeString
    gzipped: bytes


_feeds: BoundedCache[tuple[str, str, int, str], Feed] = BoundedCache(size=256)


def epoch_of(session_epoch: str) -> str:
    """Changes with a restore or a new release. A page that sees a new one reloads."""
    return f"{settings.RELEASE}.{session_epoch}"


def feed_for(code: str, epoch: str, revision: int) -> Feed:
    """In the active language, at that revision or, if the session has moved on, a later one."""
    return _feeds.get((code, epoch, revision, get_language()), lambda: _present_feed(code))


def _present_feed(code: str) -> Feed:
    with snapshot():
        [session] = read_rows(Session, _SESSION, [code])
        session.empty_tables = [table for table in _USUALLY_EMPTY if not getattr(session, table)]
        for html in _wordings(session):
            if len(gzipped := gzip.compress(html.encode(), mtime=0)) <= _MOST_BYTES:
                break
    return Feed(session.revision, html, gzipped)


def _wordings(session: Session) -> Iterator[SafeString]:
    """The feed in full, and then ever more briefly. Only very long names and notices need that."""
    outcome = session.outcome() if session.is_locked else None
    successor = session.next_session()
    state: dict[str, Any] = {
        "revision": session.revision,
        "epoch": epoch_of(session.epoch),
        "stage": session.stage(),
        "edition": edition_of(session),
        "changed": session.changed_entries,
        "allChanged": session.all_changed_at,
        # Milliseconds over which phones spread out when all of them must fetch something.
        "spread": session.crowd * 1000 // _FETCHES_A_SECOND,
        "outcome": outcome and outcome.kind,
        "winner": outcome.winner_id if outcome and not session.was_called_off else None,
        "successor": successor and {"code": successor.code, "origin": successor.origin},
        "fingerprint": session.fingerprint,
        "game": session.game.public_state(session),
    }
    context = {
        "session": session,
        "outcome": outcome,
        "successor": successor,
        "status_news": [] if session.is_closed else status_news(session),
        "notice": session.current_notice(),
    }

    def render(**more: object) -> SafeString:
        as_json = json.dumps(state, separators=(",", ":"), ensure_ascii=False)
        return render_to_string("sessions/feed.html", {**context, "state": as_json, **more})

    yield render()
    if not session.is_paused:
        state["game"] |= session.game.briefer_state(session)
        yield render()
        yield render(letters_of_notice=_LETTERS_OF_A_CUT_NOTICE)


def edition_of(session: Session) -> str:
    """The announcement's version, then whether the session is open, locked and closed: '3.100'.

    The announcement page reloads when this changes.
    """
    flags = (session.registration_open, session.is_locked, session.is_closed)
    return f"{session.announcement_version}." + "".join(str(int(flag)) for flag in flags)
