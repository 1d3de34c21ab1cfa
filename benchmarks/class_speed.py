"""Times `autograder grade` on a generated class, beside stock nbgrader and the floor. Linux only.

python -m benchmarks.class_speed --size 200 --large 2000 --nbgrader 10
python -m benchmarks.class_speed --size 0 --earlier ../an-earlier-checkout

Run it from a course's folder, on a machine that is doing nothing else. The sandbox is on, the cache is off,
feedback pages are written, and start-up counts.
"""

import argparse
import compileall
import ctypes
import json
import platform
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

import autograder
from autograder.config import CONFIG_NAME
from autograder.course import Course
from autograder.workers.local import usable_processors
from benchmarks import class_cases
from benchmarks.class_generator import generate
from benchmarks.class_peers import CASES, NbgraderCourse, floor_cpu_seconds


@dataclass(frozen=True)
class Timed:
    started: float
    wall: float
    cpu: float
    """Of the command and of all that it started."""
    main_mb: float
    worker_mb: float
    """The peak resident memory of the largest judging process."""


def timed(command: list[str], **options) -> Timed:
    pr_set_child_subreaper = 36  # so that orphans' CPU time is counted too
    ctypes.CDLL(None).prctl(pr_set_child_subreaper, 1)
    cpu_before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.time()
    main_mb = worker_mb = 0.0
    others = set(psutil.Process().children())
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        while process.returncode is None:
            with suppress(psutil.Error):
                main = psutil.Process(process.pid)
                main_mb = max(main_mb, main.memory_info().rss / 2**20)
                for child in main.children(recursive=True):
                    if "autograder.workers.worker" in " ".join(child.cmdline()):
                        worker_mb = max(worker_mb, child.memory_info().rss / 2**20)
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    wall = time.time() - started
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed with exit code {process.returncode}")
    while orphans := set(psutil.Process().children()) - others:
        psutil.wait_procs(orphans)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_before
    return Timed(started, wall, cpu, main_mb, worker_mb)


def show(label: str, value: str, target: str = "") -> None:
    print(f"{label:<50}{value}{f'   (target: {target})' if target else ''}", flush=True)


def compile_package(folder: Path) -> None:
    """As pip does on installing a wheel. A checkout may have no bytecode, and be told to write none."""
    compileall.compile_dir(folder, quiet=2)


def demo_beside(earlier: Path, work: Path, rounds: int = 5) -> None:
    """`make demo`'s grading, by turns here and in another checkout, which has its own .venv."""
    compile_package(earlier / "autograder")
    programs = {
        Path.cwd(): Path(sys.executable).with_name("autograder"),
        earlier: earlier / ".venv/bin/autograder",
    }
    runs: dict[Path, list[Timed]] = {root: [] for root in programs}
    for number in range(rounds):
        for at, (root, program) in enumerate(programs.items()):
            command = [
                program,
                "grade",
                "logistic_regression",
                "examples/demo_class",
                "--lang",
                "en",
                "--no-cache",
            ]
            command += ["--out", work / f"demo-{at}-{number}"]
            with (work / "log.txt").open("a") as log:
                runs[root].append(timed([str(part) for part in command], cwd=root, stderr=log))
    (wall, cpu), (earlier_wall, earlier_cpu) = (
        (statistics.median(run.wall for run in own), statistics.median(run.cpu for run in own))
        for own in runs.values()
    )
    show(f"the demo class, median of {rounds}", f"{wall:.2f} s, {cpu:.1f} s CPU")
    show("  in the earlier checkout", f"{earlier_wall:.2f} s, {earlier_cpu:.1f} s CPU")
    show("  our time / its time", f"{wall / earlier_wall:.2f}", "at most 0.7")


