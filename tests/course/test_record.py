import multiprocessing
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import classroom
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from databases import emptied, postgres_server
from sqlalchemy import text
from worker_jobs import submit_often

from stepmark import api
from stepmark.course.releases.record import open_record
from stepmark.course.releases.release import open_release
from stepmark.course.store import database, schema
from stepmark.course.store.entries import Extension, Fault, Mark, Override, State, now, pack
from stepmark.engine.arithmetic import Fraction
from stepmark.support.workers import CAN_FORK

at = datetime.fromisoformat


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def opened(request, release):
    if request.param == "postgres":
        (release / "private/database").write_text(emptied(request.getfixturevalue("postgres")))
    opened = open_release(release)[0]
    return replace(opened, assignment=opened.assignment.model_copy(update={"due": "2027-03-01T23:59-05:00"}))


def test_entries_come_back_exactly(opened):
    hostile = "'); DROP TABLE marks; -- η\0\r\n"
    mark = Mark("00417", "graded", Fraction(10, 3), None, "{}", "stamp")
    override = Override("00417", "vectors", "", Fraction(1, 3), Fraction(2), "100% 'fair'")
    with open_record(opened) as record:
        sent = record.submit("00417", {}, hostile, time=at("2027-03-01T10:00+02:00"))
        record.marks.save([replace(mark, score=None)])
        record.marks.save([mark])
        record.save_overrides([override])
    with open_record(opened) as record:
        assert record.submissions() == [sent] and sent.text == hostile
        assert (record.marks.read(), record.overrides("00417")) == ([mark], [override])
        assert not record.submissions("00418") and not record.trial().marks.read()
        assert not replace(record, release=replace(opened, id="other")).submissions()


def test_deadlines_with_extensions(opened):
    with open_record(opened) as record:
        record.save_extensions(
            [Extension("00417", at("2027-03-05T12:00Z")), Extension("00418", at("2027-01-01T12:00Z"))]
        )
        assert record.allowance("00417").deadline == at("2027-03-05T12:00Z")
        assert (
            record.allowance("00418").deadline
            == record.allowance("00419").deadline
            == at("2027-03-02T04:59Z")
        )


def test_a_failed_transaction_changes_nothing(opened):
    with open_record(opened) as record:
        with pytest.raises(KeyboardInterrupt), record.transaction():
            record.submit("00417", {}, "inner = 1", now())
            assert len(record.submissions()) == 1
            raise KeyboardInterrupt
        assert record.submissions() == []


def test_processes_create_one_record_and_keep_to_the_attempt_limit(opened):
    opened = replace(opened, assignment=opened.assignment.model_copy(update={"attempts": 11, "due": None}))
    with multiprocessing.get_context("fork" if CAN_FORK else "spawn").Pool(4) as pool:
        receipts = [
            each for some in pool.starmap(submit_often, [(opened, at) for at in range(4)], 1) for each in some
        ]
    with open_record(opened) as record:
        assert len(receipts) == 11 and {each.receipt for each in record.submissions()} == set(receipts)


