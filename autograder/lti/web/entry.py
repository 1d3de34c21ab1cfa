"""The endpoints that an LMS knows. Its posts come from another site, so a signed state, a signed ticket or an
invitation stands in for the CSRF token."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.core import signing
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration

from autograder.errors import UsageError
from autograder.i18n import pick
from autograder.lti import enrolment, launches, registration
from autograder.lti.addresses import lms_url, origin
from autograder.lti.models import Platform
from autograder.lti.platforms import CLAIM, DEEP_LINKING, registration_of
from autograder.lti.refusals import Refusal
from autograder.lti.site import catalogue, site
from autograder.lti.web.guard import content_policy
from autograder.lti.web.pages import page, remember_language, see_other
from autograder.lti.web.visits import Visit

_HINTS = ("iss", "login_hint", "lti_message_hint", "client_id", "lti_deployment_id", "own_window")
_CHOOSING_SECONDS = 3600


def _hints(request: HttpRequest) -> dict[str, str]:
    given = request.POST if request.method == "POST" else request.GET
    hints = {name: given[name] for name in _HINTS if given.get(name)}
    if "iss" not in hints or "login_hint" not in hints:
        raise Refusal(400, "lti-launch-again")
    return hints


@require_safe
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [Registration.get_jwk(site().keys.public)]})


@csrf_exempt
@require_http_methods(["GET", "POST"])
def login(request: HttpRequest) -> HttpResponse:
    hints = _hints(request)
    begun, secret = launches.Login.begin(launches.find_platform(hints))
    response = see_other(f"{site().url}/lti/proceed?{urlencode({**hints, 'state': begun.state})}")
    response.set_cookie(begun.cookie, secret, max_age=launches.LOGIN_SECONDS, path=f"{site().path}lti/")
    return response


@require_safe
def proceed(request: HttpRequest) -> HttpResponse:
    """Finds out whether the browser kept the cookie before the LMS is asked, since it answers only once."""
    hints, begun = _hints(request), launches.Login.from_state(request.GET.get("state", ""))
    if begun.began_in(request):
        return see_other(begun.authorisation_url(hints))
    if "own_window" in hints:
        raise Refusal(403, "lti-cookies-off")
    url = f"{site().login_url}?{urlencode({**hints, 'own_window': 1})}"
    return _posting_to_the_lms(request, "new_window.html", url=url)


@csrf_exempt
@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    begun = launches.Login.from_state(request.POST.get("state", ""))
    if "error" in request.POST:
        raise Refusal(403, "lti-lms-declined")
    platform, claims = launches.verify(request, begun)
    request.language = enrolment.language_of(claims)
    kind = claims[CLAIM + "message_type"]
    if kind not in ("LtiDeepLinkingRequest", "LtiResourceLinkRequest"):
        raise Refusal(400, "lti-bad-request")
    response = (_offer_choice if kind == "LtiDeepLinkingRequest" else _enter)(request, platform, claims)
    response.delete_cookie(begun.cookie, path=f"{site().path}lti/")
    remember_language(response, request.language)
    return response


def _enter(request: HttpRequest, platform: Platform, claims: dict[str, Any]) -> HttpResponse:
    role = enrolment.role_of(claims)
    if role not in ("instructor", "student"):
        raise Refusal(403, "lti-no-role")
    activity = enrolment.activity_of(platform, claims, role)
    if role == "student":
        enrolment.student_of(activity, claims)
    frames = enrolment.frames_of(platform, claims)
    return Visit(activity, claims["sub"], role == "instructor", request.language, frames).begin()


def _offer_choice(request: HttpRequest, platform: Platform, claims: dict[str, Any]) -> HttpResponse:
    if enrolment.role_of(claims) not in ("instructor", "designer"):
        raise Refusal(403, "lti-only-instructors")
    settings = claims[DEEP_LINKING + "deep_linking_settings"]
    try:
        return_url = lms_url(settings.get("deep_link_return_url"), site().url)
    except UsageError as error:
        raise Refusal(400, "lti-launch-refused", reason=str(error)) from None
    product = enrolment.section(claims, CLAIM + "tool_platform").get("product_family_code")
    deployment = claims[CLAIM + "deployment_id"]
    fields = [platform.pk, deployment, return_url, settings.get("data"), request.language, product]
    return page(
        request,
        "choose.html",
        catalogue=catalogue(),
        ticket=signing.dumps(fields, salt="choice"),
        column_maximum=partial(_column_maximum, product),
    )


def _column_maximum(product: object, points: float) -> float:
    """Moodle's form for an activity takes only whole numbers up to 100. It rescales each score to that."""
    if product != "moodle":
        return points
    return int(points) if points == int(points) and points <= 100 else 100


@csrf_exempt
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    try:
        fields = signing.loads(request.POST.get("ticket", ""), salt="choice", max_age=_CHOOSING_SECONDS)
    except signing.BadSignature:
        raise Refusal(403, "lti-form-expired") from None
    platform_id, deployment, return_url, data, request.language, product = fields
    name = request.POST.get("assignment", "")
    if (served := catalogue().assignments.get(name)) is None:
        raise Refusal(404, "lti-no-assignment")
    title = pick(served.checks.title, request.language)
    link = (
        DeepLinkResource().set_url(site().launch_url).set_title(title).set_custom_params({"assignment": name})
    )
    if served.max_score:
        maximum = _column_maximum(product, served.max_score)
        link.set_lineitem(LineItem().set_score_maximum(maximum).set_label(title).set_resource_id(name))
    answer = DeepLink(registration_of(Platform.objects.get(pk=platform_id)), deployment, {"data": data})
    claims = {name: value for name, value in answer.get_message_jwt([link]).items() if value is not None}
    return _posting_to_the_lms(request, "chosen.html", return_url=return_url, token=answer.encode_jwt(claims))


def _posting_to_the_lms(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    """A page that may pass on a deep link. Browsers hold the LMS's own redirects to `form-action` too."""
    response = page(request, template, **context)
    response["Content-Security-Policy"] = content_policy(request, forms="*")
    return response


@csrf_exempt
@require_http_methods(["GET", "POST"])
def register(request: HttpRequest, token: str) -> HttpResponse:
    invitation = registration.invitation_for(token)
    configuration_url = request.GET.get("openid_configuration", "")
    if not origin(configuration_url):
        raise Refusal(400, "lti-invitation-how")
    if request.method == "GET":
        return page(request, "register.html", lms=origin(configuration_url), platform=None)
    platform = registration.redeem(invitation, configuration_url, request.GET.get("registration_token", ""))
    return page(request, "register.html", platform=platform)
