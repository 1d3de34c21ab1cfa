"""The OpenID Connect login, and the checks on the launch that ends it."""

import hashlib
import logging
import secrets
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self
from urllib.parse import urlencode

import jwt
import requests
from django.core import signing
from django.core.cache import cache
from django.db import IntegrityError
from django.http import HttpRequest
from django.utils import timezone
from pylti1p3.contrib.django import DjangoMessageLaunch
from pylti1p3.exception import LtiException
from pylti1p3.registration import Registration
from pylti1p3.tool_config import ToolConfAbstract

from autograder.lti.models import Platform, UsedNonce
from autograder.lti.platforms import CLAIM, LmsSession, registration_of
from autograder.lti.refusals import Refusal, printable
from autograder.lti.site import site

log = logging.getLogger(__name__)

LOGIN_SECONDS = 600
_CLOCK_SKEW_SECONDS = 60
_KEY_CACHE_SECONDS = 600


@dataclass(frozen=True)
class Login:
    """Nothing is stored until a launch has proved genuine: the state is signed, and the browser holds a secret
    whose digest is the nonce."""

    platform_id: int
    nonce: str

    @classmethod
    def begin(cls, platform: Platform) -> tuple[Self, str]:
        secret = secrets.token_urlsafe(32)
        return cls(platform.pk, _digest(secret)), secret

    @classmethod
    def from_state(cls, state: str) -> Self:
        try:
            return cls(*signing.loads(state, salt="state", max_age=LOGIN_SECONDS))
        except signing.BadSignature:
            raise _refused("the state is not ours, or too old") from None

    @property
    def state(self) -> str:
        return signing.dumps([self.platform_id, self.nonce], salt="state")

    @property
    def cookie(self) -> str:
        """A name for each login, so that several can be under way in one browser."""
        return f"login-{self.nonce[:12]}"

    def began_in(self, request: HttpRequest) -> bool:
        return secrets.compare_digest(_digest(request.COOKIES.get(self.cookie, "")), self.nonce)

    def authorisation_url(self, hints: dict[str, str]) -> str:
        platform = Platform.objects.get(pk=self.platform_id)
        query: dict[str, str] = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": site().launch_url,
            "state": self.state,
            "nonce": self.nonce,
            **{name: hints[name] for name in ("login_hint", "lti_message_hint") if name in hints},
        }
        return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def find_platform(hints: dict[str, str]) -> Platform:
    """The client id is optional in a login. Without it, the deployment may tell two registrations apart."""
    issuer, client_id = hints.get("iss", ""), hints.get("client_id", "")
    found = [p for p in Platform.objects.all() if p.issuer == issuer and client_id in ("", p.client_id)]
    if len(found) > 1:
        found = [platform for platform in found if hints.get("lti_deployment_id") in platform.deployments]
    if len(found) != 1:
        raise Refusal(
            403, "lti-unknown-platform", issuer=printable(issuer), client=printable(client_id) or "–"
        )
    return found[0]


def verify(request: HttpRequest, login: Login) -> tuple[Platform, dict[str, Any]]:
    """The claims of a genuine launch. It succeeds once for each login."""
    if not login.began_in(request):
        raise _refused("the login did not begin in this browser, or is already used")
    platform = Platform.objects.get(pk=login.platform_id)
    conf = _OnePlatform(platform)  # type: ignore[abstract]  # deployments are checked below
    launch = _Launch(request, conf, requests_session=LmsSession())
    try:
        launch.set_auto_validation(False).validate_jwt_format().validate_registration()
        claims: dict[str, Any] = dict(launch.validate_jwt_signature().validate_message().get_launch_data())
    except (LtiException, jwt.PyJWTError) as error:
        raise _refused(str(error)) from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise _refused("the token is malformed") from None
    if claims["nonce"] != login.nonce:
        raise _refused("the nonce belongs to another login")
    if (deployment := claims.get(CLAIM + "deployment_id")) not in platform.deployments:
        log.warning("Platform %d launched from the unknown deployment %s", platform.pk, printable(deployment))
        raise Refusal(
            403, "lti-unknown-deployment", platform=str(platform.pk), deployment=printable(deployment)
        )
    _use_up(login.nonce)
    return platform, claims


def _use_up(nonce: str) -> None:
    now = timezone.now()
    try:
        UsedNonce.objects.create(nonce=nonce, used_at=now)
    except IntegrityError:
        raise _refused("the nonce is already used") from None
    # By then the state that carries it has long expired.
    UsedNonce.objects.filter(used_at__lt=now - timedelta(days=1)).delete()


def _refused(reason: str) -> Refusal:
    log.warning("A launch was refused: %s", printable(reason))
    return Refusal(403, "lti-launch-refused", reason=printable(reason))


class _OnePlatform(ToolConfAbstract):
    """Only the LMS with which the login began can end it."""

    def __init__(self, platform: Platform) -> None:
        self.platform = platform

    def find_registration_by_issuer(self, iss: str, *args: Any, **options: Any) -> Registration:
        if iss != self.platform.issuer:
            raise LtiException("the issuer is not the one that began the login")
        return registration_of(self.platform)


class _Launch(DjangoMessageLaunch):
    def get_client_id(self) -> str:
        claims: Any = self.get_launch_data()
        audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
        return claims.get("azp") or (audiences[0] if len(audiences) == 1 else "")

    def validate_jwt_signature(self) -> Self:
        """Unlike pylti1p3's, this demands an expiry and our audience, and lets the LMS's clock run ahead."""
        platform = self._tool_config.platform
        claims = jwt.decode(
            self._get_id_token(),
            self.get_public_key()[0],
            algorithms=["RS256"],
            audience=platform.client_id,
            issuer=platform.issuer,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "iat", "sub", "nonce"]},
        )
        if float(claims["exp"]) < time.time():
            raise jwt.ExpiredSignatureError("Signature has expired")
        return self

    def fetch_public_key(self, key_set_url: str) -> Any:
        """From the cache, unless the LMS has begun to sign with a key that is not in it."""
        name = f"keys-{_digest(key_set_url)}"
        keys = cache.get(name, [])
        if all(key.get("kid") != self._jwt["header"].get("kid") for key in keys):
            try:
                reply = self._requests_session.get(key_set_url)
                reply.raise_for_status()
                keys = [dict(key) for key in reply.json()["keys"]]
            except (requests.RequestException, LookupError, TypeError, ValueError) as error:
                log.warning("The keys at %s cannot be fetched: %s", key_set_url, printable(error))
                raise Refusal(502, "lti-keys-unreachable") from None
            cache.set(name, keys, _KEY_CACHE_SECONDS)
        return {"keys": keys}
