"""What marking concludes about one answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    NOT_ATTEMPTED = "not attempted"
    RIGHT = "right"
    NEARLY_RIGHT = "nearly right"
    NOT_YET = "not yet"


@dataclass(frozen=True)
class Finding:
    """A named mistake. A minor one leaves the idea right, and costs half the points."""

    id: str
    explanation: str
    minor: bool = False


@dataclass(frozen=True)
class Verdict:
    """`reason` is plain text: paragraphs apart by an empty line, code between backticks."""

    state: State
    reason: str
    findings: tuple[Finding, ...] = ()

    @property
    def passed(self) -> bool:
        return self.state is State.RIGHT

    @property
    def score(self) -> float:
        """The share of the problem's points that the answer earns."""
        return {State.RIGHT: 1.0, State.NEARLY_RIGHT: 0.5}.get(self.state, 0.0)

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(finding.id for finding in self.findings)


def failure(
    facts: str, findings: Sequence[Finding], more: Sequence[str] = (), *, complete: bool = False
) -> Verdict:
    """A verdict short of right. Half marks need minor findings that explain every fault."""
    nearly = complete and bool(findings) and all(finding.minor for finding in findings)
    explanations = [
        ("Apart from that: " if place else "") + finding.explanation
        for place, finding in enumerate(findings)
    ]
    paragraphs = [facts, *explanations, *more]
    reason = "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
    return Verdict(State.NEARLY_RIGHT if nearly else State.NOT_YET, reason, tuple(findings))
