import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("calls", "0001_initial"),
        ("sessions_app", "0003_due_work_and_tryouts"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="credited",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="Of a fired call: the ids of the entries that aimed at it, the gunner first.",
            ),
        ),
        migrations.AlterField(
            model_name="call",
            name="source",
            field=models.CharField(
                choices=[
                    ("chosen", "chosen"),
                    ("recommended", "recommended"),
                    ("random", "drawn at random"),
                    ("fired", "fired"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="Aim",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="sessions_app.entry",
                    ),
                ),
                ("cell", models.CharField(blank=True, max_length=3)),
                (
                    "order",
                    models.PositiveBigIntegerField(
                        help_text="It rises with each of the player's requests."
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aims",
                        to="sessions_app.session",
                    ),
                ),
            ],
        ),
    ]