def test_the_migrations_build_the_schema(opened):
    with open_record(opened) as record, record.transaction() as connection:
        schema.metadata.drop_all(connection)
        connection.execute(text(f"DROP TABLE {database.VERSION_TABLE}"))
        database.upgrade(connection)
        context = MigrationContext.configure(connection, opts={"version_table": database.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == database.revisions()[-1]


def test_a_later_migration_keeps_the_work_and_an_older_version_refuses(opened, tmp_path, monkeypatch):
    with open_record(opened) as record:
        sent = record.submit("00417", {}, "inner = 1", now())
    later = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (later / "versions/9999.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', '{database.revisions()[-1]}'\n"
        "def upgrade(): op.execute('CREATE TABLE later (id INTEGER)')\n"
    )
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", later)
        with open_record(opened) as record, record.transaction() as connection:
            assert connection.scalar(text("SELECT count(*) FROM later")) == 0
            assert record.submissions() == [sent]
    with pytest.raises(api.InputError, match="newer Stepmark"):
        open_record(opened)


def test_sqlite_is_durable_and_damage_is_reported(release):
    with open_record(open_release(release)[0]) as record, record.transaction() as connection:
        pragmas = [connection.scalar(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous")]
    assert pragmas == ["wal", 2]
    (release / "private/record.sqlite").write_text("not a database" * 100)
    with pytest.raises(api.StepmarkError, match=r"record\.sqlite: the record cannot be used"):
        open_record(open_release(release)[0])


def test_other_commands_load_no_database_code_and_a_current_record_no_alembic(release):
    script = """
import pathlib, sys, stepmark.api, stepmark.cli
assert "sqlalchemy" not in sys.modules
from stepmark.course.releases import release
from stepmark.course.releases.record import open_record
for _ in range(2): open_record(release.open_release(pathlib.Path("release"))[0]).close()
assert "alembic" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_class_moves_to_postgres_and_back(release, postgres, run):
    classroom.grade(classroom.put("in", {"a": classroom.full("00417")}))
    api.override("release", "00418", 1, "Paper")
    run("move-record", "release", emptied(postgres))
    (release / "private/record.sqlite").unlink()
    results = classroom.grade(classroom.put("late", {"b": classroom.partial("00419")}))
    assert classroom.scores(results) == [6, 1, 2] and len(results.moves) == 2
    run("move-record", "release", "sqlite")
    emptied(postgres)
    assert classroom.scores(classroom.regrade()) == [6, 1, 2]


def test_a_bad_database_url_is_refused_without_its_password(release, tmp_path, run):
    pytest.importorskip("psycopg")
    for url in ("mysql://me:hush@/x", f"postgresql://me:hush@/x?host={tmp_path}"):
        assert "hush" not in run("move-record", "release", url, status=2)
    assert not (release / "private/database").exists()


def test_sentences_on_record_become_states_and_faults(opened):
    withdrawn, handed_in = "was withdrawn by the instructor: names no student", State.HANDED_IN
    cases = [
        (None, False, handed_in, None),
        (None, True, State.ACCEPTED, None),
        (withdrawn, False, State.WITHDRAWN, None),
        (withdrawn, True, State.ACCEPTED, None),
        ("names the student '00418' but was handed in as '00417'", True, State.ACCEPTED, Fault.MISNAMED),
        ("names the student '9', who is not in the release", False, handed_in, Fault.UNMATCHED),
        ("names more than one student", False, handed_in, Fault.SEVERAL_STUDENTS),
        (
            "was uploaded by 'A', whom the worksheet shows not to be in the release",
            False,
            handed_in,
            Fault.OUTSIDER,
        ),
        ("is for the release abc, and this is def", False, handed_in, Fault.OTHER_RELEASE),
        ("is a PDF; save the answers as plain text", False, handed_in, Fault.UNREADABLE),
    ]
    insert = text(
        "INSERT INTO submissions (release, student_id, receipt, source, name, digest, sheet, batch, origin,"
        " problem, accepted, packed) VALUES (:release, '00417', :receipt, 'moodle',"
        " 'A_5_assignsubmission_file/a', '', 1, 0, '', :problem, :accepted, :packed)"
    )
    with open_record(opened) as record, record.transaction() as connection:
        schema.metadata.drop_all(connection)
        connection.execute(text(f"DROP TABLE {database.VERSION_TABLE}"))
        database.upgrade(connection, "0004")
        for at, (problem, accepted, *_now) in enumerate(cases):
            row = {"receipt": str(at), "problem": problem, "accepted": accepted}
            connection.execute(insert, row | {"release": opened.id, "packed": pack("inner = 1")})
    with open_record(opened) as record:
        found = record.submissions()
    assert [(each.state, each.fault) for each in found] == [case[2:] for case in cases]
    assert {(each.account, each.text) for each in found} == {("5", "inner = 1")}
    assert (found[2].problem, found[4].named) == (withdrawn, "00418")


def test_withdrawn_work_that_is_accepted_for_a_while_stays_withdrawn(release):
    [file] = classroom.grade(classroom.put("in", {"a.txt": classroom.full("00417")})).files
    api.withdraw("release", "00417", file.receipt, "By mistake")
    accepted = api.accept("release", "00417", file.receipt)
    assert classroom.scores(classroom.regrade())[0] == 6
    api.withdraw("release", "00417", accepted.receipt, "After all")
    assert classroom.scores(classroom.grade())[0] == "missing"
