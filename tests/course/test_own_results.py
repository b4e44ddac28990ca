"""What a student is shown of their term agrees with the gradebook."""

from fractions import Fraction
from pathlib import Path

from stepmark import api
from stepmark.course.course_file import read_course_file
from stepmark.course.releases.record import class_record
from stepmark.course.reports.own_results import own_result, standing
from stepmark.course.store.entries import now

COURSE = """roster = "roster.csv"
missing = "zero"
[[release]]
assignment = "homework.toml"
[[release]]
assignment = "exam.toml"
on_paper = false
excused = ["00417"]
[[release]]
assignment = "resit.toml"
resit_of = "exam"
"""


def test_staying_away_from_a_resit_is_no_zero_in_the_standing(course):
    names = ("homework", "exam", "resit")
    for name in names:
        Path(f"{name}.toml").write_text(f'title = "{name}"\n[[exercise]]\nid = "vectors"\npoints = 4\n')
    Path("course.toml").write_text(COURSE)
    api.generate("course.toml", jobs=1)
    results = []
    for name in names:
        api.override(name, "00417" if name == "homework" else "00418", 3, "On paper")
        api.publish(name)
        with class_record(name) as (record, people):
            student = people.require("00417")
            results.append(own_result(record, student, now()))
    assert standing(read_course_file(Path("course.toml")), student, results) == Fraction(3, 4)
