import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sessions_app", "0002_events_languages_and_paper_seats"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="session",
            name="cohosts",
            field=models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name="session",
            name="prize",
            field=models.TextField(blank=True, help_text="In a series, the prize of each game."),
        ),
        migrations.AddField(
            model_name="session",
            name="fleets_revealed",
            field=models.BooleanField(
                default=False,
                help_text="It was closed once, and a restored backup has undone that.",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="autopilot_draws",
            field=models.BooleanField(
                default=False,
                help_text="In the official game it otherwise takes the recommendation.",
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="due_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="session",
            name="due_step",
            field=models.CharField(
                blank=True,
                choices=[
                    ("start", "Until the start"),
                    ("call", "Next call"),
                    ("resume", "Until calls go on"),
                    ("playoff", "Until the playoff"),
                    ("close", "Until the game closes"),
                ],
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="halt",
            field=models.CharField(
                blank=True,
                choices=[
                    ("host", "A host has paused the autopilot."),
                    ("stop", "The autopilot is paused, because play was stopped."),
                    ("outcome", "The autopilot is paused, because the game had an outcome."),
                    ("undo", "The autopilot is paused, because a host asked to undo a call."),
                    ("restart", "The autopilot is paused, because a host asked to restart."),
                    ("cancel", "The autopilot is paused, because a host asked to cancel."),
                    ("restore", "The game waits for a host, because the site was restored."),
                    (
                        "too_few",
                        "The game waits for a host, because it had fewer than two players.",
                    ),
                    ("late", "The game waits for a host, because the site missed its start."),
                ],
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="pace",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="Seconds a call, as last set."
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="runs_by_itself",
            field=models.BooleanField(
                default=False,
                help_text="It is announced so, and has not been handed back to the hosts.",
            ),
        ),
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
    ]
