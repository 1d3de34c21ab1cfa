"""A test LMS on loopback.

lti1p3platform builds and signs its launches, and checks the tool's deep links, assertions and access tokens.
The rules on scores are added here: Moodle's as 4.4dev showed them, and Canvas's as its source has them.
"""

import json
import secrets
import socket
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from lti1p3platform.exceptions import LtiServiceException
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService
from pylti1p3.dynamic_registration import generate_key_pair

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
LEARNER = "http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"
INSTRUCTOR = "http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"


@cache
def key_pair(name):
    private, public = generate_key_pair(2048)
    return load_pem_private_key(private.encode(), None), public


class _Registration(Registration):
    """Holds the private key ready parsed, which the library would do twice for each signature."""

    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class _Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **params):
        return self._registration


class _Request(Request):
    def build_metadata(self, request):
        return request


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


@dataclass
class Grade:
    points: float | None
    """Rescaled to the column's maximum."""
    modified: float
    comment: str = ""
    is_overridden: bool = False
    """In Moodle, a tool's scores then leave it as it is."""


@dataclass
class Link:
    """An activity in one of the LMS's courses."""

    id: str
    course: str
    custom: dict
    maximum: float | None
    """Of its column, if it has one."""
    grade_service: bool = True
    published: bool = True
    locked: bool = False
    shared_id: str = ""
    """ILIAS can launch several objects under one link id."""
    allowed_submissions: int = 100
    columns_made: int = 0
    grades: dict = field(default_factory=dict)
    posts: list = field(default_factory=list)
    """Every score that was stored."""
    submissions: dict = field(default_factory=lambda: defaultdict(list))
    """In Canvas, when each student handed in."""
    faults: deque = field(default_factory=deque)
    """What the next posts meet: a status with headers, "hang", or "lose the reply"."""
    arrivals: list = field(default_factory=list)

    def points(self, user):
        return self.grades[user].points if user in self.grades else None

    def teacher_enters(self, user, points=None, comment=""):
        """In Moodle, that overrides an activity's own column, even if it is only a comment."""
        points = self.points(user) if points is None else points
        self.grades[user] = Grade(points, time.time() - 5, comment, is_overridden=not self.columns_made)


class _Grades(AssignmentsGradesService):
    def __init__(self, lms, request):
        super().__init__(request, _Platform(registration=lms.registration), f"{lms.url}/lineitems")
        self.lms = lms

    def update_score(self, line_item_id, score):
        link, user = self.lms.links[line_item_id], score["userId"]
        sent = datetime.fromisoformat(score["timestamp"]).timestamp()
        earlier = link.grades.get(user)
        if self.lms.flavour == "moodle":
            if user not in self.lms.enrolled:
                raise LtiServiceException("Incorrect score received", 400)
            if earlier and int(earlier.modified) >= int(sent):
                return UpdateScoreStatus.OLD_TIMESTAMP
            if link.locked:
                raise LtiServiceException("[]", 500)
            if earlier and earlier.is_overridden:
                return UpdateScoreStatus.SUCCESS
            counts = score["gradingProgress"] == "FullyGraded"
        else:
            if user not in self.lms.enrolled or not link.published or "scoreMaximum" not in score:
                raise LtiServiceException("User not found in course, or assignment is unpublished", 422)
            if earlier and earlier.modified > sent:
                raise LtiServiceException(f"Provided timestamp of {sent} before last updated timestamp", 400)
            counts = score["gradingProgress"] in ("FullyGraded", "PendingManual")
            extension = score.get("https://canvas.instructure.com/lti/submission", {})
            if extension.get("new_submission", True):
                if len(link.submissions[user]) >= link.allowed_submissions:
                    raise LtiServiceException("The maximum number of allowed attempts has been reached", 422)
                link.submissions[user].append(score.get("submission", {}).get("submittedAt"))
        share = score["scoreGiven"] / score.get("scoreMaximum", 1)
        if not 0 <= share <= 1:
            raise LtiServiceException("The score is out of range", 400)
        points = round(share * link.maximum, 5) if counts else None
        link.grades[user] = Grade(points, sent, score.get("comment", ""))
        link.posts.append(score)
        return UpdateScoreStatus.SUCCESS

    def get_results(self, line_item_id, user_id, **others):
        link = self.lms.links[line_item_id]
        result = {"userId": user_id}
        if link.points(user_id) is not None:
            result |= {"resultScore": link.points(user_id), "resultMaximum": link.maximum}
            # Canvas reports only the tool's own comments.
            if self.lms.flavour == "moodle" and link.grades[user_id].comment:
                result["comment"] = link.grades[user_id].comment
        return {"content": [result] if user_id in link.grades else [], "has_next": False}

    def find_lineitems(self, resource_link_id, **others):
        link = self.lms.links[resource_link_id]
        column = {"id": self.lms.column_url(link), "resourceLinkId": link.id, "scoreMaximum": link.maximum}
        return {"content": [column] if link.maximum else [], "has_next": False}

    def create_lineitem(self, creation_data):
        link = self.lms.links[creation_data["resourceLinkId"]]
        link.maximum = creation_data["scoreMaximum"]
        link.columns_made += 1
        return {**creation_data, "id": self.lms.column_url(link)}

    # The tool has no reason to call these.
    find_lineitem = update_lineitem = delete_lineitem = None


