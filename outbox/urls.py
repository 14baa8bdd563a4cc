from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from outbox.views import destinations, notifications
from outbox.views.private_messages import private_messages
from series.views.access import series_host_page
from sessions_app.views.access import host_page
from sessions_app.views.confirming import get_or_post

# A session and a series have the same pages. The names of a series' begin with "series_".
_PAGES = [
    ("destinations", "", get_or_post, destinations.list_and_add),
    ("deliveries", "<int:pk>/", require_safe, destinations.history),
    ("change", "<int:pk>/change/", get_or_post, destinations.change),
    ("remove", "<int:pk>/remove/", get_or_post, destinations.remove),
    ("secret", "<int:pk>/secret/", get_or_post, destinations.replace_secret),
    ("test", "<int:pk>/test/", require_POST, destinations.send_test),
    ("resume", "<int:pk>/resume/", require_POST, destinations.resume),
    ("retry", "<int:pk>/<int:number>/retry/", require_POST, destinations.retry),
    ("skip", "<int:pk>/<int:number>/skip/", require_POST, destinations.skip),
    ("approved", "<int:pk>/<int:number>/approved/", require_POST, destinations.note_approval),
]

app_name = "outbox"
urlpatterns = [
    *(
        path(f"organize/<str:code>/destinations/{tail}", methods(host_page(view)), name=name)
        for name, tail, methods, view in _PAGES
    ),
    *(
        path(
            f"series/<str:code>/destinations/{tail}",
            methods(series_host_page(view)),
            name=f"series_{name}",
        )
        for name, tail, methods, view in _PAGES
    ),
    path(
        "organize/<str:code>/destinations/<int:pk>/private-messages/",
        get_or_post(host_page(private_messages)),
        name="private_messages",
    ),
    path("notifications/key/", notifications.key, name="notifications_key"),
    path("notifications/on/", notifications.turn_on, name="notifications_on"),
    path("notifications/off/", notifications.turn_off, name="notifications_off"),
]
