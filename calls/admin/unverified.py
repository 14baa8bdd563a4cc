"""Fleets that are sunk and that nobody has verified. They count all the same (R9)."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest

from calls.admin.base import PLAYER_HELP, FleetAdmin, in_words
from calls.domain.history import read_histories
from calls.domain.roster import locked_roster, results_of
from calls.models import Call, Claim, Elimination, UnverifiedFleet
from calls.rules.formats import LIVES, OFFICIAL
from sessions_app.admin.base import BY_SESSION
from sessions_app.admin.filters import SessionFilter
from sessions_app.models import Entry, Session

# Finding the sunk fleets means rebuilding whole rosters, so one list looks at only so many.
MOST_SESSIONS = 20
MOST_FLEETS = 18_000


class _SunkFleets(ChangeList):
    """Cuts what the search and the filters found down to the fleets that are sunk."""

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> QuerySet[Any]:
        found: QuerySet[Any] = super().get_queryset(request, exclude_parameters)
        calls = Call.objects.filter(session=OuterRef("pk"), reversal=None)
        is_short = Q(options__lives__in=[lives for lives in LIVES if lives < OFFICIAL])
        could_sink = Exists(calls.filter(number=OFFICIAL)) | (is_short & Exists(calls))
        sessions = Session.objects.filter(could_sink, Exists(found.filter(session=OuterRef("pk"))))
        latest = list(sessions.order_by("-pk")[: MOST_SESSIONS + 1])
        self.searched = _within_limits(latest)
        self.has_older = len(self.searched) < len(latest)
        self.sinking_calls = _sinking_calls(self.searched)
        return found.filter(pk__in=list(self.sinking_calls))

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        for fleet in self.result_list:
            fleet.sinking_call = self.sinking_calls[fleet.pk]


@admin.register(UnverifiedFleet)
class UnverifiedFleetAdmin(FleetAdmin):
    change_list_template = "admin/calls/unverified.html"
    list_display = ["name", "seed", "session", "sunk_by", "sunk_at", "claimed"]
    list_select_related = ["session"]
    list_filter = [SessionFilter]
    search_fields = ["name", "folded_name", "seed__exact", *BY_SESSION]
    search_help_text = PLAYER_HELP
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    fields = ["name", "seed", "session", "sunk_by", "sunk_at", "claimed"]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return ["-session_id", Lower("name")]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return _SunkFleets

    def get_queryset(self, request: HttpRequest) -> QuerySet[UnverifiedFleet]:
        verified = Elimination.objects.in_force().filter(entry=OuterRef("pk"))
        waiting = Claim.objects.filter(entry=OuterRef("pk"), elimination=None, afloat_check=None)
        fleets: QuerySet[UnverifiedFleet] = super().get_queryset(request)
        return fleets.filter(~Exists(verified)).annotate(is_claimed=Exists(waiting))

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> Any:
        fleet = super().get_object(request, object_id, from_field)
        if fleet is None:
            return None
        fleet.sinking_call = _sinking_calls([fleet.session]).get(fleet.pk)
        return fleet if fleet.sinking_call else None

    def count_in(self, session: Session) -> int:
        verified = session.eliminations.in_force().values_list("entry_id", flat=True)
        return len(_sinking_calls([session]).keys() - set(verified))

    def entry_of(self, row: Entry) -> Entry:
        return row

    def sunk_by(self, fleet: Any) -> Call:
        call: Call = fleet.sinking_call
        return call

    @admin.display(description="sunk on")
    def sunk_at(self, fleet: Any) -> str:
        return in_words(self.sunk_by(fleet).created_at)

    @admin.display(description="player’s claim", ordering="is_claimed")
    def claimed(self, fleet: Any) -> str:
        return "Waiting" if fleet.is_claimed else "None"


def _within_limits(latest: Sequence[Session]) -> list[Session]:
    fleets = accumulate(session.crowd for session in latest[:MOST_SESSIONS])
    return [session for session, total in zip(latest, fleets, strict=False) if total <= MOST_FLEETS]


def _sinking_calls(sessions: Sequence[Session]) -> dict[int, Call]:
    """The call that sank each sunk fleet of these sessions, by the id of its entry."""
    calls = Call.objects.filter(session__in=sessions, reversal=None)
    numbered = {(call.session_id, call.number): call for call in calls}
    histories = read_histories(sessions)
    sinking: dict[int, Call] = {}
    for session in sessions:
        history = histories[session.pk]
        eliminated = results_of(session, locked_roster(session), history.calls).eliminated()
        sinking |= {
            entry_id: numbered[session.pk, number]
            for entry_id, number in eliminated.items()
            if entry_id not in history.disqualified and (session.pk, number) in numbered
        }
    return sinking
