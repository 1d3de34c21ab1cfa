"""Letting an LMS in: by an invitation that it redeems itself, or by hand."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import requests
from django.db import IntegrityError
from django.utils import timezone

from autograder.errors import UsageError
from autograder.lti.addresses import lms_url
from autograder.lti.models import Invitation, Platform
from autograder.lti.platforms import SCOPES, LmsSession
from autograder.lti.refusals import Refusal, printable
from autograder.lti.site import site

INVITATION_DAYS = 7
TOOL_NAME = "sigmagrade"
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"


def invite() -> str:
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        digest=_digest(token), expires_at=timezone.now() + timedelta(days=INVITATION_DAYS)
    )
    return f"{site().url}/lti/register/{token}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def invitation_for(token: str) -> Invitation:
    invitation = Invitation.objects.filter(digest=_digest(token), expires_at__gt=timezone.now()).first()
    if invitation is None:
        raise Refusal(403, "lti-invitation-invalid")
    return invitation


def redeem(invitation: Invitation, configuration_url: str, bearer: str) -> Platform:
    """LTI dynamic registration. pylti1p3's asks for the configuration without the token that Canvas needs."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise Refusal(403, "lti-invitation-invalid")
    try:
        return _register_with(configuration_url, bearer)
    except requests.HTTPError as error:
        assert error.response is not None
        reason = f"HTTP {error.response.status_code} {error.response.text[:200]}"
    except (requests.RequestException, UsageError) as error:
        reason = str(error)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        reason = f"its reply is incomplete ({error!r})"
    except IntegrityError:
        reason = "this issuer and client id are already registered"
    invitation.save()
    raise Refusal(502, "lti-registration-failed", reason=printable(reason, 300))


def _register_with(configuration_url: str, bearer: str) -> Platform:
    with LmsSession() as session:
        session.headers["Accept"] = "application/json"
        if bearer:
            session.headers["Authorization"] = f"Bearer {bearer}"
        offered = _json(session.get(configuration_url))
        issuer = str(offered["issuer"])
        urls = _checked(offered["authorization_endpoint"], offered["token_endpoint"], offered["jwks_uri"])
        granted = _json(session.post(offered["registration_endpoint"], json=_description()))
    deployment = granted.get(_TOOL, {}).get("deployment_id") or granted.get("deployment_id")
    # Canvas gives a bare host name here, and takes the token URL as the audience.
    audience = str(offered.get("authorization_server", ""))
    return Platform.objects.create(
        issuer=issuer,
        client_id=str(granted["client_id"]),
        audience=audience if audience.startswith("https://") else "",
        deployments=[str(deployment)] if deployment else [],
        **urls,
    )


def _json(reply: requests.Response) -> Any:
    reply.raise_for_status()
    return reply.json()


def _checked(auth_url: object, token_url: object, jwks_url: object) -> dict[str, str]:
    urls = {"auth_url": auth_url, "token_url": token_url, "jwks_url": jwks_url}
    return {name: lms_url(url, site().url) for name, url in urls.items()}


def _description() -> dict[str, Any]:
    here = site()
    return {
        "application_type": "web",
        "client_name": TOOL_NAME,
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "initiate_login_uri": here.login_url,
        "redirect_uris": [here.launch_url],
        "jwks_uri": here.jwks_url,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(SCOPES),
        _TOOL: {
            "domain": urlsplit(here.url).netloc,
            "target_link_uri": here.launch_url,
            "claims": ["iss", "sub", "name", "given_name", "family_name"],
            "https://canvas.instructure.com/lti/privacy_level": "name_only",
            "messages": [
                {
                    "type": "LtiDeepLinkingRequest",
                    "target_link_uri": here.launch_url,
                    "label": TOOL_NAME,
                    "placements": ["assignment_selection"],
                }
            ],
        },
    }


def register(
    issuer: str,
    client_id: str,
    auth_url: str,
    token_url: str,
    jwks_url: str,
    audience: str,
    deployments: list[str],
) -> Platform:
    """Adds an LMS, or corrects the addresses of one that is there."""
    fields = {**_checked(auth_url, token_url, jwks_url), "audience": audience}
    platform, _ = Platform.objects.update_or_create(issuer=issuer, client_id=client_id, defaults=fields)
    for deployment in deployments:
        platform = set_deployment(platform.pk, deployment, allowed=True)
    return platform


def set_deployment(number: int, deployment: str, *, allowed: bool) -> Platform:
    platform = Platform.objects.filter(pk=number).first()
    if platform is None:
        raise UsageError(f"There is no platform {number}. `autograder serve status` lists them.")
    if not allowed and deployment not in platform.deployments:
        raise UsageError(f"Platform {number} has no deployment {deployment!r}.")
    others = [known for known in platform.deployments if known != deployment]
    platform.deployments = [*others, deployment] if allowed else others
    platform.save()
    return platform
