"""What a countdown asks of the site: the time, and that it do what is due."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from sessions_app.domain import due
from sessions_app.models import Session
from sessions_app.views.access import public_page


@require_safe
@never_cache
def clock(request: HttpRequest) -> HttpResponse:
    """The feed and many pages are kept and shared, so they cannot carry the time themselves."""
    now = round(timezone.now().timestamp() * 1000)
    return JsonResponse({"now": now, "keepsTime": due.keeping_time.is_set()})


# Shared pages have no token. None is needed, since whoever asks decides nothing.
@csrf_exempt
@require_POST
@public_page
def do_due_work(request: HttpRequest, session: Session) -> HttpResponse:
    """A whole crowd asks at once. Those who come after the first need only catch up."""
    is_behind = request.GET.get("revision") not in (None, str(session.revision))
    if not (due.keeping_time.is_set() or is_behind):
        due.do_due_work(session)
    return HttpResponse(status=204)
