"""Salvo in the admin: read-only, and with no ship or shooter shown before the close.

The admin may be one of the players, so sees no more of a running game than they do.
"""

from django.contrib import admin
from django.utils.html import format_html_join

from salvo.domain.position import Position
from salvo.models import (
    DeclaredDraw,
    Elimination,
    Orders,
    OrdersAhead,
    Publication,
    Retraction,
    Round,
)
from salvo.rules.orders import list_cells
from sessions_app.admin.base import BY_SESSION, ReadOnlyAdmin, SessionFilter

_SECRET = "Secret until the session is closed"


class _Admin(ReadOnlyAdmin):
    list_filter = [SessionFilter]
    search_fields = BY_SESSION
    ordering = ["-pk"]
    view_on_site = False


class _PlayersAdmin(_Admin):
    search_fields = ["entry__name", *BY_SESSION]
    search_help_text = "A name or a game code."


class _ShotsAdmin(_PlayersAdmin):
    @admin.display(description="shots")
    def shots_named(self, orders: Orders | OrdersAhead) -> str:
        return list_cells(orders.cells) if orders.session.is_closed else _SECRET


@admin.register(Round)
class RoundAdmin(_Admin):
    list_display = ["__str__", "session", "shots", "deadline", "is_open"]
    list_select_related = ["session"]
    list_filter = [SessionFilter, "is_open", "deadline"]
    fields = [
        "session",
        "number",
        "shots",
        "deadline",
        "unextended_deadline",
        "is_open",
        "grace_given",
    ]


@admin.register(Publication)
class PublicationAdmin(_Admin):
    list_display = ["__str__", "session", "stands", "published_by", "created_at"]
    list_select_related = ["session", "round", "retraction", "by"]
    list_filter = [SessionFilter, ("retraction", admin.EmptyFieldListFilter), "created_at"]
    fields = [
        "session",
        "round",
        "attempt",
        "shots",
        "stands",
        "results",
        "published_by",
        "created_at",
    ]

    @admin.display(description="still stands", boolean=True)
    def stands(self, publication: Publication) -> bool:
        return publication.stands

    def published_by(self, publication: Publication) -> str:
        return str(publication.by or "The clock")

    def results(self, publication: Publication) -> str:
        position = Position.of(publication.session)
        lines = [
            (
                ", ".join(map(str, wave.composite)),
                ", ".join(position.named(wave.eliminated)) or "nobody",
            )
            for wave in dict(position.positions())[publication].rounds[-1].waves
        ]
        return format_html_join("", '<p class="term">{} <b>Eliminated: {}</b></p>', lines)


@admin.register(Orders)
class OrdersAdmin(_ShotsAdmin):
    list_display = ["entry", "round", "session", "shots_named", "source", "by", "created_at"]
    list_select_related = ["entry", "round", "session", "by"]
    list_filter = [SessionFilter, "source", "created_at"]
    fields = ["entry", "session", "round", "attempt", "shots_named", "source", "by", "created_at"]


@admin.register(OrdersAhead)
class OrdersAheadAdmin(_ShotsAdmin):
    list_display = ["entry", "round_number", "session", "shots_named", "created_at"]
    list_select_related = ["entry", "session"]
    fields = ["entry", "session", "round_number", "shots_named", "created_at"]


@admin.register(Elimination)
class EliminationAdmin(_PlayersAdmin):
    list_display = ["entry", "session", "publication", "wave", "stands", "created_at"]
    list_select_related = ["entry", "session", "publication__round", "publication__retraction"]
    list_filter = [
        SessionFilter,
        ("publication__retraction", admin.EmptyFieldListFilter),
        "created_at",
    ]
    fields = ["entry", "session", "publication", "wave", "stands", "ships", "by", "created_at"]

    @admin.display(description="still stands", boolean=True)
    def stands(self, elimination: Elimination) -> bool:
        return elimination.publication.stands

    def ships(self, elimination: Elimination) -> str:
        if not elimination.session.is_closed:
            return _SECRET
        position = Position.of(elimination.session)
        game = dict(position.positions())[elimination.publication]
        lines = [
            (list_cells(sinking.ship.cells), result.number, ", ".join(position.named(sinking.by)))
            for result in game.rounds
            for wave in result.waves
            for sinking in wave.sinkings
            if sinking.ship.owner == position.numbers[elimination.entry_id]
        ]
        return format_html_join("", '<p class="term">{}: sunk in round {} by {}</p>', lines)


@admin.register(Retraction)
class RetractionAdmin(_Admin):
    list_display = ["__str__", "session", "reason", "by", "created_at"]
    list_select_related = ["session", "publication__round", "by"]
    fields = ["session", "publication", "reason", "by", "created_at"]


@admin.register(DeclaredDraw)
class DeclaredDrawAdmin(_Admin):
    list_display = ["__str__", "session", "by", "created_at"]
    list_select_related = ["session", "publication__round", "by"]
    fields = ["session", "publication", "by", "created_at"]
