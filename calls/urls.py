from django.urls import include, path

from calls.views import (
    aiming,
    autopilot,
    board,
    calling,
    cards,
    claims,
    formats,
    playoff,
    public,
    results,
    rivals,
)

_game = [
    path("aim/", aiming.aim, name="aim"),
    path("hurry/", autopilot.hurry, name="hurry"),
    path("afloat/", rivals.afloat, name="afloat"),
    path("afloat/<int:seed>/", rivals.rival, name="rival"),
    path("claim/", board.claim, name="claim"),
    path("card/", board.card, name="card"),
    path("proof.json", board.proof, name="proof"),
    path("publish/", board.publish, name="publish"),
    path("calls/", public.replay, name="replay"),
    path("fleets/<int:seed>/", public.fleet, name="fleet"),
    path("standings.csv", results.results_csv, name="csv"),
    path("standings.xlsx", results.results_xlsx, name="xlsx"),
]

_dashboard = [
    path("call/", calling.call, name="call"),
    path("autopilot/", autopilot.autopilot, name="autopilot"),
    path("recommendation/", calling.recommendation, name="recommendation"),
    path("history/", calling.history, name="history"),
    path("recap/", calling.recap, name="recap"),
    path("playoff/", playoff.playoff, name="playoff"),
    path("verify/", claims.verify, name="verify"),
    path("verify-all/", claims.verify_all, name="verify_all"),
    path("format/", formats.choose, name="format"),
    path("cards/", cards.cards, name="cards"),
    path("fleets/<int:seed>/", claims.review, name="review"),
]

app_name = "calls"
urlpatterns = [
    path("radio/lengths/", formats.lengths, name="lengths"),
    path("g/<str:code>/", include(_game), {"mode": "radio"}),
    path("organize/<str:code>/", include(_dashboard), {"mode": "radio"}),
]
