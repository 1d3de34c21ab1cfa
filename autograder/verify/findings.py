"""What `verify` finds, as plain data."""

from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["fault", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    severity: Severity
    text: str
    detail: str = ""
    """Lines to show below the text, such as a diff."""


@dataclass(frozen=True)
class Step:
    name: str
    summary: str
    findings: list[Finding] = field(default_factory=list)

    def count(self, severity: str) -> int:
        return sum(finding.severity == severity for finding in self.findings)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
