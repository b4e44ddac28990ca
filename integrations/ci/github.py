"""A GitHub Actions job summary, and annotations on the lines of answer files."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

from ...support.phrases import printable
from .outcomes import Check, Outcome

# GitHub drops a summary of over 1 MiB, and shows ten annotations of each level from a step.
MOST_SUMMARY_BYTES = 900_000
MOST_ANNOTATIONS = 10
LONGEST_MESSAGE = 500


@dataclass(frozen=True)
class GitHubReport:
    summary: str  # Markdown
    annotations: list[str]  # workflow commands, to be printed


def github_report(outcomes: Iterable[Outcome]) -> GitHubReport:
    """Everyone's result comes before anyone's details, if there is not room for both."""
    rows, details, detail_bytes = [], [], 0
    annotations: dict[str, list[str]] = {"error": [], "warning": []}
    for outcome in outcomes:
        passed = f"{outcome.count('passed')} of {len(outcome.checks)}"
        rows.append(_row(outcome.student, outcome.summary, passed))
        unpassed = [check for check in outcome.checks if check.state != "passed"]
        if unpassed and detail_bytes < MOST_SUMMARY_BYTES:
            details.append(_details(outcome, unpassed))
            detail_bytes += len(details[-1].encode())
        for check in unpassed:
            level = "warning" if check.state == "skipped" else "error"
            if len(annotations[level]) < MOST_ANNOTATIONS:
                annotations[level].append(_annotation(level, outcome, check))
    summary, room = [], MOST_SUMMARY_BYTES
    head = "## Stepmark\n\n<table>\n" + _row("Student", "Result", "Checks passed", tag="th")
    for pieces, end in (([head, *rows], "</table>\n\n"), (details, "")):
        for piece in pieces:
            room -= len(piece.encode())
            if room > 0:
                summary.append(piece)
        summary.append(end)
    summary.append("" if room > 0 else "There is no room here for the rest; see the results folder.\n")
    return GitHubReport("".join(summary), annotations["error"] + annotations["warning"])


def _text(text: str) -> str:
    """Markdown is not read inside an HTML block, which only an empty line could end."""
    return escape(printable(text[:LONGEST_MESSAGE]))


def _row(*cells: str, tag: str = "td") -> str:
    return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>\n"


def _details(outcome: Outcome, checks: list[Check]) -> str:
    rows = "".join(_row(check.name, str(check.line or ""), check.message) for check in checks)
    title = f"{_text(outcome.student)}: {len(checks)} not passed"
    head = _row("Check", "Line", "Why", tag="th")
    return f"<details><summary>{title}</summary><table>\n{head}{rows}</table></details>\n\n"


def _annotation(level: str, outcome: Outcome, check: Check) -> str:
    properties = {"file": outcome.file, "line": check.line, "title": f"{outcome.student} {check.name}"}
    listed = ",".join(
        f"{name}={_data(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{level} {listed}::{_data(check.message[:LONGEST_MESSAGE])}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")
