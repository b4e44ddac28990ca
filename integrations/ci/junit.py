"""JUnit XML: a suite per student and a test per step."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from ...support.phrases import printable
from .outcomes import Outcome

_TAGS = {"failed": "failure", "error": "error", "skipped": "skipped"}


def junit_xml(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """In pieces, so that a large class is never held whole."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="stepmark">\n'
    for outcome in outcomes:
        yield tostring(_suite(outcome), encoding="unicode") + "\n"
    yield "</testsuites>\n"


def _suite(outcome: Outcome) -> Element:
    student = printable(outcome.student)
    counts = {
        "tests": len(outcome.checks),
        "failures": outcome.count("failed"),
        "errors": outcome.count("error"),
        "skipped": outcome.count("skipped"),
    }
    suite = Element("testsuite", {"name": student} | {name: str(count) for name, count in counts.items()})
    SubElement(SubElement(suite, "properties"), "property", name="result", value=outcome.summary)
    for check in outcome.checks:
        # GitLab drops tests that repeat a name, so each carries its student's id.
        case = SubElement(suite, "testcase", classname=student, name=f"{student} {printable(check.name)}")
        if outcome.file:
            case.set("file", printable(outcome.file))
        if check.line:
            case.set("line", str(check.line))
        if check.state != "passed":
            message = printable(check.message)
            SubElement(case, _TAGS[check.state], message=message).text = message
    return suite