class Benchmark:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.course, self.assignment = Course.find(None), options.assignment
        self.size, self.jobs, self.work = options.size, options.jobs, work
        self.checks = self.course.checks(self.assignment)
        generate(self.course, self.assignment, work / "class", self.size)
        self.notebooks = sorted((work / "class").glob("*/*.ipynb"))
        self.ours = self.grade("class", "--no-cache")

    def grade(self, name: str, *flags: str) -> Timed:
        places = [self.work / name, "--out", self.work / f"{name}-out", "--jobs", self.jobs]
        command = [Path(sys.executable).with_name("autograder"), "grade", self.assignment, *places, *flags]
        with (self.work / "log.txt").open("a") as log:
            return timed([str(part) for part in command], stderr=log)

    def statuses(self, name: str, student: str) -> dict[str, str]:
        result = json.loads((self.work / f"{name}-out" / student / "result.json").read_bytes())
        return {exercise["id"]: exercise["status"] for exercise in result["exercises"]}

    def throughput(self) -> None:
        ours = self.ours
        show(
            f"sigmagrade, {self.size} submissions, {self.jobs} jobs",
            f"{ours.wall:.1f} s, {ours.cpu:.1f} s CPU",
        )
        show("  per submission", f"{ours.wall / self.size:.3f} s, {ours.cpu / self.size:.3f} s CPU")
        found = Counter(
            s for path in self.notebooks for s in self.statuses("class", path.parent.name).values()
        )
        show("  answers", ", ".join(f"{count} {status}" for status, count in found.most_common()))
        rerun = self.grade("class")
        show("unchanged rerun / first run", f"{rerun.wall / ours.wall:.3f} ({rerun.wall:.2f} s)", "under 0.1")

    def changed_course(self, name: str, **settings: dict) -> str:
        """A copy of the course, with these parts of its configuration replaced."""
        root = shutil.copytree(self.course.root / "reference", self.work / name / "reference").parent
        config = yaml.safe_load((self.course.root / CONFIG_NAME).read_bytes())
        (root / CONFIG_NAME).write_text(yaml.safe_dump(config | settings), encoding="utf-8")
        return str(root)

    def after_one_change(self) -> None:
        check = next(own for own in reversed(self.checks.exercises) if own.spec.kind == "function")
        assignments = self.course.config.model_dump(mode="json", exclude_unset=True)["assignments"]
        assignments[self.assignment] = (assignments[self.assignment] or {}) | {
            "points": {check.id: check.points + 1}
        }
        run = self.grade("class", "--course", self.changed_course("changed", assignments=assignments))
        show(f"after a change to {check.id} / first run", f"{run.wall / self.ours.wall:.2f}", "at most 0.35")

    def beside_the_floor(self) -> None:
        limits = self.course.config.limits.model_dump() | {"fault_search": 0}
        ours = self.grade("class", "--no-cache", "--course", self.changed_course("plain", limits=limits))
        show("without the search for faulty lines", f"{ours.wall:.1f} s, {ours.cpu:.1f} s CPU")
        show("  the time with it / without", f"{self.ours.wall / ours.wall:.2f}", "at most 1.25")
        class_cases.export(self.checks, self.work / CASES)
        floor = floor_cpu_seconds(
            self.notebooks, self.work / CASES, self.course.release_folder(self.assignment)
        )
        show("floor, per submission", f"{floor / self.size:.3f} s CPU")
        show("  our CPU time / the floor's", f"{ours.cpu / floor:.2f}", "at most 1.8")

    def beside_nbgrader(self, size: int) -> None:
        sample = self.notebooks[:size]
        released = self.course.release_folder(self.assignment) / f"{self.assignment}.ipynb"
        points = {exercise.id: exercise.points for exercise in self.checks.exercises}
        peer = NbgraderCourse(self.work / "nbgrader", released, points, self.work / CASES)
        # With nothing to grade, so that a small sample is not charged for the start-up.
        start_up = timed([sys.executable, "-m", "nbgrader", "autograde", "--help"], **peer.process_options)
        run = timed(peer.autograde_command(sample), **peer.process_options)
        wall, cpu = (run.wall - start_up.wall) / len(sample), (run.cpu - start_up.cpu) / len(sample)
        show(f"nbgrader, per submission of {len(sample)}", f"{wall:.2f} s, {cpu:.2f} s CPU")
        ratio = wall / (self.ours.wall / self.size)
        show("  our throughput / nbgrader's", f"{ratio:.1f}", "at least 32")
        show("  the same per core", f"{ratio / min(self.jobs, usable_processors()):.1f}")
        show("  nbgrader's CPU time / ours", f"{cpu / (self.ours.cpu / self.size):.1f}")
        verdicts = [
            passed == (self.statuses("class", path.parent.name)[name] == "passed")
            for path in sample
            for name, passed in peer.passed(path.parent.name).items()
        ]
        show("  its asserts agree with our verdicts", f"{sum(verdicts)} of {len(verdicts)}")

    def hanging(self) -> None:
        hangers = generate(self.course, self.assignment, self.work / "hanging", self.size, hanging=True)
        run = self.grade("hanging")
        stopped = sum("limit" in self.statuses("hanging", student).values() for student in hangers)
        pages = (self.work / "hanging-out").glob("*/result.json")
        others = max(path.stat().st_mtime for path in pages if path.parent.name not in hangers) - run.started
        show(f"a tenth hanging ({stopped} of {len(hangers)} stopped)", f"{run.wall:.1f} s")
        show(
            "  until the others are done / with none hanging",
            f"{others / self.ours.wall:.2f} ({others:.1f} s)",
        )
        show("  CPU time that the hanging took", f"{run.cpu - self.ours.cpu:.1f} s")
        busy = [f"{each.cpu / each.wall / self.jobs:.0%}" for each in (run, self.ours)]
        show("  how busy the cores were / with none hanging", " / ".join(busy))

    def growth(self, size: int) -> None:
        generate(self.course, self.assignment, self.work / "large", size)
        small, large = self.ours, self.grade("large")
        show(f"sigmagrade, {size} submissions", f"{large.wall:.1f} s, {large.cpu:.1f} s CPU")
        ratio = (large.wall / size) / (small.wall / self.size)
        show(f"  time per submission / that at {self.size}", f"{ratio:.2f}", "at most 1.1")
        marginal = (large.cpu - small.cpu) / (size - self.size)
        show("  each further submission", f"{marginal:.3f} s CPU")
        show("  memory of the main process", f"{small.main_mb:.0f} MB -> {large.main_mb:.0f} MB", "flat")
        show("  memory of a judging process", f"{small.worker_mb:.0f} MB -> {large.worker_mb:.0f} MB", "flat")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--size", type=int, default=200, help="the class, or 0 for none (default: 200)")
    parser.add_argument("--large", type=int, default=0, help="a second class, to measure growth")
    parser.add_argument(
        "--nbgrader",
        type=int,
        default=10,
        help="how many it grades, of logistic_regression only (default: 10)",
    )
    parser.add_argument("--no-hanging", action="store_true", help="skip the class in which a tenth hangs")
    parser.add_argument("--no-peers", action="store_true", help="skip the floor and nbgrader")
    parser.add_argument("--earlier", type=Path, help="another checkout, to time the demo class beside")
    parser.add_argument("--jobs", type=int, default=usable_processors())
    parser.add_argument("--assignment", default="logistic_regression")
    parser.add_argument("--keep", type=Path, help="a new folder in which the classes, results and logs stay")
    options = parser.parse_args()
    if 0 < options.large <= options.size:
        parser.error("--large must be above --size")
    print(f"{usable_processors()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch) / "work").resolve()
        work.mkdir(parents=True)
        compile_package(Path(autograder.__file__).parent)
        if options.earlier:
            demo_beside(options.earlier.resolve(), work)
        if not options.size:
            return
        benchmark = Benchmark(options, work)
        benchmark.throughput()
        benchmark.after_one_change()
        if not options.no_peers:
            benchmark.beside_the_floor()
        if options.nbgrader and not options.no_peers and options.assignment == class_cases.ASSERTED:
            benchmark.beside_nbgrader(options.nbgrader)
        if not options.no_hanging:
            benchmark.hanging()
        if options.large:
            benchmark.growth(options.large)


if __name__ == "__main__":
    main()
