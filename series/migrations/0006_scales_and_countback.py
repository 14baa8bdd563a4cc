from django.db import migrations, models

import series.models

COUNTBACK = "Whether places break a tie on points and wins. Not before 2.0."


class Migration(migrations.Migration):
    dependencies = [("series", "0005_withdrawals")]

    operations = [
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
        migrations.AddField(
            "finalrow",
            "countback",
            models.JSONField(
                blank=True, default=list, help_text="The places that parted it from a level row."
            ),
        ),
    ]
