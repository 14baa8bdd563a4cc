from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0005_fleets_revealed")]

    operations = [migrations.RemoveField(model_name="session", name="joins")]
