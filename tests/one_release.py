"""Acting on the release `one`, which the tests of a course's rules set."""

from term import (
    answers,
    rows,
    write_assignment,
)

from stepmark import api

PENALTY = "late = { penalty = 0.3 }"
HARD = "late = { closes_after_hours = 0 }"


def generate(rules="", **options):
    write_assignment("one", rules, **options)
    api.generate("one.toml", "roster.csv", "one", jobs=1)


def key(student, right=4):
    return answers("one", student, right)


def publish(instructor, results):
    assert instructor.post("one", "/instructor/publish", results=results).status_code == 303


def sees_anything(student):
    return any(student.get("one", path).status_code == 200 for path in ("/results", "/solutions", "/appeals"))


def deliver_feedback(**options):
    api.deliver("one", "mail-merge", "mail.csv", feedback="one-results", jobs=1, **options)
    return [row["student_id"] for row in rows("mail.csv")]
