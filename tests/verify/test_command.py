from click.testing import CliRunner

from autograder.cli import main
from autograder.sandbox import sandbox_problem
from autograder.verify.limits import measure
from autograder.verify.mutation import check_mutants
from autograder.verify.run import verify


def test_new_course_passes_until_it_is_broken(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, [*arguments, "--course", str(tmp_path)], catch_exceptions=False)

    command = ["verify", "--seeds", "1", *(["--no-sandbox"] if sandbox_problem() else [])]
    assert CliRunner().invoke(main, ["init", str(tmp_path)]).exit_code == 0
    fresh = run(*command)
    assert fresh.exit_code == 0, fresh.output
    assert "has not been built yet" in fresh.output

    (tmp_path / "reference/starter/more.py").write_text("import no_such_library")
    broken = run(*command)
    assert broken.exit_code == 1
    assert "more.py, line 1" in broken.output


def test_no_mutant_of_the_first_assignment_survives(assignment, checks, launcher):
    usages = measure(assignment, checks, [check.id for check in checks.exercises], launcher)
    step = check_mutants(assignment, checks, usages, launcher)
    assert {finding.severity for finding in step.findings} == {"note"}, step.findings


def test_second_assignment(course, launcher):
    steps = list(verify(course, "xor_network", launcher, seeds=0, mutants=False))
    assert [finding for step in steps for finding in step.findings if finding.severity == "fault"] == []
    assert "Right answers" in [step.name for step in steps]
