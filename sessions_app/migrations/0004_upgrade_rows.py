from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import F
from django.utils import timezone

_LEFT, _CAME = " is no longer a co-host.", " became a co-host."


def replace_links(apps: Any, schema_editor: Any) -> None:
    """Release 1.0.0 replaced no private link when a host was removed or deactivated.

    Devices that hold the seats stay signed in, and rejoin codes stay as they are.
    """
    sessions, links, holds = (
        apps.get_model("sessions_app", name).objects.using(schema_editor.connection.alias)
        for name in ("Session", "SeatLink", "Hold")
    )
    for session in sessions.filter(marked_for_deletion=False).order_by("pk"):
        for host, until in dict(_former_hosts(session)).items():
            seen = session.entries.filter(joined_at__lte=until).values("seat")
            old = list(links.filter(ended_at=None, seat__in=seen))
            for link in old:
                links.filter(pk=link.pk).update(ended_at=timezone.now())
                holds.filter(link=link).update(link=links.create(seat_id=link.seat_id))
            if not old:
                continue
            # The line is private so that no record changes.
            for game in sessions.filter(closed_at=None, entries__seat__in=seen).distinct():
                text = f"The private links that {host} could have seen were replaced."
                game.log.create(
                    action="links_replaced", data={"host": host}, text=text, public=False
                )
                sessions.filter(pk=game.pk).update(dashboard_revision=F("dashboard_revision") + 1)


def _former_hosts(session: Any) -> Iterator[tuple[str, Any]]:
    """Each host who has gone since the links were last replaced, and how late they could look."""
    gone: dict[str, Any] = {}
    for row in session.log.filter(action__in=["cohosts", "links_replaced"]).order_by("pk"):
        if row.action == "links_replaced" and row.public:
            gone.pop(row.data["host"], None)
        elif row.data is None and row.text.endswith(_LEFT):
            gone[row.text.removesuffix(_LEFT)] = row.created_at
        elif row.text.endswith(_CAME):
            gone.pop(row.text.removesuffix(_CAME), None)
    yield from gone.items()
    for host in [session.organizer, *session.cohosts.all()]:
        name = host.display_name or host.username
        if not host.is_active and not session.log.filter(action="links_replaced", data__host=name):
            yield name, timezone.now()


def switch_off_tryouts(apps: Any, schema_editor: Any) -> None:
    """Its admin has not chosen to let strangers start games. A new site has no account yet."""
    alias = schema_editor.connection.alias
    if apps.get_model(settings.AUTH_USER_MODEL).objects.using(alias).exists():
        community = apps.get_model("sessions_app.Community").objects.using(alias)
        if not community.update(tryouts=False):
            community.create(pk=1, tryouts=False)


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0003_due_work_and_tryouts")]

    operations = [
        migrations.RunPython(replace_links, migrations.RunPython.noop),
        migrations.RunPython(switch_off_tryouts, migrations.RunPython.noop),
    ]
