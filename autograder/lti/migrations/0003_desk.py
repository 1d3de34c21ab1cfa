from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lti", "0002_gradebook_readings"),
    ]

    operations = [
        migrations.AddField(
            model_name="activity",
            name="rubrics",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="attempt",
            name="chosen",
            field=models.JSONField(default=list),
        ),
    ]
