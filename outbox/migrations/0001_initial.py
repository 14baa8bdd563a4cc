import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("series", "0001_initial"),
        ("sessions_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Destination",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True, help_text="A `rules.results.Cause`.", max_length=24
                    ),
                ),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="HTTP status"
                    ),
                ),
                (
                    "reason",
                    models.CharField(blank=True, help_text="The service's words.", max_length=160),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("discord", "Discord"),
                            ("discourse", "Discourse"),
                            ("webhook", "Webhook"),
                        ],
                        max_length=12,
                    ),
                ),
                ("topics", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "site_url",
                    models.TextField(
                        help_text="Where that host reached this site. Links fall back on it."
                    ),
                ),
                ("url", models.TextField()),
                ("api_key", models.TextField(blank=True)),
                ("api_username", models.CharField(blank=True, max_length=60)),
                ("signing_secret", models.CharField(blank=True, max_length=64)),
                ("secret_made_at", models.DateTimeField(blank=True, null=True)),
                ("last_series_event", models.PositiveBigIntegerField(default=0)),
                (
                    "last_table",
                    models.CharField(
                        blank=True,
                        help_text="A digest of the last table that it was sent.",
                        max_length=64,
                    ),
                ),
                ("leased_to", models.CharField(blank=True, max_length=32)),
                ("leased_until", models.DateTimeField(blank=True, null=True)),
                (
                    "not_before",
                    models.DateTimeField(blank=True, null=True, verbose_name="next request"),
                ),
                (
                    "failures",
                    models.PositiveIntegerField(default=0, verbose_name="failures in a row"),
                ),
                (
                    "refusals",
                    models.PositiveIntegerField(
                        default=0, verbose_name="messages refused in a row"
                    ),
                ),
                ("failing_since", models.DateTimeField(blank=True, null=True)),
                ("stopped_at", models.DateTimeField(blank=True, null=True)),
                (
                    "secret_made_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="destinations",
                        to="series.series",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="destinations",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "set_by",
                    models.ForeignKey(
                        help_text="The host who gave its present address.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True, help_text="A `rules.results.Cause`.", max_length=24
                    ),
                ),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="HTTP status"
                    ),
                ),
                (
                    "reason",
                    models.CharField(blank=True, help_text="The service's words.", max_length=160),
                ),
                ("event_id", models.CharField(max_length=64)),
                ("part", models.PositiveSmallIntegerField(default=1)),
                ("parts", models.PositiveSmallIntegerField(default=1)),
                ("action", models.CharField(max_length=24)),
                ("summary", models.TextField(help_text="What the hosts' list says of it.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "text",
                    models.TextField(
                        blank=True, help_text="In the service's markup, or a webhook's JSON."
                    ),
                ),
                ("picture", models.BinaryField(blank=True, null=True)),
                ("picture_label", models.CharField(blank=True, max_length=100)),
                (
                    "picture_address",
                    models.TextField(blank=True, help_text="On the forum, once it is uploaded."),
                ),
                (
                    "recipient",
                    models.CharField(blank=True, max_length=60, verbose_name="forum name"),
                ),
                ("title", models.CharField(blank=True, max_length=255)),
                ("not_before", models.DateTimeField(blank=True, null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("sent", "Sent"),
                            ("failed", "Refused"),
                            ("dropped", "Dropped"),
                        ],
                        default="waiting",
                        max_length=8,
                    ),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "remote_id",
                    models.CharField(
                        blank=True, help_text="The service's id of the post.", max_length=32
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.seat",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="outbox.destination",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_event", models.PositiveBigIntegerField(default=0)),
                (
                    "needs_introduction",
                    models.BooleanField(
                        default=False,
                        help_text="The game began before the destination, which has yet to hear of it.",
                    ),
                ),
                ("start_reminder", models.CharField(blank=True, max_length=64)),
                ("deadline_reminder", models.CharField(blank=True, max_length=64)),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.session",
                    ),
                ),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bookmarks",
                        to="outbox.destination",
                    ),
                ),
            ],
            options={
                "ordering": ["session_id"],
            },
        ),
        migrations.AddConstraint(
            model_name="destination",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("series__isnull", False), ("session__isnull", True)),
                    models.Q(("series__isnull", True), ("session__isnull", False)),
                    _connector="OR",
                ),
                name="destination_has_one_owner",
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["destination", "state"], name="deliveries_by_state"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(
                fields=("destination", "event_id", "part"), name="one_delivery_an_event"
            ),
        ),
        migrations.AddConstraint(
            model_name="bookmark",
            constraint=models.UniqueConstraint(
                fields=("destination", "session"), name="one_bookmark_a_game"
            ),
        ),
    ]
