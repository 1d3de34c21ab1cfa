"""What the service stores. After a change here, add a migration: see docs/contributing.md."""

from django.db import models


class Platform(models.Model):
    """One registration with an LMS. All hosted Canvas sites share an issuer, so the client id is needed too."""

    issuer = models.TextField()
    client_id = models.TextField()
    auth_url = models.TextField()
    token_url = models.TextField()
    jwks_url = models.TextField()
    audience = models.TextField(default="")
    """Of token requests, where it is not the token URL."""
    deployments = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="one_platform")]


class Invitation(models.Model):
    digest = models.CharField(max_length=64, primary_key=True)
    expires_at = models.DateTimeField()


class UsedNonce(models.Model):
    nonce = models.CharField(max_length=64, primary_key=True)
    used_at = models.DateTimeField(db_index=True)


class Activity(models.Model):
    """An assignment placed in an LMS course. Whoever is launched into it sees nothing of any other."""

    platform = models.ForeignKey(Platform, models.PROTECT)
    deployment = models.TextField()
    context = models.TextField()
    link = models.TextField()
    assignment = models.TextField()
    course_title = models.TextField(default="")
    column_url = models.TextField(default="")
    columns_url = models.TextField(default="")
    """Where to find or make the column, if the LMS named none."""
    wants_column = models.BooleanField(default=False)
    """An instructor has asked for one to be made."""
    scopes = models.JSONField(default=list)
    rules = models.TextField(default="")
    """The deadline and policies under which its scores were worked out."""
    rubrics = models.JSONField(default=dict)
    """By exercise, those that tutors have used or changed at the desk."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["platform", "deployment", "context", "link", "assignment"], name="one_activity"
            )
        ]


class Student(models.Model):
    """A person in one activity. Lock this row to change their attempts, decisions or score."""

    activity = models.ForeignKey(Activity, models.PROTECT, related_name="students")
    user_id = models.TextField()
    name = models.TextField(default="")

    extension = models.DateTimeField(null=True)
    extra_attempts = models.PositiveIntegerField(default=0)
    total = models.JSONField(null=True)
    """A tutor's `Override` of the final score."""

    # Derived by standing.settle.
    counted = models.ForeignKey("Attempt", models.SET_NULL, null=True, related_name="+")
    score = models.FloatField(null=True)
    """None while there is no final one."""
    needs_a_person = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["activity", "user_id"], name="one_student")]

    @property
    def label(self) -> str:
        return self.name or self.user_id


class Attempt(models.Model):
    student = models.ForeignKey(Student, models.PROTECT, related_name="attempts")
    number = models.PositiveIntegerField()
    filename = models.TextField()
    digest = models.CharField(max_length=64)
    submitted_at = models.DateTimeField()
    queued = models.BooleanField(default=True, db_index=True)
    checks = models.TextField(default="")
    """The digest of the checks that graded it."""
    regrade_failed = models.BooleanField(default=False)
    overrides = models.JSONField(default=dict)
    chosen = models.JSONField(default=list)
    """Of several versions in the upload, the files that a tutor has chosen to be graded."""

    # Derived by standing.settle, so that a table need not read every result.
    score = models.FloatField(null=True)
    max_score = models.FloatField(null=True)
    days_late = models.PositiveIntegerField(default=0)
    is_open = models.BooleanField(default=False)
    is_free = models.BooleanField(default=False)
    """It holds no answer, or the grader failed on all of it, so it is not counted against the limit."""

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["student", "number"], name="one_attempt")]

    @property
    def is_blank(self) -> bool:
        """It holds no answer, and has no part in the score."""
        return self.is_free and not self.is_open


class Upload(models.Model):
    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True)
    content = models.BinaryField()


class Grading(models.Model):
    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True)
    result = models.TextField()
    """The engine's own, as JSON, before any decision."""


class Delivery(models.Model):
    """The outbox: the one score that the LMS should hold for a student. A newer score takes its place."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        HELD = "held"
        REFUSED = "refused"
        CONFLICT = "conflict"
        NO_COLUMN = "no_column"
        OVERRIDDEN = "overridden"

    student = models.OneToOneField(Student, models.CASCADE, primary_key=True)
    state = models.CharField(max_length=16, db_index=True)
    version = models.PositiveIntegerField(default=0)
    """Rises with each new score, so that the reply to an older one cannot mark it as delivered."""
    score = models.FloatField()
    max_score = models.FloatField()
    submitted_at = models.DateTimeField(null=True)
    """Of the attempt that counts. None for a final score without one."""
    due_at = models.DateTimeField()
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(default="")

    timestamp = models.BigIntegerField(default=0)
    """The last one sent, in Unix seconds."""
    stamped_version = models.PositiveIntegerField(null=True)
    shares_sent = models.JSONField(default=list)
    """The grades, as shares of the maximum, that may be replaced: ours, and one that an instructor gave up."""
    delivered_score = models.FloatField(null=True)
    delivered_at = models.DateTimeField(null=True)
    submission_sent = models.DateTimeField(null=True)
    """The last `submitted_at` that the LMS was told of."""

    lms_share = models.FloatField(null=True)
    """What the LMS held at `read_at`, as a share of the maximum. None is no grade."""
    read_at = models.DateTimeField(null=True)

    @property
    def shown_state(self) -> str:
        """A score that keeps failing is still tried, but is no longer shown as on its way."""
        return "stuck" if self.state == self.State.PENDING and self.failures >= 3 else str(self.state)

    @property
    def lms_score(self) -> float | None:
        """What the LMS is last known to hold, in our points."""
        if not self.read_at:
            return self.delivered_score
        return None if self.lms_share is None else round(self.lms_share * self.max_score, 3)
