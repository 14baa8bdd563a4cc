"""The site's own settings, and a header on each page that says how many queries it made."""

from battleship_site.settings import *  # noqa: F403
from battleship_site.settings import MIDDLEWARE

# Below the static files, which make none.
MIDDLEWARE.insert(
    MIDDLEWARE.index("django.contrib.sessions.middleware.SessionMiddleware"),
    "benchmarks.live.queries.count_queries",
)
