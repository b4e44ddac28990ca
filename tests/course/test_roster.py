import pytest

from stepmark.api import InputError
from stepmark.course.roster import read_roster

CLEAN = 'student_id,name\n00417,"Café, group ""B"""\n00418,Synthetic Two\n'


def read(tmp_path, data, code_page="cp1252"):
    (tmp_path / "roster.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_roster(tmp_path / "roster.csv", code_page)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Class list\n\n" + CLEAN.replace("student_id,name", "Student ID,NAME").replace("\n0", "\n,\n0"),
        'student_id;name\n00417;"Café, group ""B"""\n00418;Synthetic Two\n',
        'name\tID number\n"Café, group ""B"""\t00417\nSynthetic Two\t00418\n',
    ],
)
def test_rosters_as_people_save_them(tmp_path, data):
    students = [(each.id, each.name) for each in read(tmp_path, data).students]
    assert students == [("00417", 'Café, group "B"'), ("00418", "Synthetic Two")]


def test_a_code_page_is_named_with_a_name_as_read(tmp_path):
    [note] = read(tmp_path, "student_id,name\n1,Żółć\n".encode("cp1250"), "cp1250").notes
    assert "cp1250" in note and "Żółć" in note


def test_short_utf8_is_not_taken_for_a_code_page(tmp_path):
    assert read(tmp_path, "id,name\n1,¼", "cp1250").students[0].name == "¼"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student_id\nab\nAB\n", "rows 2 and 3: both have the id"),
        ("student_id,name\n1,a\n,b\n", "row 3: the student's student_id is empty"),
        ("studnet_id,name\n1,a\n", "is 'studnet_id' meant to be it"),
        ("student_id,name\n1,a,b\n", "row 2: has more cells than the header"),
        ("student_id,name\n", "lists 0 students"),
    ],
)
def test_doubtful_rosters_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
