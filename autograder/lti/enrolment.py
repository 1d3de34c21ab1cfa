"""What a verified launch says: who is coming, in which role and language, to which activity."""

from typing import Any, Literal

from django.db import transaction

from autograder.lti.addresses import origin
from autograder.lti.models import Activity, Delivery, Platform, Student
from autograder.lti.platforms import CLAIM, POST_SCORES, SCOPES
from autograder.lti.refusals import Refusal, printable
from autograder.lti.site import catalogue
from autograder.lti.standing import rules_for, send_again
from autograder.results import Language

Role = Literal["instructor", "designer", "student"]

_GRADE_SERVICE = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
# Roles in the course only: Canvas also sends the roles that a person has elsewhere in the institution.
_ROLES: dict[Role, set[str]] = {
    "instructor": {
        f"{_MEMBERSHIP}#Instructor",
        f"{_MEMBERSHIP}#Administrator",
        f"{_MEMBERSHIP}/Instructor#TeachingAssistant",
        "Instructor",
    },
    "student": {f"{_MEMBERSHIP}#Learner", f"{_MEMBERSHIP}/Learner#Learner", "Learner"},
    "designer": {f"{_MEMBERSHIP}#ContentDeveloper", "ContentDeveloper"},
}


def section(claims: dict[str, Any], name: str) -> dict[str, Any]:
    """PHP writes an empty object as a list, and others write null."""
    found = claims.get(name)
    return found if isinstance(found, dict) else {}


def role_of(claims: dict[str, Any]) -> Role | None:
    given = claims[CLAIM + "roles"]
    names = set(map(str, given)) if isinstance(given, list) else set()
    return next((role for role, known in _ROLES.items() if known & names), None)


def language_of(claims: dict[str, Any]) -> Language:
    locale = section(claims, CLAIM + "launch_presentation").get("locale") or claims.get("locale")
    if not locale:
        return catalogue().config.language
    return "de" if str(locale).lower().startswith("de") else "en"


def name_of(claims: dict[str, Any]) -> str:
    parts = " ".join(str(claims.get(part) or "") for part in ("given_name", "family_name"))
    name = printable(claims.get("name") or parts)
    return name if name.strip("- ") else ""  # ILIAS sends a dash for a name that it withholds


def frames_of(platform: Platform, claims: dict[str, Any]) -> list[str]:
    """The sites that may frame our pages. A hosted Canvas is not at its issuer, but names itself in these."""
    urls = (
        platform.issuer,
        platform.auth_url,
        section(claims, CLAIM + "launch_presentation").get("return_url"),
        section(claims, _GRADE_SERVICE).get("lineitems"),
    )
    return sorted({found for url in urls if (found := origin(str(url)))})


def activity_of(platform: Platform, claims: dict[str, Any], role: Role) -> Activity:
    assignments, assignment = (
        catalogue().assignments,
        printable(section(claims, CLAIM + "custom").get("assignment", "")),
    )
    if assignment not in assignments:
        if role == "instructor":
            raise Refusal(404, "lti-name-assignment", names=", ".join(assignments))
        raise Refusal(404, "lti-no-assignment")
    context = section(claims, CLAIM + "context")
    place = {
        "platform": platform,
        "deployment": claims[CLAIM + "deployment_id"],
        "context": str(context.get("id", "")),
        "link": str(claims[CLAIM + "resource_link"]["id"]),
    }
    with transaction.atomic():
        activity, _ = Activity.objects.get_or_create(
            **place, assignment=assignment, defaults={"rules": rules_for(assignment)}
        )
        service = section(claims, _GRADE_SERVICE)
        named = str(service.get("lineitem") or "")
        # If the link has been pointed at another assignment, the old one must no longer write to its column.
        # But ILIAS can give several objects one link id, each with a column of its own.
        for other in Activity.objects.filter(**place).exclude(pk=activity.pk):
            if not (named and other.column_url) or _is_same_column(other.column_url, named):
                Activity.objects.filter(pk=other.pk).update(column_url="", columns_url="")
        _update(activity, printable(context.get("title") or ""), service)
    return activity


def _update(activity: Activity, title: str, service: dict[str, Any]) -> None:
    fields: dict[str, Any] = {"course_title": title}
    scopes = [scope for scope in SCOPES if scope in (service.get("scope") or ())]
    if POST_SCORES in scopes:
        fields["scopes"] = scopes
        fields["columns_url"] = str(service.get("lineitems") or "")
        fields["column_url"] = str(service.get("lineitem") or activity.column_url)
    changed = {field: value for field, value in fields.items() if getattr(activity, field) != value}
    if not changed:
        return
    Activity.objects.filter(pk=activity.pk).update(**changed)
    deliveries = Delivery.objects.filter(student__activity=activity)
    if "column_url" in changed and not _is_same_column(activity.column_url, changed["column_url"]):
        send_again(deliveries.exclude(state=Delivery.State.HELD), submission_sent=None)
    else:
        send_again(deliveries.filter(state=Delivery.State.NO_COLUMN))


def _is_same_column(old: str, new: str) -> bool:
    """One LMS can go by several host names."""
    return old.removeprefix(origin(old) or "") == new.removeprefix(origin(new) or "")


def student_of(activity: Activity, claims: dict[str, Any]) -> Student:
    name = name_of(claims)
    student, _ = Student.objects.get_or_create(
        activity=activity, user_id=claims["sub"], defaults={"name": name}
    )
    if name and name != student.name:
        Student.objects.filter(pk=student.pk).update(name=name)
    # The launch shows that they are enrolled and the activity is published, which mends most refusals.
    send_again(Delivery.objects.filter(student=student, state=Delivery.State.REFUSED))
    return student
