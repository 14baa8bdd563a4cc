"""The admin's review of radio games. It changes nothing, and draws no fleet that is afloat."""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.utils.formats import date_format

from calls.domain.fleets import hosts_may_see, review_of
from calls.domain.position import Position, positions_of
from calls.models import (
    AfloatCheck,
    Call,
    Claim,
    Disclosure,
    Elimination,
    Reversal,
    UnverifiedFleet,
)
from calls.rules.formats import LIVES, OFFICIAL
from sessions_app.admin.base import BY_SESSION, ReadOnlyAdmin, SessionFilter
from sessions_app.domain.autopilot import host_or_site
from sessions_app.models import Entry, Session

# Finding the sunk fleets means rebuilding whole rosters, so one list looks at only so many.
MOST_SESSIONS = 20
MOST_FLEETS = 18_000


class _UndoneFilter(admin.SimpleListFilter):
    """Filters rows by whether they were undone. `reversal` is the ORM path to a row's Reversal."""

    title = "standing"
    parameter_name = "standing"
    reversal = "reversal"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Stands"), ("no", "Reversed")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() not in ("yes", "no"):
            return queryset
        return queryset.filter(**{f"{self.reversal}__isnull": self.value() == "yes"})


class _Admin(ReadOnlyAdmin):
    list_filter = [SessionFilter, "created_at"]
    search_fields = ["entry__name", "entry__folded_name", "entry__seed__exact", *BY_SESSION]
    search_help_text = "A name, a Fleet Seed or a game code."
    ordering = ["-pk"]

    @admin.display(description="by", ordering="by")
    def done_by(self, row: Any) -> str:
        return host_or_site(row.by)


class _FleetAdmin(_Admin):
    """A row's page has its fleet under the calls that sank it, for as long as it is sunk (R15)."""

    change_form_template = "admin/calls/fleet.html"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        row = context["original"]
        entry, position = row if isinstance(row, Entry) else row.entry, Position(row.session)
        if hosts_may_see(position, entry):
            context |= review_of(position, entry)
        return super().render_change_form(request, context, *args, **kwargs)


@admin.register(Call)
class CallAdmin(_Admin):
    list_display = ["__str__", "session", "source", "stands", "done_by", "created_at"]
    list_select_related = ["session", "by", "reversal"]
    list_filter = [SessionFilter, _UndoneFilter, "source", "created_at"]
    search_fields = ["coordinate__iexact", *BY_SESSION]
    search_help_text = "A coordinate, a title or a game code."
    fields = [
        "session",
        "number",
        "coordinate",
        "source",
        "done_by",
        "created_at",
        "undone",
        "move",
    ]

    @admin.display(description="still stands", boolean=True)
    def stands(self, call: Call) -> bool:
        return not hasattr(call, "reversal")

    def undone(self, call: Call) -> str:
        if self.stands(call):
            return "No"
        return f"By {call.reversal.by}, {_time_of(call.reversal.created_at)}"


@admin.register(Reversal)
class ReversalAdmin(_Admin):
    list_display = ["call", "session", "by", "created_at"]
    list_select_related = ["call", "session", "by"]
    search_fields = ["call__coordinate__iexact", *BY_SESSION]
    search_help_text = "A coordinate, a title or a game code."
    fields = ["session", "call", "by", "created_at", "move"]


@admin.register(Claim)
class ClaimAdmin(_Admin):
    list_display = ["entry", "session", "history_length", "answer", "created_at"]
    list_select_related = ["entry", "session", "elimination__call__reversal", "afloat_check"]
    fields = ["entry", "session", "history_length", "answer", "created_at"]

    def answer(self, claim: Claim) -> str:
        if hasattr(claim, "elimination"):
            is_reversed = hasattr(claim.elimination.call, "reversal")
            return "Verified, then reversed" if is_reversed else "Verified"
        return "Still afloat" if hasattr(claim, "afloat_check") else "Not checked"


@admin.register(AfloatCheck)
class AfloatCheckAdmin(_Admin):
    list_display = ["entry", "session", "history_length", "done_by", "created_at"]
    list_select_related = ["entry", "session", "by"]
    fields = ["entry", "session", "history_length", "claim", "done_by", "created_at"]


