from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from sessions_app.models import Community


def community(request: HttpRequest) -> dict[str, object]:
    """Lazy, because fragments have no footer and should cost no query for it."""
    return {"community": SimpleLazyObject(Community.load)}
