from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def add_cohosts_to_closed_games(apps: Any, schema_editor: Any) -> None:
    """Release 1.1.0 gave a new co-host of a series only its unclosed games."""
    series, sessions = (
        apps.get_model(name).objects.using(schema_editor.connection.alias)
        for name in ("series.Series", "sessions_app.Session")
    )
    for each in series.all():
        for game in sessions.filter(membership__night__series=each).exclude(closed_at=None):
            game.cohosts.add(*each.cohosts.exclude(pk=game.organizer_id))


class Migration(migrations.Migration):
    dependencies = [
        ("series", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="series",
            name="cohosts",
            field=models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name="series",
            name="organizer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="series",
            name="prize",
            field=models.TextField(blank=True, help_text="In a series, the prize of each game."),
        ),
        migrations.RunPython(add_cohosts_to_closed_games, migrations.RunPython.noop),
    ]
