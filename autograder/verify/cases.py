"""Declarations that are legal, but do not do what their author expects."""

import pkgutil

from autograder.checks.specs import CodeSpec
from autograder.engine import Checks
from autograder.verify.findings import Finding, Step


def check_cases(checks: Checks) -> Step:
    specs = {check.id: check.spec for check in checks.exercises if isinstance(check.spec, CodeSpec)}
    findings = []
    for name, spec in specs.items():
        if not any(case.hidden for case in spec.cases):
            text = "no case is hidden, so the public results could be copied. Draw some inputs from rng"
            findings.append(Finding("warning", f"{name}: {text}."))
        findings += [
            Finding("fault", f"{name}: forbid names {path}, which does not exist, so it forbids nothing.")
            for path in spec.forbid
            if not _exists(path)
        ]
    hidden = [case.hidden for spec in specs.values() for case in spec.cases]
    return Step("Cases", f"{hidden.count(False)} public and {hidden.count(True)} hidden", findings)


def _exists(path: str) -> bool:
    try:
        return callable(pkgutil.resolve_name(path))
    except (ImportError, AttributeError, ValueError):
        return False
