import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import series.models

COUNTBACK = "Whether places break a tie on points and wins. Not before 2.0."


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
        migrations.CreateModel(
            name="FinalNight",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateTimeField()),
                ("code", models.CharField(max_length=12)),
                ("players", models.PositiveIntegerField()),
                (
                    "night",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="series.night",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="final_nights",
                        to="series.season",
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="final_nights",
                        to="series.series",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="FinalRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(blank=True)),
                ("name", models.CharField(blank=True, max_length=40)),
                ("place", models.PositiveIntegerField()),
                ("points", models.IntegerField()),
                ("played", models.PositiveIntegerField()),
                ("wins", models.PositiveIntegerField()),
                (
                    "scores",
                    models.JSONField(
                        help_text="For each night played: its id, place, points and win."
                    ),
                ),
                (
                    "countback",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The places that parted it from a level row.",
                    ),
                ),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="final_rows",
                        to="series.season",
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="final_rows",
                        to="series.series",
                    ),
                ),
            ],
            options={
                "verbose_name": "row of an ended season",
                "verbose_name_plural": "rows of ended seasons",
                "ordering": ["pk"],
            },
        ),
        migrations.AddField(
            model_name="adjustment",
            name="withdraws",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="withdrawal",
                to="series.adjustment",
            ),
        ),
        migrations.AddField(
            "season",
            "scale",
            models.JSONField(
                default=series.models.usual_scale, help_text="The points for each place, in order."
            ),
        ),
        migrations.AddField(
            "season",
            "best_nights",
            models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                help_text="How many of a player's nights give points. Empty for all.",
            ),
        ),
        # Seasons that have begun keep their tie rule. Only new ones have countback.
        migrations.AddField(
            "season", "countback", models.BooleanField(default=False, help_text=COUNTBACK)
        ),
        migrations.AlterField(
            "season", "countback", models.BooleanField(default=True, help_text=COUNTBACK)
        ),
    ]