@admin.register(Disclosure)
class DisclosureAdmin(_Admin):
    list_display = ["entry", "session", "created_at"]
    list_select_related = ["entry", "session"]
    fields = ["entry", "session", "created_at"]


class _ReversedFilter(_UndoneFilter):
    reversal = "call__reversal"


class _VerifierFilter(admin.RelatedOnlyFieldListFilter):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.title = "verifier"

    @property
    def include_empty_choice(self) -> bool:
        return False

    def has_output(self) -> bool:
        # Django drops a filter with a single choice, and then ignores it in the address.
        return True


@admin.register(Elimination)
class EliminationAdmin(_FleetAdmin):
    list_display = ["player", "seed", "session", "call", "verifier", "verified_at", "standing"]
    list_select_related = ["entry", "session", "by", "call__reversal__by"]
    list_filter = [SessionFilter, _ReversedFilter, ("by", _VerifierFilter), "created_at"]

    def get_fields(self, request: HttpRequest, obj: Elimination | None = None) -> list[Any]:
        fields = ["entry", "session", "call", "verifier", "verified_at", "history_length", "claim"]
        undo = ["reversed_at"] if obj and _reversal_of(obj) else []
        return [*fields, "standing", *undo]

    @admin.display(description="name", ordering=Lower("entry__name"))
    def player(self, elimination: Elimination) -> str:
        return elimination.entry.name

    @admin.display(description="Fleet Seed", ordering="entry__seed")
    def seed(self, elimination: Elimination) -> str:
        return str(elimination.entry.seed)

    @admin.display(description="verified by", ordering="by__display_name")
    def verifier(self, elimination: Elimination) -> str:
        return host_or_site(elimination.by)

    @admin.display(description="verified on", ordering="created_at")
    def verified_at(self, elimination: Elimination) -> str:
        return _time_of(elimination.created_at)

    def standing(self, elimination: Elimination) -> str:
        reversal = _reversal_of(elimination)
        return f"Reversed by {reversal.by}" if reversal else "Stands"

    @admin.display(description="reversed on")
    def reversed_at(self, elimination: Elimination) -> str:
        return _time_of(elimination.call.reversal.created_at)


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
class UnverifiedFleetAdmin(_FleetAdmin):
    change_list_template = "admin/calls/unverified.html"
    list_display = ["name", "seed", "session", "sunk_by", "sunk_at", "claimed"]
    list_select_related = ["session"]
    list_filter = [SessionFilter]
    search_fields = ["name", "folded_name", "seed__exact", *BY_SESSION]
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

    def sunk_by(self, fleet: Any) -> Call:
        call: Call = fleet.sinking_call
        return call

    @admin.display(description="sunk on")
    def sunk_at(self, fleet: Any) -> str:
        return _time_of(self.sunk_by(fleet).created_at)

    @admin.display(description="player’s claim", ordering="is_claimed")
    def claimed(self, fleet: Any) -> str:
        return "Waiting" if fleet.is_claimed else "None"


def _time_of(moment: datetime) -> str:
    """As the admin shows a model's own times."""
    return date_format(moment, "DATETIME_FORMAT")


def _reversal_of(elimination: Elimination) -> Reversal | None:
    return getattr(elimination.call, "reversal", None)


def _within_limits(latest: Sequence[Session]) -> list[Session]:
    fleets = accumulate(session.crowd for session in latest[:MOST_SESSIONS])
    return [session for session, total in zip(latest, fleets, strict=False) if total <= MOST_FLEETS]


def _sinking_calls(sessions: Sequence[Session]) -> dict[int, Call]:
    """The call that sank each sunk fleet of these sessions, by the id of its entry."""
    calls = Call.objects.filter(session__in=sessions, reversal=None)
    numbered = {(call.session_id, call.number): call for call in calls}
    return {
        entry_id: numbered[position.session.pk, number]
        for position in positions_of(sessions)
        for entry_id, number in position.results.eliminated().items()
        if entry_id not in position.out_of_play and (position.session.pk, number) in numbered
    }
