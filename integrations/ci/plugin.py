"""The pytest plugin. Until one of its options is given, it loads nothing else and collects nothing."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("stepmark")
    group.addoption(
        "--stepmark-results", metavar="RESULTS", help="A test per student and step, from grading."
    )
    group.addoption("--stepmark-answers", metavar="FILE", help="A test per step that its answer can be read.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("stepmark_results") or config.getoption("stepmark_answers"):
        from . import step_tests

        config.pluginmanager.register(step_tests)
