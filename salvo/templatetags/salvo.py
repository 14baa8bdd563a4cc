from django import template
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from salvo.domain.posts.forum import describe_sinkings, describe_splash
from salvo.rules.orders import list_cells

register = template.Library()
register.filter(describe_splash)
register.filter(describe_sinkings)
register.filter(list_cells)


@register.simple_tag
def describe_shot(cell: str, result: str) -> str:
    return {
        "hit": _("%(cell)s hit"),
        "miss": _("%(cell)s miss"),
        "not-fired": _("%(cell)s not fired"),
    }[result] % {"cell": cell}


@register.simple_tag
def describe_totals(hits: int, shots: int) -> str:
    counts = {
        "hits": ngettext("%(count)s hit", "%(count)s hits", hits) % {"count": hits},
        "shots": ngettext("%(count)s shot", "%(count)s shots", shots) % {"count": shots},
    }
    # Translators: as in "2 hits in 15 shots".
    return _("%(hits)s in %(shots)s") % counts


@register.simple_tag
def label_of_text(what: str, style: str, part: int, parts: int) -> str:
    if parts == 1:
        return f"{what} ({style})"
    words = _("%(what)s (%(style)s, message %(part)s of %(parts)s)")
    return words % {"what": what, "style": style, "part": part, "parts": parts}
