"""Verified eliminations, standing or reversed (R10)."""

from typing import Any

from django.contrib import admin
from django.db.models.functions import Lower
from django.http import HttpRequest

from calls.admin.base import BY_PLAYER, PLAYER_HELP, FleetAdmin, UndoneFilter, in_words
from calls.models import Elimination, Reversal
from sessions_app.admin.filters import SessionFilter


class _ReversedFilter(UndoneFilter):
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
class EliminationAdmin(FleetAdmin):
    list_display = ["player", "seed", "session", "call", "verifier", "verified_at", "standing"]
    list_select_related = ["entry", "session", "by", "call__reversal__by"]
    list_filter = [SessionFilter, _ReversedFilter, ("by", _VerifierFilter), "created_at"]
    search_fields = BY_PLAYER
    search_help_text = PLAYER_HELP
    ordering = ["-pk"]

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
        return str(elimination.by)

    @admin.display(description="verified on", ordering="created_at")
    def verified_at(self, elimination: Elimination) -> str:
        return in_words(elimination.created_at)

    def standing(self, elimination: Elimination) -> str:
        reversal = _reversal_of(elimination)
        return f"Reversed by {reversal.by}" if reversal else "Stands"

    @admin.display(description="reversed on")
    def reversed_at(self, elimination: Elimination) -> str:
        return in_words(elimination.call.reversal.created_at)


def _reversal_of(elimination: Elimination) -> Reversal | None:
    return getattr(elimination.call, "reversal", None)
