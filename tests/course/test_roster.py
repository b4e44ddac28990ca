import pytest

from spreadsheets import ods, xlsx
from stepmark.api import InputError
from stepmark.course.people.enrolment import enrol
from stepmark.course.people.roster import read_roster

CLEAN = 'student_id,name\n00417,"Café, group ""B"""\n00418,Synthetic Two\n'
ROWS = [
    ["Class list"],
    [],
    ["Student ID", "Name"],
    ["00417", 'Café, group "B"'],
    [],
    ["00418", "Synthetic Two"],
]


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
        "sep=,\n" + CLEAN.replace("00417", '="00417"').replace("00418", "'00418"),
        CLEAN.replace("é", "e\u0301").replace("00418", "\u200b00418\xa0").replace("\n", "\r"),
        xlsx(ROWS),
        ods(ROWS),
    ],
    ids=range(11),
)
def test_rosters_as_people_save_them(tmp_path, data):
    students = [(each.id, each.name) for each in read(tmp_path, data).students]
    assert students == [("00417", 'Café, group "B"'), ("00418", "Synthetic Two")]


def test_a_code_page_is_named_with_a_name_as_read(tmp_path):
    [note] = read(tmp_path, "student_id,name\n1,Żółć\n".encode("cp1250"), "cp1250").notes
    assert "cp1250" in note and "Żółć" in note


def test_emails_do_not_become_ids_because_the_header_is_misread(tmp_path):
    greek = "Αριθμός μητρώου,Email\n00417,one@example.org\n".encode("cp1253")
    with pytest.raises(InputError, match=r"roster\.csv.*'Αριθμός μητρώου' is in cp1253"):
        read(tmp_path, greek, "cp1252")
    assert read(tmp_path, greek, "cp1253").students[0].id == "00417"
    assert (
        read(tmp_path, "Année,Email\n2,one@example.org\n".encode("cp1252")).students[0].id
        == "one@example.org"
    )


def test_short_utf8_is_not_taken_for_a_code_page(tmp_path):
    assert read(tmp_path, "id,name\n1,¼", "cp1250").students[0].name == "¼"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student_id\nab\nAB\n", "rows 2 and 3: both have the same id"),
        ("student_id,name\n1,a\n,b\n", "row 3: the student's student_id is empty"),
        ("studnet_id,name\n1,a\n", "is 'studnet_id' meant to be it"),
        ("student_id,name\n1,a,b\n", "row 2: has more cells than the header"),
        ("student_id\n1\n1.11520E+12\n", "row 3: .* a spreadsheet has rounded it"),
        ("ID number,email\n1,a@example.org\n,b@example.org\n", "row 3: the student's ID number is empty"),
        ("student_id,name\n1,a\nTotal,1\n", "row 3: the student's student_id is 'Total'; delete the row"),
        ("id,name\n1,a\n,b\n", "row 3: the student's id is empty"),
        ("student_id;name\n1;a\n2,b\n", "row 3: the whole row is in one cell"),
        ('student_id,name\n1,a\n"2;b",\n', "row 3: the whole row is in one cell"),
        ("student_id,name\n", "lists 0 students"),
    ],
)
def test_doubtful_rosters_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("First name,Last name,ID number,Email address,Groups", "utf-8-sig"),
        ("Name,Surname,ID number,Email address,Groups", "utf-8"),
        ("Μικρό/Βαπτιστικό όνομα,Επίθετο,Αναγνωριστικός αριθμός,Διεύθυνση ηλε.ταχυδρομείου,Ομάδες", "utf-8"),
        ("ΟΝΟΜΑ,ΕΠΩΝΥΜΟ,Α.Μ.,E-MAIL,ΤΜΗΜΑ", "cp1253"),
        ("Imię,Nazwisko,Numer ID,E-mail,Grupy", "cp1250"),
    ],
)
def test_moodle_exports(tmp_path, header, encoding):
    data = f"{header}\nSynthetic,One,00417,one@example.org,A\n".encode(encoding)
    [student] = read(tmp_path, data, encoding).students
    assert (student.id, student.name, student.email) == ("00417", "Synthetic One", "one@example.org")


def test_a_site_without_id_numbers_falls_back_on_the_email(tmp_path):
    text = "Identifier,Full name,ID number,Email address\nParticipant 71,Synthetic One,,one@example.org\n"
    [student] = read(tmp_path, text).students
    assert (student.id, student.identifier("participant")) == ("one@example.org", "71")


@pytest.mark.parametrize("points", ["    Points Possible", "Points Possible", "    Możliwe punkty"])
def test_a_canvas_export(tmp_path, points):
    text = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (55),Final Score\n"
        ",,,,,Manual Posting,\n"
        f"{points},,,,,10.00,(read only)\n"
        '"One, Synthetic",9001,00417,one@example.org,A,,\n'
        '"Student, Test",9002,,0a1b2c,A,,\n'
    )
    [student] = read(tmp_path, text).students
    assert (student.id, student.name) == ("00417", "One, Synthetic")
    assert (student.identifier("canvas_id"), student.email) == ("9001", "one@example.org")


@pytest.mark.parametrize(
    ("text", "groups", "email"),
    [
        ("ID number,Groups,Email address\n1,B,new@example.org\n", {"B"}, "new@example.org"),
        ("student_id,Section,EMAIL\n1,B,\n", {"B"}, "old@example.org"),
        ("student_id,group\n1,\n", set(), "old@example.org"),
        ("student_id,name\n1,a\n", {"A"}, "old@example.org"),
    ],
)
def test_a_later_roster_corrects_a_student_whatever_its_headers(tmp_path, text, groups, email):
    def students(text):
        (tmp_path / "roster.csv").write_text(text)
        return read_roster(tmp_path / "roster.csv", "cp1252").students

    enrolled = students("student_id,group,email\n1,A,old@example.org\n")
    [student] = enrol(enrolled, students(text), tmp_path).students
    assert (set(student.groups), student.email) == (groups, email)
