"""Which system calls a child may make, enforced by seccomp. What is not listed fails with ENOSYS."""

import ctypes
import errno
import fcntl
import mmap
import os
import socket
import struct
import tempfile
import termios
from collections.abc import Iterator

from autograder.sandbox import libc

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    close close_range dup dup2 dup3 pipe pipe2 eventfd2 fsync fdatasync ftruncate fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask creat mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    sendto recvfrom shutdown getsockname getpeername getsockopt
    brk munmap mremap mprotect madvise msync mincore membarrier get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl fork vfork wait4 waitid exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall pause alarm getitimer setitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getcpu getpriority sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max
"""
_FAILING = {
    # Refused like all the rest, but with an error that tells the student more.
    errno.EPERM: "socket connect bind execve execveat setsid setpgid ptrace truncate",
    errno.ENOTSUP: "listxattr llistxattr flistxattr",
    # Landlock does not cover modes. These report success and do nothing, so that shutil.copy works.
    # So do locks, since one on a library's file would be visible to another submission.
    0: "chmod fchmod fchmodat flock",
}
_FCNTL = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
    fcntl.F_GETLK,
)
_IOCTL = (termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS)
_CLONE_ESCAPES = 0x7E020000 | 0x8000 | 0x1000
"""New namespaces, CLONE_PARENT and CLONE_PIDFD."""
_INT = 0xFFFFFFFF
_OWN_PID = 0x7E57AB1E
"""Stands for the child's id in the compiled filter, so that one compilation serves all children."""


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def problem() -> str | None:
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return "the system library libseccomp is not installed"
    try:
        libc.prctl(libc.PR_SET_SECCOMP, libc.SECCOMP_MODE_FILTER, 0)
    except OSError as error:
        # A kernel that has filters gets as far as finding that we gave it none.
        if error.errno == errno.EFAULT:
            return None
    return "seccomp filters are missing from the kernel or blocked by the container"


def compile_filter() -> bytes:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def add(action: int, name: str, *conditions: seccomp.Arg) -> None:
        # An older libseccomp does not know the newest calls. They stay refused.
        if (number := seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)) != -1:
            rules.add_rule(action, number, *conditions)

    for name in _ALLOWED.split():
        add(seccomp.ALLOW, name)
    for code, names in _FAILING.items():
        for name in names.split():
            add(seccomp.ERRNO(code), name)
    for name, argument, mask, value in _allowed_arguments():
        add(seccomp.ALLOW, name, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        add(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.MASKED_EQ, _INT, command))
    # Setting given times does nothing, for shutil.copy2. Setting "now" fails, or Path.touch makes no file.
    add(seccomp.ERRNO(0), "utimensat", seccomp.Arg(2, seccomp.NE, 0))
    # Limits can be read but not set.
    add(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def _allowed_arguments() -> Iterator[tuple[str, int, int, int]]:
    """Calls that are allowed if one argument, under a mask, has a value."""
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
        yield name, flags, os.O_TRUNC, 0
        yield name, flags, os.O_ACCMODE, os.O_WRONLY
        yield name, flags, os.O_ACCMODE, os.O_RDWR
    # Shared anonymous memory outlives its mapping, and so would escape the limit.
    yield "mmap", 3, mmap.MAP_SHARED, 0
    yield "mmap", 3, mmap.MAP_ANONYMOUS, 0
    yield "clone", 0, _CLONE_ESCAPES, 0
    # A datagram socket could send to any address.
    yield "socketpair", 1, 0xF, socket.SOCK_STREAM
    yield "kill", 0, _INT, 0
    for name in ("kill", "tgkill"):
        yield name, 0, _INT, _OWN_PID
    yield from (("fcntl", 1, _INT, command) for command in _FCNTL)
    yield from (("ioctl", 1, _INT, request) for request in _IOCTL)
    yield from (("prctl", 0, _INT, option) for option in (libc.PR_SET_NAME, libc.PR_GET_NAME))


def restrict(compiled: bytes) -> None:
    """Put this thread, and what it starts, under the filter."""
    instructions = compiled.replace(struct.pack("=I", _OWN_PID), struct.pack("=I", os.getpid()))
    program = _Program(len(instructions) // 8, instructions)
    libc.prctl(libc.PR_SET_SECCOMP, libc.SECCOMP_MODE_FILTER, ctypes.addressof(program))
