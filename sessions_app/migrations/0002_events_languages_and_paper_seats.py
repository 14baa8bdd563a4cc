from collections import Counter
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from sessions_app.rules.names import fold_name


def fold_names_again(apps: Any, schema_editor: Any) -> None:
    """Zero and the letter O now fold alike. Names that collide both stand, numbered by `twin`."""
    entries = apps.get_model("sessions_app", "Entry").objects.using(schema_editor.connection.alias)
    seen: Counter[tuple[int, str]] = Counter()
    changed = []
    for entry in entries.only("session", "name", "folded_name", "twin").order_by("pk").iterator():
        key = (entry.session_id, fold_name(entry.name))
        if (key[1], seen[key]) != (entry.folded_name, entry.twin):
            entry.folded_name, entry.twin = key[1], seen[key]
            changed.append(entry)
        seen[key] += 1
    entries.bulk_update(changed, ["folded_name", "twin"], batch_size=200)


def mark_playoffs(apps: Any, schema_editor: Any) -> None:
    sessions = apps.get_model("sessions_app", "Session").objects.using(
        schema_editor.connection.alias
    )
    playoffs: set[int] = set()
    for pk, origin, predecessor in sessions.order_by("pk").values_list(
        "pk", "origin", "predecessor"
    ):
        if origin == "playoff" or (origin == "restart" and predecessor in playoffs):
            playoffs.add(pk)
    sessions.filter(pk__in=playoffs).update(is_playoff=True)


def mark_notices_of_changes(apps: Any, schema_editor: Any) -> None:
    notices = apps.get_model("sessions_app", "Notice").objects.using(schema_editor.connection.alias)
    notices.filter(text__regex=r"^The announcement of game [A-Z0-9]+ has changed: ").update(
        tells_of_change=True
    )


def restore_outcome_labels(apps: Any, schema_editor: Any) -> None:
    """An outcome that a reinstatement brought back rests on whatever first brought it about."""
    outcomes = apps.get_model("sessions_app", "Outcome").objects.using(
        schema_editor.connection.alias
    )
    for outcome in outcomes.filter(cause="reinstatement").exclude(kind="reopened"):
        same = {
            name: getattr(outcome, name) for name in ("session_id", "kind", "winner_id", "position")
        }
        first = outcomes.filter(pk__lt=outcome.pk, **same).order_by("pk").first()
        if first and first.cause in ("disqualification", "resignation"):
            outcomes.filter(pk=outcome.pk).update(rests_on=first.cause)


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="paper",
            field=models.BooleanField(default=False, verbose_name="paper seat"),
        ),
        migrations.AddField(
            model_name="logentry",
            name="data",
            field=models.JSONField(
                blank=True, help_text="Empty in rows from release 1.0.0.", null=True
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="language",
            field=models.CharField(
                default="en",
                help_text="Of the words on the air, posts and deliveries.",
                max_length=8,
            ),
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("device", models.CharField(db_index=True, max_length=64)),
                ("name", models.CharField(max_length=40)),
            ],
        ),
        migrations.CreateModel(
            name="Substitution",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
                ),
                ("name", models.CharField(max_length=40)),
                ("folded_name", models.CharField(max_length=200)),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="Calls or rounds that stood at the time."
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.RemoveConstraint(
            model_name="entry",
            name="one_entry_a_name",
        ),
        migrations.AddField(
            model_name="entry",
            name="twin",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="Above 0 only where release 1.0.0 let in names that now fold alike, such as W0XYZ and WOXYZ. It numbers them, so that both stand.",
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="ending",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "A host handed the seat over or replaced its link"),
                    ("this_device", "The player signed out on this device"),
                    ("other_device", "The player signed it out from another device"),
                ],
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="hold",
            name="just_rejoined",
            field=models.BooleanField(
                default=False,
                help_text="It came by rejoin code, and has not yet said whether the other devices stay.",
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="tells_of_change",
            field=models.BooleanField(
                default=False, help_text="It tells of a change to the announcement."
            ),
        ),
        migrations.AddField(
            model_name="outcome",
            name="rests_on",
            field=models.CharField(
                blank=True,
                choices=[
                    ("play", "Play"),
                    ("undo", "Undo"),
                    ("disqualification", "Disqualification"),
                    ("resignation", "Resignation"),
                    ("reinstatement", "Reinstatement"),
                    ("declaration", "Declaration"),
                ],
                help_text="After a reinstatement: the disqualification or resignation, still standing, without which this would not be the outcome.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="is_playoff",
            field=models.BooleanField(
                default=False, help_text="A playoff, or a restart of one. Nobody new can join it."
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="joins",
            field=models.PositiveIntegerField(
                default=0, help_text="How many times a join has raised the dashboard's revision."
            ),
        ),
        migrations.AlterField(
            model_name="announcement",
            name="cause",
            field=models.CharField(
                blank=True,
                choices=[
                    ("technical", "A technical failure"),
                    ("fraud", "Fraud"),
                    ("safety", "Safety"),
                    ("legal", "A legal requirement"),
                    ("beyond_control", "Events beyond control"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="community",
            name="independence",
            field=models.TextField(
                blank=True,
                help_text="The admin's own words. Empty for the default.",
                max_length=1000,
            ),
        ),
        migrations.AddField(
            model_name="removal",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="removals",
                to="sessions_app.session",
            ),
        ),
        migrations.AddField(
            model_name="substitution",
            name="by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="substitution",
            name="entry",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="substitutions",
                to="sessions_app.entry",
            ),
        ),
        migrations.AddField(
            model_name="substitution",
            name="seat",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="substitutions",
                to="sessions_app.seat",
            ),
        ),
        migrations.AddField(
            model_name="substitution",
            name="session",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="substitutions",
                to="sessions_app.session",
            ),
        ),
        migrations.RunPython(fold_names_again, migrations.RunPython.noop),
        migrations.RunPython(mark_playoffs, migrations.RunPython.noop),
        migrations.RunPython(mark_notices_of_changes, migrations.RunPython.noop),
        migrations.RunPython(restore_outcome_labels, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(
                fields=("session", "folded_name", "twin"), name="one_entry_a_name"
            ),
        ),
    ]