class Lms:
    def __init__(self, flavour="moodle", issuer=None):
        self.flavour = flavour
        self.links, self.enrolled, self.deep_links = {}, set(), []
        self.tokens_issued, self.revoked_tokens, self.last_token = 0, set(), None
        self.description = None
        self.blocks_the_tool = False
        """As Moodle's blocked hosts and allowed ports do, so that it cannot fetch the tool's keys."""
        self.registration_token = secrets.token_hex(8)
        self._visits, self._assertions = {}, set()
        self._lock = threading.Lock()
        self.port = 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"
        self.issuer, self.client_id, self.deployment = issuer or self.url, secrets.token_hex(6), "7"
        self.registration = _Registration().set_iss(self.issuer).set_client_id(self.client_id)
        self.registration.set_deployment_id(self.deployment)
        self.use_key("lms")

    def use_key(self, name):
        private, public = key_pair(name)
        self.registration.set_platform_private_key(private).set_platform_public_key(public)

    def start(self):
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.lms = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def know_tool(self, login_url, launch_url, jwks_url):
        self.registration.set_oidc_login_url(login_url).set_launch_url(launch_url)
        self.registration.set_deeplink_launch_url(launch_url).set_tool_key_set_url(jwks_url)

    def add_link(self, assignment="starter", course="ml", maximum=3, **options):
        link = Link(secrets.token_hex(4), course, {"assignment": assignment}, maximum, **options)
        self.links[link.id] = link
        return link

    def column_url(self, link):
        return f"{self.url}/lineitems/{link.id}" + ("?type_id=7" if self.flavour == "moodle" else "")

    def login_url(self, link, user, roles=(LEARNER,), name=None, locale="en", names_column=True):
        """Where the LMS sends a browser to open the link or, without one, to pick an assignment."""
        hint = secrets.token_hex(8)
        self._visits[hint] = (link, list(roles), name or user.title(), locale, names_column)
        if LEARNER in roles:
            self.enrolled.add(user)
        login = _Login(None, _Platform(registration=self.registration))
        login.set_lti_message_hint(hint)
        return login.initiate_login(user)

    def course_page(self, login_url):
        return f"{self.url}/course?{login_url}"

    def authorise(self, query):
        """Like Moodle, it answers once for each login."""
        link, roles, name, locale, names_column = self._visits.pop(query["lti_message_hint"])
        fixed = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
        }
        assert fixed.items() <= query.items()
        assert query["redirect_uri"] == self.registration.get_launch_url()
        launch = _Launch(_Request({"get_data": query}), _Platform(registration=self.registration))
        launch.set_user_data(query["login_hint"], roles, name)
        launch.set_launch_context_claim(link.course if link else "ml", context_title="Machine Learning")
        product = {CLAIM + "tool_platform": {"guid": "lms", "product_family_code": self.flavour}}
        launch.set_extra_claims({CLAIM + "launch_presentation": {"locale": locale}, **product})
        if link is None:
            launch.set_dl(f"{self.url}/deep-link", extra_data="opaque & echoed")
            return launch.lti_launch()
        launch.set_resource_link_claim(link.shared_id or link.id)
        launch.set_custom_parameters_claim(link.custom)
        if link.grade_service:
            launch.set_ags(
                f"{self.url}/lineitems", self.column_url(link) if link.maximum and names_column else None
            )
        return launch.lti_launch()

    def accept_deep_link(self, form):
        platform = _Platform(registration=self.registration)
        (item,) = platform.validate_deeplinking_resp(form)
        claims = platform.tool_validate_and_decode(form["JWT"])
        assert (claims["iss"], claims["aud"]) == (self.client_id, [self.issuer])
        assert claims[CLAIM + "deployment_id"] == self.deployment
        assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque & echoed"
        assert self.flavour != "moodle" or item["lineItem"]["scoreMaximum"] in range(1, 101)
        self.deep_links.append(
            self.add_link(item["custom"]["assignment"], maximum=item["lineItem"]["scoreMaximum"])
        )
        return item

    def issue_token(self, form):
        platform = _Platform(registration=self.registration)
        claims = platform.tool_validate_and_decode(form["client_assertion"])
        assert (claims["iss"], claims["sub"], claims["aud"]) == (
            self.client_id,
            self.client_id,
            f"{self.url}/token",
        )
        assert claims["jti"] not in self._assertions
        self._assertions.add(claims["jti"])
        self.tokens_issued += 1
        token = platform.get_access_token(form)
        # The library's tokens are equal within a second, so one that is issued anew must count again.
        self.revoked_tokens.discard(token["access_token"])
        return token

    def configuration(self):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/jwks",
            "registration_endpoint": f"{self.url}/register",
        }

    def register(self, description):
        assert description["token_endpoint_auth_method"] == "private_key_jwt"
        assert "id_token" in description["response_types"] and description[TOOL]["domain"]
        self.description = description
        self.know_tool(
            description["initiate_login_uri"], *description["redirect_uris"], description["jwks_uri"]
        )
        # Canvas makes a deployment only when the tool is installed somewhere.
        deployment = {"deployment_id": self.deployment} if self.flavour == "moodle" else {}
        return {**description, "client_id": self.client_id, TOOL: description[TOOL] | deployment}

    def grade_service(self, parts, request):
        self.last_token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.last_token in self.revoked_tokens:
            return 401, "The token is no longer valid"
        service = _Grades(self, request)
        needed = {"scores": "score", "results": "result.readonly"}.get(parts[-1], "lineitem")
        if not service.platform_config.validate_token(self.last_token, [SCOPE + needed]):
            return 401, "The token lacks the scope"
        if parts[-1] == "scores":
            assert request.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
            assert self.flavour != "moodle" or request.get_data == {"type_id": "7"}
        handlers = {
            ("POST", "scores"): service.handle_update_score,
            ("GET", "results"): service.handle_get_results,
            ("GET", "lineitems"): service.handle_get_lineitems,
            ("POST", "lineitems"): service.handle_create_lineitem,
        }
        arguments = {"line_item_id": parts[1]} if len(parts) > 1 else {}
        with self._lock:
            reply = service.handle_resp(handlers[request.method, parts[-1]], **arguments)
        if reply.code >= 400:
            return reply.code, reply.message
        return reply.code, reply.result and reply.result.get("content", reply.result)


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        lms, address = self.server.lms, urlsplit(self.path)
        query, parts = dict(parse_qsl(address.query)), address.path.strip("/").split("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_invited = self.headers.get("Authorization") == f"Bearer {lms.registration_token}"
        match parts[0]:
            case "course":
                style = "body{margin:0}iframe{display:block;border:0;width:100%;height:100vh}"
                listener = "addEventListener('message', event => document.title = event.data.subject)"
                self._html(
                    f'<style>{style}</style><script>{listener}</script><iframe src="{escape(address.query)}"></iframe>'
                )
            case "auth":
                launch = lms.authorise(query)
                fields = "".join(
                    f'<input type="hidden" name="{n}" value="{escape(launch[n])}">'
                    for n in ("state", "id_token")
                )
                self._html(
                    f'<form method="post" action="{launch["launch_url"]}">{fields}</form>'
                    "<script>document.forms[0].submit()</script>"
                )
            case "deep-link":
                self._html(f"<h1>Added {escape(lms.accept_deep_link(dict(parse_qsl(body)))['title'])}</h1>")
            case "jwks":
                self._json(200, _Platform(registration=lms.registration).get_jwks())
            case "token" if lms.blocks_the_tool:
                self._send(404, "text/html", "<!DOCTYPE html><title>Error</title>", {})
            case "token":
                self._json(200, lms.issue_token(dict(parse_qsl(body))))
            case "configuration" if is_invited:
                self._json(200, lms.configuration())
            case "register" if is_invited:
                self._json(200, lms.register(json.loads(body)))
            case "lineitems":
                fields = {"method": self.command, "headers": self.headers, "get_data": query}
                self._grades(lms, parts, _Request({**fields, "json": body and json.loads(body)}))
            case _:
                self._json(401, "Not allowed")

    do_POST = do_GET

    def _grades(self, lms, parts, request):
        fault = None
        if parts[-1] == "scores":
            link = lms.links[parts[1]]
            link.arrivals.append(time.monotonic())
            fault = link.faults.popleft() if link.faults else None
        if isinstance(fault, tuple):
            return self._json(
                fault[0], "Rate Limit Exceeded" if fault[0] in (403, 429) else "Fault", fault[1]
            )
        if fault == "hang":
            self.connection.settimeout(60)
            with suppress(OSError):
                self.connection.recv(1)  # until the tool gives up
            return None
        try:
            status, reply = lms.grade_service(parts, request)
        except jwt.PyJWTError:
            status, reply = 401, "The token is not valid"
        if fault == "lose the reply":
            return self.connection.shutdown(socket.SHUT_RDWR)
        return self._json(status, reply)

    def _html(self, body):
        viewport = '<meta name="viewport" content="width=device-width">'
        self._send(200, "text/html; charset=utf-8", f"<!DOCTYPE html>{viewport}{body}", {})

    def _json(self, status, content, headers=None):
        self._send(status, "application/json", "" if content is None else json.dumps(content), headers or {})

    def _send(self, status, kind, body, headers):
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {
                "Content-Type": kind,
                "Content-Length": len(body.encode()),
                **headers,
            }.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())
