from django.urls import include, path

from salvo.views import dashboard, moderating, orders, pasted_orders, public

_game = [
    path("orders/", orders.orders, name="orders"),
    path("orders/ahead/", orders.ahead, name="ahead"),
    path("rounds/<int:number>/", public.round_page, name="round"),
    path("rounds/<int:number>.png", public.picture, name="picture"),
    path("rounds.atom", public.atom, name="atom"),
    path("deadlines.ics", public.calendar, name="calendar"),
    path("ocean/", public.replay, name="replay"),
]

_dashboard = [
    path("orders/", pasted_orders.enter, name="enter"),
    path("orders/<int:player>/withdraw/", pasted_orders.withdraw, name="withdraw_orders"),
    path("resolve/", moderating.resolve, name="resolve"),
    path("extend/", moderating.extend, name="extend"),
    path("next-shots/", moderating.plan_shots, name="plan_shots"),
    path("declare-draw/", moderating.declare_draw, name="declare_draw"),
    path("substitute/", moderating.substitute, name="substitute"),
    path("ocean/", dashboard.ocean, name="ocean"),
    path("messages/", dashboard.private_messages, name="messages"),
    path("tracking.xlsx", dashboard.workbook, name="workbook"),
    path("shots.csv", dashboard.shots_csv, name="shots_csv"),
]

app_name = "salvo"
urlpatterns = [
    path("g/<str:code>/", include(_game), {"mode": "salvo"}),
    path("organize/<str:code>/", include(_dashboard), {"mode": "salvo"}),
]
