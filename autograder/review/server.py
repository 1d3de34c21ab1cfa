"""Serves the desk on this machine alone, to whoever has its address."""

import secrets
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from autograder.errors import UsageError
from autograder.review.web import Desk, Reply

_MOST_BYTES = 2**22


class DeskServer(ThreadingHTTPServer):
    def __init__(self, desk: Desk, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise UsageError(
                f"Port {port} cannot be used: {error.strerror}. Name another with --port."
            ) from None
        self.desk, self.token = desk, secrets.token_urlsafe(24)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/{self.token}/"


class _Handler(BaseHTTPRequestHandler):
    server: DeskServer
    timeout = 60

    def do_GET(self) -> None:
        reply = self._reply()
        body, own = reply.body.encode(errors="replace"), f"'nonce-{reply.nonce}'" if reply.nonce else "'none'"
        headers = {
            "Content-Type": reply.content_type,
            "Content-Length": str(len(body)),
            "Content-Security-Policy": f"default-src 'none'; style-src {own}; script-src {own}; img-src data:; "
            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def _reply(self) -> Reply:
        address = urlsplit(self.path)
        token, slash, route = address.path.removeprefix("/").partition("/")
        if not (slash and secrets.compare_digest(token.encode(), self.server.token.encode())):
            return Reply("Open the whole address that `autograder review` has printed.\n", 403, "text/plain")
        length = self.headers.get("Content-Length", "0")
        if not (length.isdecimal() and len(length) < 10 and int(length) <= _MOST_BYTES):
            return Reply("The request is too large.\n", 413, "text/plain")
        query = dict(parse_qsl(address.query))
        return self.server.desk.respond(self.command, route, query, self.rfile.read(int(length)))

    def log_message(self, format: str, *args: Any) -> None:
        """Addresses hold the token."""
