"""Which web addresses the service accepts: its own, and those of an LMS."""

import re
from urllib.parse import urlsplit

from autograder.errors import UsageError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ORIGIN = re.compile(r"https?://(?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?=[/?#]|\Z)", re.I | re.A)


def origin(url: str) -> str | None:
    """Scheme, host and port, fit to stand in a header. None unless this is a plain web address."""
    found = _ORIGIN.match(url)
    return found[0].lower() if found and url.isprintable() else None


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in _LOOPBACK


def own_url(url: str) -> str:
    """The address under which browsers reach the service, without a closing slash."""
    start = origin(url)
    path = url[len(start or "") :].rstrip("/")
    if not start or not re.fullmatch(r"(/[\w.~-]+)*", path, re.A):
        raise UsageError(f"--url must be an address such as https://grader.example.edu, not {url!r}.")
    if start.startswith("http:") and not is_loopback(url):
        raise UsageError(f"--url must begin with https://, as grades and logins travel through it: {url}")
    return (start.removesuffix(":443") if start.startswith("https:") else start) + path


def lms_url(url: object, own: str) -> str:
    """An address of an LMS. Plain HTTP will do only while the LMS and the service are both on loopback."""
    start = origin(url) if isinstance(url, str) else None
    if not start or not (start.startswith("https:") or (is_loopback(start) and is_loopback(own))):
        raise UsageError(f"{url!r:.200} is not an https:// address.")
    return str(url)


def host_and_port(bind: str) -> tuple[str, int]:
    host, _, port = bind.rpartition(":")
    if not host or not port.isdecimal() or not 0 < int(port) < 2**16:
        raise UsageError(f"--bind must be HOST:PORT, such as 127.0.0.1:8000, not {bind!r}.")
    return host.strip("[]"), int(port)
