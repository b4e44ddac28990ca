import gc
import os
import random
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import settings
from term import DAY, DUE

from stepmark import api
from stepmark.cli import main
from stepmark.course.store import entries
from stepmark.support.workers import all_cores

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ASSIGNMENT = """title = "Week 3"

[[exercise]]
id = "vectors"
points = 2

[[exercise]]
id = "backprop-step"
points = 4
"""
ROSTER = "student_id,name\n00417,Synthetic One\n00418,Synthetic Two\n00419,Synthetic Three\n"


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return all_cores() + 1  # one is usually waiting for a browser or the disk


def pytest_collection_finish():
    """Or each search for cycles would go through every library and every test."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


@pytest.fixture(autouse=True)
def seeded_secrets(monkeypatch):
    """A release that is given no secret gets the same numbers in every run."""
    stream = random.Random(2)
    seeded = SimpleNamespace(token_hex=lambda size: stream.randbytes(size).hex())
    monkeypatch.setattr("stepmark.course.releases.generation.secrets", seeded)


@pytest.fixture
def run():
    """Runs the command line, checks its exit status and returns what it printed."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout if status == 0 else result.output

    return run


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The current folder, holding an assignment, a roster and a secret."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week.toml").write_text(ASSIGNMENT)
    (tmp_path / "roster.csv").write_text(ROSTER)
    (tmp_path / "secret.txt").write_text("a secret for tests only\n")
    return tmp_path


@pytest.fixture
def release(course):
    api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt")
    (course / "in").mkdir()
    return course / "release"


@pytest.fixture
def clock(monkeypatch):
    """Commands and servers in this process take `clock.present` for the time. It starts a day before DUE."""

    class Clock(datetime):
        present = DUE - DAY

        @classmethod
        def now(cls, tz=None):
            cls.present += timedelta(microseconds=100)  # no two things happen at once
            return cls.present

    monkeypatch.setattr(entries, "datetime", Clock)
    return Clock


@pytest.fixture
def serve():
    """Makes an application for releases or course files, which is closed after the test."""
    from stepmark.web.app import create_app

    apps = []

    def serve(*sources):
        apps.append(create_app(sources))
        return apps[-1]

    yield serve
    for app in apps:
        app.extensions["stepmark"].close()


def _failed_if_skipped_in_ci(report):
    """There everything is installed, so a skip would hide a check that no longer runs."""
    if os.environ.get("CI") == "true" and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"With CI=true no test may skip. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped_in_ci((yield))


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """An empty current folder, which also takes the user's settings. Secrets are the same in every run."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("APPDATA", str(tmp_path))
    stream = random.Random(1)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: stream.randbytes(size).hex())


@pytest.fixture(scope="session")
def sandbox():
    from stepmark.support.sandbox.calls import why_no_sandbox

    if cause := why_no_sandbox():
        pytest.skip(cause)
