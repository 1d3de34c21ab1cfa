"""From a student's stored results and the tutors' decisions to the score in the outbox."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from autograder.lti.models import Activity, Attempt, Delivery, Student
from autograder.lti.site import catalogue
from autograder.policy.attempts import counted_attempt
from autograder.policy.decisions import StudentDecisions, deadline_of, decide
from autograder.policy.sealing import sealed
from autograder.results import Result


@contextmanager
def locked(student_id: int) -> Iterator[Student]:
    with transaction.atomic():
        yield Student.objects.select_for_update().get(pk=student_id)


@contextmanager
def changing(student_id: int) -> Iterator[Student]:
    """Whatever is changed in here is committed together with the score that follows from it."""
    with locked(student_id) as student:
        yield student
        _settle(student)


def decided(student: Student, attempt: Attempt, *, with_total: bool = True) -> Result:
    """A graded attempt's result, with overrides and the late policy. A total goes with the one that counts."""
    decisions = StudentDecisions(
        extension=student.extension,
        overrides=attempt.overrides,
        total=student.total if with_total and attempt.pk == student.counted_id else None,
    )
    result = _as_shown(student, attempt).model_copy(update={"name": student.name})
    return decide(result, catalogue().config, attempt.submitted_at, decisions)


def _as_shown(student: Student, attempt: Attempt) -> Result:
    """The engine's result, with its sealed exercises as the student's attempts together decide them."""
    result = Result.model_validate_json(attempt.grading.result)
    if not any(exercise.sealed for exercise in result.exercises):
        return result
    attempts = list(student.attempts.filter(grading__isnull=False).select_related("grading"))
    results = [Result.model_validate_json(own.grading.result) for own in attempts]
    decisions = StudentDecisions(extension=student.extension)
    deadline = deadline_of(result.assignment, catalogue().config, decisions)
    shown = sealed(results, [own.submitted_at for own in attempts], deadline, timezone.now())
    return shown[attempts.index(attempt)]


def _settle(student: Student) -> None:
    attempts = list(student.attempts.filter(grading__isnull=False).select_related("grading"))
    results = [decided(student, attempt, with_total=False) for attempt in attempts]
    for attempt, result in zip(attempts, results, strict=True):
        summary = {
            "score": result.score,
            "max_score": result.max_score,
            "days_late": result.timing.days_late if result.timing else 0,
            "is_open": result.needs_a_person,
            "is_free": all(exercise.status == "grader_error" for exercise in result.exercises),
        }
        if any(getattr(attempt, field) != value for field, value in summary.items()):
            Attempt.objects.filter(pk=attempt.pk).update(**summary)
    if attempts:
        choice = counted_attempt(results, catalogue().config.settings_for(student.activity.assignment).counts)
        student.counted = attempts[choice.index]
        final = decided(student, student.counted)
        student.score = None if final.needs_a_person else final.score
        student.needs_a_person = choice.needs_a_person and not final.overridden
        _post(student, final)
    student.save()


def _post(student: Student, final: Result) -> None:
    deliveries = Delivery.objects.filter(student=student)
    if final.needs_a_person or not final.max_score:
        deliveries.update(state=Delivery.State.HELD, version=F("version") + 1, problem="")
        return
    score = {"score": final.score, "max_score": final.max_score}
    if deliveries.filter(**score).exclude(state=Delivery.State.HELD).exists():
        return
    fields = {**score, "submitted_at": student.counted.submitted_at}
    if not send_again(deliveries, **fields):
        Delivery.objects.create(
            student=student, state=Delivery.State.PENDING, due_at=timezone.now(), **fields
        )


def send_again(deliveries: QuerySet, **fields: object) -> int:
    """Queues them as new scores, which get a new timestamp. Returns how many there are."""
    return deliveries.update(
        state=Delivery.State.PENDING,
        version=F("version") + 1,
        due_at=timezone.now(),
        failures=0,
        problem="",
        **fields,
    )


def rules_for(assignment: str) -> str:
    config = catalogue().config
    counts, late = config.settings_for(assignment).counts, config.late_policy_for(assignment)
    return f"{counts} {config.deadline_for(assignment)} {late.model_dump_json()}"


def _deadlines_passed(activity: Activity) -> str:
    """Changes whenever a deadline passes that unseals somebody's exercises."""
    deadline, now = catalogue().config.deadline_for(activity.assignment), timezone.now()
    if not deadline or now <= deadline or not catalogue().assignments[activity.assignment].has_sealed:
        return ""
    return f" unsealed {activity.students.filter(extension__lt=now).count()}"


def apply_changed_rules() -> None:
    """Works scores out afresh where the rules have changed or a deadline has passed, so that none is outdated."""
    for activity in Activity.objects.filter(assignment__in=list(catalogue().assignments)):
        if activity.rules != (rules := rules_for(activity.assignment) + _deadlines_passed(activity)):
            for student_id in list(activity.students.values_list("pk", flat=True)):
                with changing(student_id):
                    pass
            Activity.objects.filter(pk=activity.pk).update(rules=rules)
