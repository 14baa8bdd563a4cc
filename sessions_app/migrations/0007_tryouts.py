from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def switch_off_on_a_site_in_use(apps: Any, schema_editor: Any) -> None:
    """Its admin has not chosen to let strangers start games. A new site has no account yet."""
    alias = schema_editor.connection.alias
    if apps.get_model(settings.AUTH_USER_MODEL).objects.using(alias).exists():
        community = apps.get_model("sessions_app.Community").objects.using(alias)
        if not community.update(tryouts=False):
            community.create(pk=1, tryouts=False)


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0006_due_work"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="community",
            name="tryouts",
            field=models.BooleanField(
                default=True,
                help_text="Lets any visitor play a private try-out against the computer, from the "
                "home page. Those in play go on when this is switched off.",
                verbose_name="Play now",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="visitor",
            field=models.CharField(
                blank=True,
                db_index=True,
                help_text="The one device that may see a try-out.",
                max_length=64,
            ),
        ),
        migrations.AlterField(
            model_name="session",
            name="organizer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("organizer__isnull", False), ("visitor", "")),
                    models.Q(
                        ("organizer__isnull", True),
                        ("practice", True),
                        models.Q(("visitor", ""), _negated=True),
                    ),
                    _connector="OR",
                ),
                name="an_organizer_or_a_visitor",
            ),
        ),
        migrations.RunPython(switch_off_on_a_site_in_use, migrations.RunPython.noop),
    ]
