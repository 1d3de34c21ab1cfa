"""Runs `autograder serve` as an operator would, and visits it as a browser without scripts would."""

import html
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import requests

from autograder.sandbox import sandbox_problem
from tests.review.tutor import Requests

AUTOGRADER = [sys.executable, "-c", "from autograder.cli import main; main(prog_name='autograder')"]
SANDBOX = ["--no-sandbox"] if sandbox_problem() else []


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=120):
    """Its first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "It did not happen in time."
        time.sleep(0.05)
    return value


def _environment():
    return {name: value for name, value in os.environ.items() if name != "AUTOGRADER_DATABASE"}


class Service:
    def __init__(self, course, *options, url=None, data=None):
        self.course, self.port = course, free_port()
        self.url = url or f"http://localhost:{self.port}"
        self.data = data or course / "lti-data"
        self.log = self.data.with_name(f"serve-{self.port}.log")
        self._place = ["--course", course, *(["--data", data] if data else [])]
        self._options = ["--bind", f"127.0.0.1:{self.port}", "--url", self.url, *options]
        self.process = None

    def start(self, *, remembered=False, wait=True):
        options = [*([] if remembered else self._options), *SANDBOX]
        with self.log.open("a") as log:
            self._log_start = log.tell()
            command = [*AUTOGRADER, "serve", *self._place, *options]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=_environment())
        if wait:
            until(self._is_ready, 300)
        return self

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        return b"Serving" in self.log.read_bytes()[self._log_start :]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *exception):
        self.stop()

    def run(self, *arguments):
        command = [*AUTOGRADER, "serve", *arguments, *self._place]
        return subprocess.run(command, capture_output=True, text=True, env=_environment(), timeout=120)

    def command(self, *arguments):
        done = self.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def introduce_to(self, lms):
        lms.know_tool(*(f"{self.url}/lti/{name}" for name in ("login", "launch", "jwks")))

    def register(self, lms):
        """By hand. Returns the platform's number."""
        self.introduce_to(lms)
        urls = [part for name in ("auth", "token", "jwks") for part in (f"--{name}-url", f"{lms.url}/{name}")]
        names = ["--issuer", lms.issuer, "--client-id", lms.client_id, "--deployment", lms.deployment]
        return re.match(r"Platform (\d+)", self.command("register", *names, *urls))[1]


def hidden_fields(response):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', response.text)
    return {name: html.unescape(value) for name, value in found}


def form_fields(response, action):
    """What a browser would send for this form as it stands: a list of values for each name."""
    (form,) = re.findall(rf'<form [^>]*action="[^"]*/{action}".*?</form>', response.text, re.DOTALL)
    fields = {}
    for name, value in re.findall(
        r'<(?:input|select)[^>]*? name="(\w+)"(?:[^>]*?|>\s*<option) value="([^"]*)"', form
    ):
        fields.setdefault(name, []).append(html.unescape(value))
    return fields


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


class Visitor:
    def __init__(self, lms, link, user, **who):
        self.lms, self.link, self.user, self._who = lms, link, user, who
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"
        self.home = None

    def log_in(self):
        """The form that the LMS has the browser post to the tool."""
        return hidden_fields(
            self.session.get(self.lms.login_url(self.link, self.user, **self._who), timeout=60)
        )

    def post_launch(self, form):
        return self.session.post(self.lms.registration.get_launch_url(), form, timeout=60)

    def launch(self):
        response = self.post_launch(self.log_in())
        self.home = response.url
        return response

    def get(self, path=""):
        return self.session.get(urljoin(self.home, path), timeout=60)

    def read(self, path=""):
        response = self.get(path)
        assert response.status_code == 200, text_of(response)
        return text_of(response)

    def post(self, path, files=None, follow=True, **fields):
        fields["csrfmiddlewaretoken"] = self.session.cookies.get("csrftoken", "")
        return self.session.post(
            urljoin(self.home, path), fields, files=files, allow_redirects=follow, timeout=60
        )

    def upload(self, content, name="answers.py", follow=True):
        return self.post("upload", files={"file": (name, content)}, follow=follow)

    def hand_in(self, content, name="answers.py"):
        """The address of the attempt, once it is graded."""
        response = self.upload(content, name)
        assert response.status_code == 200, text_of(response)
        self.wait()
        return response.url.partition("?")[0]

    def wait(self):
        until(lambda: self.get("waiting").json() == {"waiting": 0})

    def page_of(self, name):
        """From the class table."""
        links = re.findall(r'href="([^"]*/students/\d+/)">([^<]*)<', self.get().text)
        return urljoin(self.home, {html.unescape(text): path for path, text in links}[name])


class Tutor(Visitor, Requests):
    def ask(self, route, query, body=None):
        headers = {"X-CSRFToken": self.session.cookies.get("csrftoken", "")}
        address, method = urljoin(self.home, f"review/{route}"), "POST" if body else "GET"
        response = self.session.request(method, address, query, json=body, headers=headers, timeout=60)
        return response.status_code, response.json()


def postgres_programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, folder):
        self._folder, self.port = folder, free_port()
        self.url = f"postgresql://grader@127.0.0.1:{self.port}/postgres"

    def run(self, program, *arguments):
        # It refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        command = [postgres_programs() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, user=user, cwd=self._folder, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self.run("pg_ctl", "-w", "-l", self._folder / "log", "-o", options, "start")

    def stop(self):
        self.run("pg_ctl", "-w", "-m", "fast", "stop")


@contextmanager
def postgres():
    """A cluster of its own, on loopback."""
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
        cluster = Postgres(Path(folder))
        cluster.run(
            "initdb", "--username=grader", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"
        )
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.stop()
