"""Runs the service: a web server in a fork, and in this process the grader and the outbox."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, NoReturn

from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from autograder.course import Course
from autograder.errors import UsageError
from autograder.lti.addresses import host_and_port
from autograder.lti.catalogue import read_catalogue
from autograder.lti.data_folder import DataFolder
from autograder.lti.grader import GradingQueue
from autograder.lti.outbox import Outbox
from autograder.lti.site import set_catalogue
from autograder.lti.standing import apply_changed_rules
from autograder.workers import open_executor

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2
_RETRY_SECONDS = 3
_DEADLINE_SECONDS = 2
_GRACE_SECONDS = 10


def listen(bind: str) -> socket.socket:
    """Early on, so that visitors wait while the service starts and are not turned away."""
    host, port = host_and_port(bind)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise UsageError(f"Cannot listen on {bind}: {error.strerror}. Choose another --bind.") from None


def run(
    course: Course,
    folder: DataFolder,
    listener: socket.socket,
    announce: Callable[[], None],
    **grading: Any,
) -> None:
    """Until SIGTERM or SIGINT. `grading` goes to `open_executor`."""
    set_catalogue(read_catalogue(course, folder.path / "cache"))
    apply_changed_rules()
    server = _WebServer(listener.detach())
    # Neither a connection nor a thread may exist at the fork.
    connection.close()
    web = multiprocessing.get_context("fork").Process(target=server.run, name="web server")
    web.start()
    os.close(server.descriptor)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    protect = [course.root, folder.path]
    try:
        with (
            suppress(KeyboardInterrupt),
            closing(
                GradingQueue(partial(open_executor, course.config, protect=protect, **grading))
            ) as grader,
        ):
            threading.Thread(target=_deliver, args=[Outbox()], name="outbox", daemon=True).start()
            grader.executor.wait_until_ready()
            announce()
            while web.is_alive():
                _step("Grading", partial(grader.step, POLL_SECONDS))
            if web.exitcode:
                raise UsageError(f"The web server ended with status {web.exitcode}.")
    finally:
        web.terminate()
        web.join(_GRACE_SECONDS + 2)
        web.kill()


def _deliver(outbox: Outbox) -> NoReturn:
    looked = time.monotonic()
    while True:
        _step("The outbox", outbox.step)
        if time.monotonic() > looked + _DEADLINE_SECONDS:
            looked = time.monotonic()
            _step("Applying deadlines", apply_changed_rules)


def _step(subject: str, step: Callable[[], bool | None]) -> None:
    """A database or cluster that is away for a while must not end the service."""
    try:
        if not step():
            time.sleep(POLL_SECONDS)
    except Exception as error:
        log.error(
            "%s is held up, and will go on: %s", subject, error, exc_info=not isinstance(error, UsageError)
        )
        connection.close()
        time.sleep(_RETRY_SECONDS)


class _WebServer(BaseApplication):
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._application = get_wsgi_application()
        get_resolver().check()  # imports the views once, for all workers
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self.descriptor}",
            "worker_class": "gthread",
            "workers": 2,
            "threads": 8,
            "graceful_timeout": _GRACE_SECONDS,
            "limit_request_line": 8190,
            "loglevel": "warning",
            "control_socket_disable": True,
            "post_worker_init": _end_with_the_service,
        }
        for name, value in options.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> Any:
        return self._application


def _end_with_the_service(worker: Any) -> None:
    """After `kill -9` of the service, its web server must give up the port for the next one."""

    def watch() -> None:
        service = multiprocessing.parent_process()
        assert service
        service.join()
        with suppress(ProcessLookupError):
            os.kill(worker.ppid, signal.SIGQUIT)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()
