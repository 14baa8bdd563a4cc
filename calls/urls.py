from django.urls import include, path

from calls.views import board, calling, claims, public

_game = [
    path("claim/", board.claim, name="claim"),
    path("card/", board.card, name="card"),
    path("proof.json", board.proof, name="proof"),
    path("publish/", board.publish, name="publish"),
    path("calls/", public.replay, name="replay"),
    path("fleets/<int:seed>/", public.fleet, name="fleet"),
    path("standings.csv", public.results_csv, name="csv"),
    path("standings.xlsx", public.results_xlsx, name="xlsx"),
]

_dashboard = [
    path("call/", calling.call, name="call"),
    path("recommendation/", calling.recommendation, name="recommendation"),
    path("history/", calling.history, name="history"),
    path("recap/", calling.recap, name="recap"),
    path("playoff/", calling.playoff, name="playoff"),
    path("verify/", claims.verify, name="verify"),
    path("fleets/<int:seed>/", claims.review, name="review"),
]

app_name = "calls"
urlpatterns = [
    path("g/<str:code>/", include(_game)),
    path("organize/<str:code>/", include(_dashboard)),
]
