from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lti", "0001_initial")]

    operations = [
        migrations.AddField("activity", "wants_column", models.BooleanField(default=False)),
        migrations.AddField("delivery", "lms_share", models.FloatField(null=True)),
        migrations.AddField("delivery", "read_at", models.DateTimeField(null=True)),
        migrations.AddField("delivery", "submission_sent", models.DateTimeField(null=True)),
        migrations.AlterField("delivery", "submitted_at", models.DateTimeField(null=True)),
    ]
