"""Calls and their reversals; claims, and the checks that found a fleet still afloat."""

from django.contrib import admin

from calls.admin.base import BY_PLAYER, PLAYER_HELP, UndoneFilter, in_words
from calls.models import AfloatCheck, Call, Claim, Disclosure, Reversal
from sessions_app.admin.base import BY_SESSION, ReadOnlyAdmin
from sessions_app.admin.filters import SessionFilter


@admin.register(Call)
class CallAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "session", "source", "stands", "by", "created_at"]
    list_select_related = ["session", "by", "reversal"]
    list_filter = [SessionFilter, UndoneFilter, "source", "created_at"]
    search_fields = ["coordinate__iexact", *BY_SESSION]
    search_help_text = "A coordinate, a title or a game code."
    ordering = ["-pk"]
    fields = ["session", "number", "coordinate", "source", "by", "created_at", "undone", "move"]

    @admin.display(description="still stands", boolean=True)
    def stands(self, call: Call) -> bool:
        return not hasattr(call, "reversal")

    def undone(self, call: Call) -> str:
        if self.stands(call):
            return "No"
        return f"By {call.reversal.by}, {in_words(call.reversal.created_at)}"


@admin.register(Reversal)
class ReversalAdmin(ReadOnlyAdmin):
    list_display = ["call", "session", "by", "created_at"]
    list_select_related = ["call", "session", "by"]
    list_filter = [SessionFilter, "created_at"]
    search_fields = ["call__coordinate__iexact", *BY_SESSION]
    search_help_text = "A coordinate, a title or a game code."
    ordering = ["-pk"]
    fields = ["session", "call", "by", "created_at", "move"]


@admin.register(Claim)
class ClaimAdmin(ReadOnlyAdmin):
    list_display = ["entry", "session", "history_length", "answer", "created_at"]
    list_select_related = ["entry", "session", "elimination__call__reversal", "afloat_check"]
    list_filter = [SessionFilter, "created_at"]
    search_fields = BY_PLAYER
    search_help_text = PLAYER_HELP
    ordering = ["-pk"]
    fields = ["entry", "session", "history_length", "answer", "created_at"]

    def answer(self, claim: Claim) -> str:
        if hasattr(claim, "elimination"):
            is_reversed = hasattr(claim.elimination.call, "reversal")
            return "Verified, then reversed" if is_reversed else "Verified"
        return "Still afloat" if hasattr(claim, "afloat_check") else "Not checked"


@admin.register(AfloatCheck)
class AfloatCheckAdmin(ReadOnlyAdmin):
    list_display = ["entry", "session", "history_length", "by", "created_at"]
    list_select_related = ["entry", "session", "by"]
    list_filter = [SessionFilter, "created_at"]
    search_fields = BY_PLAYER
    search_help_text = PLAYER_HELP
    ordering = ["-pk"]
    fields = ["entry", "session", "history_length", "claim", "by", "created_at"]


@admin.register(Disclosure)
class DisclosureAdmin(ReadOnlyAdmin):
    list_display = ["entry", "session", "created_at"]
    list_select_related = ["entry", "session"]
    list_filter = [SessionFilter, "created_at"]
    search_fields = BY_PLAYER
    search_help_text = PLAYER_HELP
    ordering = ["-pk"]
    fields = ["entry", "session", "created_at"]
