from typing import Any

from django import template
from django.forms import Form

from calls.domain.forecasts import lengths
from calls.domain.formats import name_of
from calls.forms import LengthsForm
from calls.rules.formats import Format
from sessions_app.models import Session

register = template.Library()
register.filter("format_name", name_of)


@register.simple_tag(takes_context=True)
def plan_night(
    context: template.RequestContext,
    session: Session | None = None,
    players: int = 0,
    choices: Form | None = None,
) -> dict[str, Any]:
    """Each format's length, for the players and the pace that the request asks about.

    The format in hand is that of `session`, or the one filled in on the form `choices`.
    """
    request = context.request
    known = {field.name: field.value() for field in choices or () if field.value() is not None}
    if session:
        known = vars(Format.of(session.options)) | ({"crowd": players} if players else {})
    form = LengthsForm(request.POST or request.GET, **known)
    if not form.is_valid():
        return {"form": form}
    asked = form.cleaned_data
    rows = lengths(
        asked["crowd"],
        asked["pace"],
        Format(playoff=asked["playoff"], playoff_lives=asked["playoff_lives"]),
    )
    return {"form": form, "rows": rows, **asked, "chosen": asked["lives"]}
