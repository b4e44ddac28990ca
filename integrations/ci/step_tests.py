"""A pytest test for each check."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from ...support.errors import StepmarkError
from ...support.phrases import printable
from .outcomes import Check, Outcome, outcomes
from .proofreading import proofread


class StepTest(pytest.Item):
    def __init__(self, *, check: Check, file: str | None, **options: Any) -> None:
        super().__init__(**options)
        self.check, self.file = check, file
        if check.state == "skipped":
            self.add_marker(pytest.mark.skip(reason=printable(check.message)))

    def runtest(self) -> None:
        if self.check.state != "passed":
            place = f"{self.file}:{self.check.line}: " if self.check.line else ""
            pytest.fail(printable(place + self.check.message), pytrace=False)

    def reportinfo(self) -> tuple[Path | str, int, str]:
        return self.file or self.path, (self.check.line or 1) - 1, self.nodeid


class StudentTests(pytest.Collector):
    def __init__(self, *, outcome: Outcome, **options: Any) -> None:
        super().__init__(**options)
        self.outcome = outcome

    def collect(self) -> Iterator[StepTest]:
        for check in self.outcome.checks:
            yield StepTest.from_parent(self, name=printable(check.name), check=check, file=self.outcome.file)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session):
        results, answers = map(collector.config.getoption, ("stepmark_results", "stepmark_answers"))
        try:
            found = [*(outcomes(results) if results else ()), *([proofread(answers)] if answers else ())]
        except StepmarkError as error:
            raise pytest.UsageError(str(error)) from None
        report.result += [
            StudentTests.from_parent(collector, name=name, nodeid=name, outcome=outcome)
            for outcome in found
            if (name := printable(outcome.student))
        ]
    return report
