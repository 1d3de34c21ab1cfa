"""On PYTHONPATH, this takes from every Python what Windows lacks, and the modules that WITHOUT names."""

import os
import select
import signal
import sys

# Its Linux half needs `resource`, as its Windows half does not.
import psutil  # noqa: F401

# os.register_at_fork stays, since PyTorch goes by the name of the platform in calling it.
for module, names in [
    (os, "fork forkpty killpg setsid getpgid geteuid sched_getaffinity mkfifo"),
    (select, "poll epoll"),
    (signal, "alarm setitimer SIGALRM SIGXCPU"),
]:
    for name in names.split():
        vars(module).pop(name, None)

absent = [
    "resource",
    "fcntl",
    "pwd",
    "grp",
    "pty",
    "termios",
    "pyseccomp",
    *os.environ.get("WITHOUT", "").split(),
]
sys.modules.update(dict.fromkeys(absent))
