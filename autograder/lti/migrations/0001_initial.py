import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("deployment", models.TextField()),
                ("context", models.TextField()),
                ("link", models.TextField()),
                ("assignment", models.TextField()),
                ("course_title", models.TextField(default="")),
                ("column_url", models.TextField(default="")),
                ("columns_url", models.TextField(default="")),
                ("scopes", models.JSONField(default=list)),
                ("rules", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("filename", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("submitted_at", models.DateTimeField()),
                ("queued", models.BooleanField(db_index=True, default=True)),
                ("checks", models.TextField(default="")),
                ("regrade_failed", models.BooleanField(default=False)),
                ("overrides", models.JSONField(default=dict)),
                ("score", models.FloatField(null=True)),
                ("max_score", models.FloatField(null=True)),
                ("days_late", models.PositiveIntegerField(default=0)),
                ("is_open", models.BooleanField(default=False)),
                ("is_free", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Student",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", models.TextField()),
                ("name", models.TextField(default="")),
                ("extension", models.DateTimeField(null=True)),
                ("extra_attempts", models.PositiveIntegerField(default=0)),
                ("total", models.JSONField(null=True)),
                ("score", models.FloatField(null=True)),
                ("needs_a_person", models.BooleanField(default=False)),
                (
                    "activity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="students",
                        to="lti.activity",
                    ),
                ),
                (
                    "counted",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="lti.attempt",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="UsedNonce",
            fields=[
                ("nonce", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("used_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Grading",
            fields=[
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="lti.attempt",
                    ),
                ),
                ("result", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "attempt",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="lti.attempt",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "student",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="lti.student",
                    ),
                ),
                ("state", models.CharField(db_index=True, max_length=16)),
                ("version", models.PositiveIntegerField(default=0)),
                ("score", models.FloatField()),
                ("max_score", models.FloatField()),
                ("submitted_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
                ("failures", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(default="")),
                ("timestamp", models.BigIntegerField(default=0)),
                ("stamped_version", models.PositiveIntegerField(null=True)),
                ("shares_sent", models.JSONField(default=list)),
                ("delivered_score", models.FloatField(null=True)),
                ("delivered_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="student",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="attempts", to="lti.student"
            ),
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.TextField()),
                ("client_id", models.TextField()),
                ("auth_url", models.TextField()),
                ("token_url", models.TextField()),
                ("jwks_url", models.TextField()),
                ("audience", models.TextField(default="")),
                ("deployments", models.JSONField(default=list)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("issuer", "client_id"), name="one_platform")],
            },
        ),
        migrations.AddField(
            model_name="activity",
            name="platform",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="lti.platform"),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.UniqueConstraint(fields=("activity", "user_id"), name="one_student"),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("student", "number"), name="one_attempt"),
        ),
        migrations.AddConstraint(
            model_name="activity",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment", "context", "link", "assignment"), name="one_activity"
            ),
        ),
    ]
