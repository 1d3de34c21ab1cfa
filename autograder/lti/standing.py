"""From a student's stored results and the tutors' decisions to the score in the outbox."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from autograder.engine import unjudged
from autograder.lti.models import Activity, Attempt, Delivery, Student
from autograder.lti.site import catalogue
from autograder.policy.attempts import counted_attempt
from autograder.policy.decisions import StudentDecisions, deadline_of, decide
from autograder.policy.sealing import sealed
from autograder.results import NEEDS_A_PERSON, Result, say
from autograder.submissions.model import Submission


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
        file=attempt.chosen,
        overrides=attempt.overrides,
        total=student.total if with_total and attempt.pk == student.counted_id else None,
    )
    result = as_shown(student, attempt).model_copy(update={"name": student.name})
    return decide(result, catalogue().config, attempt.submitted_at, decisions)


def final_result(student: Student) -> Result | None:
    """The result that the student's score comes from. A tutor's final score needs no attempt."""
    if student.counted:
        return decided(student, student.counted)
    if not student.total:
        return None
    checks = catalogue().assignments[student.activity.assignment].checks
    nothing = unjudged(checks, Submission(student.user_id, name=student.name), "missing", say("file-none"))
    return decide(nothing, catalogue().config, None, StudentDecisions(total=student.total))


def listed_result(student: Student) -> Result | None:
    """The final result as the class table shows it: late even under a final score, and open while another
    attempt could still beat it."""
    result = final_result(student)
    if result is None or student.counted is None:
        return result
    if student.total:
        timing = decided(student, student.counted, with_total=False).timing
        return result.model_copy(update={"timing": timing and timing.model_copy(update={"deduction": 0})})
    if student.needs_a_person and not result.needs_a_person:
        rivals = (decided(student, attempt) for attempt in student.attempts.filter(is_open=True))
        waiting = {e.id: e for rival in rivals for e in rival.exercises if e.status in NEEDS_A_PERSON}
        exercises = {exercise.id: exercise for exercise in result.exercises} | waiting
        return result.model_copy(update={"exercises": list(exercises.values())})
    return result


def as_shown(student: Student, attempt: Attempt) -> Result:
    """The engine's result, with its sealed exercises as the student's attempts together decide them."""
    result = Result.model_validate_json(attempt.grading.result)
    if _is_blank(result) or not any(exercise.sealed for exercise in result.exercises):
        return result
    attempts = list(student.attempts.filter(grading__isnull=False).select_related("grading"))
    results = [Result.model_validate_json(own.grading.result) for own in attempts]
    decisions = StudentDecisions(extension=student.extension)
    deadline = deadline_of(result.assignment, catalogue().config, decisions)
    shown = sealed(results, [own.submitted_at for own in attempts], deadline, timezone.now())
    return shown[attempts.index(attempt)]


def _is_blank(result: Result) -> bool:
    return all(exercise.status == "missing" for exercise in result.exercises)


def _settle(student: Student) -> None:
    attempts = list(student.attempts.filter(grading__isnull=False).select_related("grading"))
    results = [decided(student, attempt, with_total=False) for attempt in attempts]
    for attempt, result in zip(attempts, results, strict=True):
        summary = {
            "score": result.score,
            "max_score": result.max_score,
            "days_late": result.timing.days_late if result.timing else 0,
            "is_open": result.needs_a_person,
            "is_free": _is_blank(result) or all(e.status == "grader_error" for e in result.exercises),
        }
        if any(getattr(attempt, field) != value for field, value in summary.items()):
            Attempt.objects.filter(pk=attempt.pk).update(**summary)
    answered = [index for index, result in enumerate(results) if not _is_blank(result)]
    student.counted, student.needs_a_person = None, False
    if answered:
        counts = catalogue().config.settings_for(student.activity.assignment).counts
        choice = counted_attempt([results[index] for index in answered], counts)
        student.counted = attempts[answered[choice.index]]
        student.needs_a_person = choice.needs_a_person and not student.total
    final = final_result(student)
    student.score = final.score if final and not final.needs_a_person else None
    _post(student, final)
    student.save()


def _post(student: Student, final: Result | None) -> None:
    deliveries = Delivery.objects.filter(student=student)
    if final is None or final.needs_a_person or not final.max_score:
        deliveries.update(state=Delivery.State.HELD, version=F("version") + 1, problem="")
        return
    submitted_at = student.counted.submitted_at if student.counted else None
    fields = {"score": final.score, "max_score": final.max_score, "submitted_at": submitted_at}
    if deliveries.filter(**fields).exclude(state=Delivery.State.HELD).exists():
        return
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
    most = catalogue().assignments[assignment].max_score
    return f"{counts} {config.deadline_for(assignment)} {late.model_dump_json()} {most}"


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
