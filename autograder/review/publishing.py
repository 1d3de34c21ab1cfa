"""Brings the files of an output folder up to date in the background, so that a save need not wait for them."""

import logging
import threading
import time
from collections.abc import Callable

from autograder.errors import UsageError

log = logging.getLogger(__name__)


class Publisher:
    """Runs `publish` after each `request`. Requests that come while it runs are served by one more run."""

    def __init__(self, publish: Callable[[], None]) -> None:
        self.problem = ""
        """Why the last run failed."""
        self._publish = publish
        self._asked = self._served = 0
        self._wake, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return self._served != self._asked

    def request(self) -> None:
        self._asked += 1
        self._wake.set()

    def close(self) -> None:
        """Returns when all that was asked for is done."""
        self._closing.set()
        self._wake.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing.is_set():
            # What has failed, such as a file that a spreadsheet holds open, is tried again.
            self._wake.wait(5 if self.problem else None)
            self._wake.clear()
            started = time.monotonic()
            self._run()
            # In a large class, this leaves the processor to the page half of the time.
            self._closing.wait(time.monotonic() - started)
        self._run()

    def _run(self) -> None:
        if not (self.is_busy or self.problem):
            return
        asked = self._asked
        try:
            self._publish()
            self.problem = ""
        except (UsageError, OSError) as error:
            self.problem = str(error)
        except Exception as error:
            log.exception("Updating the output folder failed")
            self.problem = repr(error)
        self._served = asked
