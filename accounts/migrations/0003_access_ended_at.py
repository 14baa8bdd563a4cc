from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_sent_forms"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="access_ended_at",
            field=models.DateTimeField(
                editable=False,
                help_text="Sign-ins and password links from before it are void.",
                null=True,
            ),
        ),
    ]
