"""A student's own page, and handing in."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from autograder.lti.models import Delivery, Student
from autograder.lti.refusals import Refusal
from autograder.lti.site import catalogue
from autograder.lti.uploads import as_one_file, hand_in, terms_for
from autograder.lti.web.pages import page, see_other
from autograder.lti.web.visits import Visit, visited_by


def overview(visit: Visit, student: Student) -> dict[str, Any]:
    """What a student sees of themselves, and an instructor of them."""
    attempts, delivery = list(student.attempts.reverse()), Delivery.objects.filter(student=student).first()
    return {
        "student": student,
        "attempts": attempts,
        "terms": terms_for(student, timezone.now()),
        "counts": catalogue().config.settings_for(visit.activity.assignment).counts,
        "delivery": delivery,
        "is_delivering": bool(delivery and delivery.state == Delivery.State.PENDING),
        "max_score": student.counted.max_score if student.counted else visit.served.max_score,
        "poll": f"{visit.home}waiting"
        if not visit.is_instructor and any(a.queued for a in attempts)
        else None,
    }


def home(request: HttpRequest, visit: Visit, **context: Any) -> HttpResponse:
    config = catalogue().config
    return page(
        request,
        "student.html",
        limit_mb=config.limits.submission_mb,
        late_policy=config.late_policy_for(visit.activity.assignment),
        **overview(visit, get_object_or_404(visit.students)) | context,
    )


@require_POST
@visited_by("student")
def upload(request: HttpRequest, visit: Visit) -> HttpResponse:
    files = [(file.name, file.read()) for file in request.FILES.getlist("file")]
    try:
        attempt, is_new = hand_in(get_object_or_404(visit.students), *as_one_file(files), timezone.now())
    except Refusal as refusal:
        response = home(request, visit, status=refusal.status, notice=refusal.message, poll=None)
        if refusal.status == 429:
            response["Retry-After"] = refusal.message.args["seconds"]
        return response
    return see_other(f"{visit.home}attempts/{attempt.pk}/?done={'received' if is_new else 'same-file'}")
