"""Declarations that are legal, but do not do what their author expects."""

from autograder.checks.code import CodeSpec
from autograder.engine import Checks
from autograder.verify.findings import Finding, Step


def check_cases(checks: Checks) -> Step:
    findings = []
    for check in checks.exercises:
        if isinstance(check.spec, CodeSpec) and not any(case.hidden for case in check.spec.all_cases()):
            text = "no case is hidden, so the public results could be copied. Draw some inputs from rng"
            findings.append(Finding("warning", f"{check.id}: {text}."))
        findings += [Finding("fault", f"{check.id}: {fault}") for fault in check.spec.faults()]
    specs = [check.spec for check in checks.exercises if isinstance(check.spec, CodeSpec)]
    hidden = [case.hidden for spec in specs for case in spec.all_cases()]
    return Step("Cases", f"{hidden.count(False)} public and {hidden.count(True)} hidden", findings)
