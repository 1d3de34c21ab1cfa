"""On PYTHONPATH, this takes from every Python what Windows lacks, and the modules that WITHOUT names."""

import os
import select
import signal
import socket
import sys

for module, names in [
    (os, "fork forkpty register_at_fork killpg setsid getpgid geteuid sched_getaffinity mkfifo"),
    (select, "poll epoll"),
    (signal, "alarm setitimer SIGALRM SIGXCPU"),
    (socket, "AF_UNIX send_fds recv_fds"),
]:
    for name in names.split():
        vars(module).pop(name, None)

_ABSENT = {"resource", "fcntl", "pwd", "grp", "pty", "pyseccomp"}
_OF_LINUX = {f"autograder.sandbox.{name}" for name in ("forks", "server", "confinement", "libc")}


class Absent:
    """Libraries that see Linux may still use it, as psutil does. This package may not."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        frame = sys._getframe(1)
        while frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if name in _ABSENT | _OF_LINUX and frame.f_globals.get("__name__", "").startswith("autograder"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


sys.meta_path.insert(0, Absent)
sys.modules.update(dict.fromkeys(os.environ.get("WITHOUT", "").split()))
