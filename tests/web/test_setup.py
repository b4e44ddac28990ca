"""Setting work, changing times and uploading a roster, through the pages' own forms."""

import re
import threading
import tomllib
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest
from browsing import assert_accessible, work
from hypothesis import given
from hypothesis import strategies as st
from served_course import (
    ASSISTANT,
    COURSE,
    HOMEWORK,
    INSTRUCTOR,
    ROSTER,
    WEEK,
    Instructor,
    ServedCourse,
    text_of,
    write_course,
)

from spreadsheets import ods, xlsx
from stepmark import api
from stepmark.course.releases.generation import stage
from stepmark.course.setup.changes import require_unchanged
from stepmark.course.setup.toml_edits import edited, with_entry
from stepmark.course.store.events import Kind
from stepmark.support.errors import InputError
from stepmark.support.new_process import in_new_process
from stepmark.web.queues import _STAFF_PATH

NEXT_ROSTER = """student_id,name,email
00417,Synthetic One,first@example.edu
00418,Synthetic Two,two@example.edu
00420,Synthetic <b>Four,four@example.edu
"""


@pytest.fixture
def teach(course, changes_here):
    opened = []

    def teach(*more, **files):
        write_course(*more, **files)
        opened.append(ServedCourse())
        return Instructor(opened[-1])

    yield teach
    for each in opened:
        each.site.close()


def files():
    paths = (each for each in Path().rglob("*") if each.is_file() and "course.private" not in each.parts)
    return {each: each.read_bytes() for each in paths}


def actors(kind, source="course.toml"):
    return [str(each.actor) for each in api.history(source).events if each.kind is kind]


def assert_generate_changes_nothing():
    before, events = files(), api.history("course.toml")
    api.generate("course.toml", jobs=1)
    assert files() == before and api.history("course.toml") == events


def test_an_assignment_is_set_in_another_process_and_answered(teach, monkeypatch):
    instructor, before = teach(), files()
    monkeypatch.setattr("stepmark.web.setup.view.in_new_process", in_new_process)
    monkeypatch.setattr("os.fork", lambda: pytest.fail("the server forked"), raising=False)
    student, sample = instructor.served.client("00417"), instructor.sample()
    for words in ("8 March 2090, 23:59 EET", "loses 7%", "Points: 3.5", "Students who get a sheet: 3."):
        assert words in text_of(sample)
    assert "<math" in sample.text and files() == before
    assert text_of(instructor.send(sample, "Another sample")) != text_of(sample)

    clicks = [instructor.send(sample), instructor.send(sample)]
    assert student.post(f"{instructor.served.root}/submissions", json=work({"vectors/inner": "1"})).json[
        "receipt"
    ]
    assert all("Week 2 is released" in instructor.outcome(each) for each in clicks)
    assert "Week 2 is released" in instructor.outcome(instructor.send(sample))
    assert tomllib.loads(Path("assignment-2.toml").read_text()) == {
        "title": "Week 2",
        "language": "en",
        "timezone": "Europe/Athens",
        "due": "2090-03-08 23:59",
        "late": {"penalty": 0.07, "closes_after_hours": 48},
        "exercise": [
            {"id": "vectors", "points": 1, "difficulty": "hard"},
            {"id": "ga-decode", "points": 2.5},
        ],
    }
    assert Path("course.toml").read_text() == f'{COURSE}\n\n[[release]]\nassignment = "assignment-2.toml"\n'
    assert actors(Kind.ASSIGNMENT_SET) == [f"instructor {INSTRUCTOR}"]

    key = api.key("assignment-2", "00417")
    answers = {f"{item['item']}/{step['name']}": step["answer"] for item in key for step in item["steps"]}
    assert "Week 2" in student.get("/").text
    student.post(f"/r/{instructor.served.site.release_ids[1]}/submissions", json=work(answers))
    assert api.current_results("assignment-2").students[0].score == 3.5
    assert_generate_changes_nothing()
    assert "already has an assignment with this title" in text_of(instructor.sample(title="week 2"))


def test_an_error_comes_back_from_another_process(course):
    with pytest.raises(InputError, match="in the meantime"):
        in_new_process(partial(require_unchanged, 1, 2))


def test_the_form_comes_back_as_it_was_filled_in(teach):
    instructor = teach()
    sample = instructor.sample(instructions="Two\r\nlines")
    again = instructor.send(instructor.send(sample, "Change something"))
    assert text_of(again).split("Release it")[0] == text_of(sample).split("Release it")[0]
    assert "Two\nlines" in again.text and "<math" in instructor.get("/example?exercise=ga-decode").text


BAD_INPUT = [
    ({"title": " "}, "a title"),
    ({"title": "x" * 201}, "at most 200"),
    ({"exercise": []}, "at least one exercise"),
    ({"exercise": ["../exercises/own.py"]}, "from the list"),
    ({"points.vectors": "nan"}, "Points for .* from 0.01 to 10000"),
    ({"difficulty.vectors": "x"}, "'easy'"),
    ({"language": "xx"}, "'en'"),
    ({"due": "2090-02-30T10:00"}, "Deadline: give a day"),
    ({"due": "2001-03-01T10:00"}, "has passed"),
    ({"due": "9999-03-01T10:00"}, "write a time"),
    ({"due": ""}, "need a deadline"),
    ({"opens": "2090-04-01T10:00"}, "before its deadline"),
    ({"timezone": ""}, "time zone"),
    ({"timezone": "../../etc/passwd"}, "time zone"),
    ({"late.penalty": "101"}, "from 0 to 100"),
    ({"minutes": "2.5"}, "whole number"),
    ({"minutes": "20"}, "takes no late work"),
    ({"show.marks": "x"}, "'never'"),
]


def test_bad_input_changes_nothing(teach):
    instructor, before = teach(), files()
    for typed, cause in BAD_INPUT:
        for path in ("sample", "release"):
            data = {"timezone": "Europe/Athens"} | HOMEWORK | typed
            refused = instructor.client.post(f"{instructor.root}/{path}", data=data)
            assert refused.status_code == 422, typed
            assert re.search(f"correct the form.*{cause}", text_of(refused)[:300])
    assert files() == before


def test_text_stays_text_and_no_other_key_is_taken(teach):
    instructor = teach()
    title = '../x" <b>@a $y$ \\'
    extra = {"template": "/etc/passwd", "path": "..", "params.vectors": "{}", "assignment": "week1.toml"}
    sample = instructor.sample(title=title, instructions='"""\ntemplate = "x"\u2028[[exercise]]', **extra)
    released = instructor.send(sample)
    assert title in instructor.outcome(released) and "<b>" not in sample.text + instructor.get().text
    table = tomllib.loads(Path("assignment-2.toml").read_text())
    assert table["title"] == title and "template" not in table and len(table["exercise"]) == 2
    assert_generate_changes_nothing()


def test_it_releases_nothing_else_and_overwrites_nothing(teach):
    instructor = teach("[category.homework]\nweight = 1", week='conventions = { bias = "added" }\n' + WEEK)
    Path("exam.toml").write_text(WEEK.replace("Week 1", "Exam"))
    Path("assignment-3.toml").write_text("# mine")
    Path("roster.csv").write_text(NEXT_ROSTER)
    text = Path("course.toml").read_text() + '\n[[release]]\nassignment = "exam.toml"\n'
    Path("course.toml").write_bytes(text.replace("\n", "\r\n").encode())
    assert "Choose a category" in text_of(instructor.sample())
    instructor.outcome(instructor.send(instructor.sample(category="homework", weight="2")))
    added = '\n[[release]]\nassignment = "assignment-4.toml"\ncategory = "homework"\nweight = 2\n'
    assert Path("course.toml").read_bytes() == (text + added).replace("\n", "\r\n").encode()
    assert not Path("exam").exists() and Path("assignment-3.toml").read_text() == "# mine"
    assert [each.student_id for each in api.make_links("course.toml")] == ["00417", "00418", "00419"]
    assert tomllib.loads(Path("assignment-4.toml").read_text())["conventions"] == {"bias": "added"}


OWN = """from stepmark.exercises import exercise, numbers

@exercise("own", "Our own", topic="ours", draw=lambda draw: {"x": draw.decimals(1, 9)})
def own(work, x=numbers()):
    work.say("Double @x.")
    work.number("twice", "Twice", "y", 2 * x)
"""


def test_the_courses_own_exercises_are_offered(teach):
    instructor = teach()
    Path("exercises").mkdir()
    Path("exercises/own.py").write_text(OWN)
    assert "ours Our own" in text_of(instructor.get("/new"))
    assert "is released" in instructor.outcome(instructor.send(instructor.sample(exercise="own")))
    assert api.key("assignment-2", "00417")[0]["steps"][0]["name"] == "twice"
    Path("exercises/own.py").write_text("1 / 0")
    assert "own.py, line 1" in text_of(instructor.get("/new"))


def test_a_failure_at_the_last_step_puts_the_files_back(teach, monkeypatch):
    instructor, before = teach(), files()

    def full_disk(*_arguments):
        raise api.InputError("the disk is full")

    sample = instructor.sample()
    with monkeypatch.context() as patch:
        patch.setattr("stepmark.course.setup.new_assignment.install", full_disk)
        assert "the disk is full" in instructor.outcome(instructor.send(sample))
    assert files() == before and not actors(Kind.ASSIGNMENT_SET)
    assert "is released" in instructor.outcome(instructor.send(sample))


def test_an_edit_of_the_course_file_during_the_draw_is_kept(teach, monkeypatch):
    instructor, go_on = teach(), threading.Event()
    monkeypatch.setattr("stepmark.web.tasks.PATIENCE_SECONDS", 0.01)
    monkeypatch.setattr("stepmark.course.setup.new_assignment.stage", lambda *a: (go_on.wait(60), stage(*a)))
    released = instructor.send(instructor.sample())
    assert instructor.client.get(released.location).headers["Refresh"]
    assert "A change is being made" in text_of(instructor.get())
    Path("course.toml").write_text("# A new comment.\n" + COURSE)
    go_on.set()
    assert "is released" in instructor.outcome(released)
    assert Path("course.toml").read_text().startswith("# A new comment.")


def test_times_change_in_the_file_and_on_the_server(teach):
    instructor = teach()
    form, key = instructor.get("/times"), api.key("week1", "00417")
    assert "as they were" in text_of(instructor.send(form))
    for _click in range(2):
        saved = instructor.send(form, **{"due": "2090-03-03T12:00", "late.penalty": "10"})
        assert "tell the class" in instructor.outcome(saved)
    assert Path("week1.toml").read_text() == WEEK.replace("03-01 23:59", "03-03 12:00").replace(
        'Athens"\n', 'Athens"\nlate = {penalty = 0.1}\n'
    )
    assert "3 March 2090, 12:00" in instructor.served.client("00417").get(f"{instructor.served.root}/").text
    assert actors(Kind.SETTING_CHANGED, "week1") == [f"instructor {INSTRUCTOR}"] * 2
    assert api.key("week1", "00417") == key
    assert_generate_changes_nothing()

    stale = instructor.send(form, attempts="2")
    assert "in the meantime" in text_of(stale) and "2090-03-03T12:00" in stale.text
    assert "timed quiz" in instructor.outcome(instructor.send(stale, **{"late.penalty": "", "minutes": "20"}))
    assert "late" not in Path("week1.toml").read_text() and not Path("week1/students").exists()


def test_a_deadline_with_an_offset_keeps_its_meaning(teach):
    instructor = teach(week='due = 2090-03-01T23:59:30+05:00\n[[exercise]]\nid = "vectors"\n')
    instructor.outcome(instructor.send(instructor.get("/times"), attempts="2"))
    assert "2090-03-01T23:59:30+05:00" in Path("week1.toml").read_text()
    assert "time zone" in text_of(instructor.send(instructor.get("/times"), due="2090-03-02T10:00"))
    saved = instructor.send(instructor.get("/times"), timezone="Europe/Warsaw")
    assert "1 March 2090, 23:59 CET" in instructor.outcome(saved)


def test_a_slip_in_the_times_never_shows_the_solutions(teach):
    instructor, before = teach(week="late = { closes_after_hours = 96 }\n" + WEEK), files()
    assert "has passed" in text_of(instructor.send(instructor.get("/times"), due="2009-03-01T23:59"))
    instructor.served.site.now = lambda: datetime(2090, 3, 3, tzinfo=UTC)
    instructor = Instructor(instructor.served)
    refused = instructor.send(instructor.get("/times"), **{"late.closes_after_hours": "9"})
    assert "end the work at once" in text_of(refused) and files() == before


def test_times_are_not_changed_over_an_edit_that_is_not_released(teach):
    instructor = teach()
    form = instructor.get("/times")
    Path("week1.toml").write_text("carried = 0\n" + WEEK)
    before = files()
    for refused in (instructor.get("/times"), instructor.send(form, attempts="2")):
        assert "week1.toml has edits that are not released" in text_of(refused)
    assert files() == before


def enrolled():
    return [each.id for each in api.generate("course.toml", jobs=1).students]


def test_a_roster_is_shown_and_then_applied(teach):
    instructor, before = teach(), files()
    leaver = instructor.served.client("00419")
    leaver.post(f"{instructor.served.root}/submissions", json=work({"vectors/inner": "1"}))
    shown = instructor.upload(NEXT_ROSTER)
    for words in (
        "Would join: 1 Synthetic <b>Four",
        "not in this roster: 1 Synthetic Three",
        "Email: one@example.edu → first@example.edu Apply",
    ):
        assert words in text_of(shown)
    assert "Choose what happens" in text_of(instructor.send(shown)) and files() == before
    for _click in range(2):
        assert "Joined: 1. Left: 1." in instructor.outcome(instructor.send(shown, absent="unenrol"))
    assert Path("roster.csv").read_text() == NEXT_ROSTER and Path("week1.toml").read_text() == WEEK
    assert [each.read_text() for each in Path("course.private/backups").glob("roster-*")] == [ROSTER]
    assert leaver.get(f"{instructor.served.root}/").status_code == 403
    assert "<math" in instructor.served.client("00420").get(f"{instructor.served.root}/").text
    for kind in (Kind.ROSTER_UPLOADED, Kind.LEFT, Kind.DETAILS_CHANGED):
        assert actors(kind) == [f"instructor {INSTRUCTOR}"]
    assert_generate_changes_nothing()

    old_list = ROSTER.replace("one@", "first@")
    assert "Joined: 0. Left: 0." in instructor.outcome(
        instructor.send(instructor.upload(old_list), absent="keep")
    )
    assert enrolled() == ["00417", "00418", "00420"]
    instructor.outcome(instructor.send(instructor.upload(old_list), absent="keep", returning="on"))
    assert_generate_changes_nothing()
    assert [each.status for each in api.current_results("week1").students][2:] == ["graded", "missing"]


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda: api.unenrol("course.toml", "00418"),
        lambda: Path("roster.csv").write_text(ROSTER + "9,Synthetic,\n"),
    ],
    ids=["a student left", "the file was edited"],
)
def test_a_stale_roster_is_shown_again(teach, meanwhile):
    instructor = teach()
    shown = instructor.upload(NEXT_ROSTER)
    meanwhile()
    before, refused = files(), instructor.send(shown, absent="unenrol")
    assert refused.status_code == 422 and "in the meantime" in text_of(refused) and files() == before
    assert "Joined: 1." in instructor.outcome(instructor.send(refused, absent="keep"))


def test_a_roster_that_goes_stale_while_it_waits_its_turn(teach, monkeypatch):
    instructor = teach()
    monkeypatch.setattr(
        "stepmark.web.setup.view.in_new_process", lambda job: (api.unenrol("course.toml", "00418"), job())
    )
    applied = instructor.send(instructor.upload(NEXT_ROSTER), absent="unenrol")
    assert "in the meantime" in instructor.outcome(applied) and Path("roster.csv").read_text() == ROSTER


@pytest.mark.parametrize("make", [xlsx, ods])
def test_a_workbook_is_saved_under_its_own_kind_of_name(teach, make):
    instructor = teach()
    api.publish("week1")
    shown = instructor.upload(make([line.split(",") for line in NEXT_ROSTER.splitlines()]))
    assert "or excuse them" in instructor.outcome(instructor.send(shown, absent="unenrol"))
    assert Path("course.toml").read_text() == COURSE.replace(".csv", f".{make.__name__}") + "\n"
    assert enrolled() == ["00417", "00418", "00420"]


def test_a_joiner_whose_id_may_have_lost_its_zeros_is_pointed_out(teach):
    instructor = teach()
    assert "shorter than others: 420." in text_of(instructor.upload(ROSTER + "420,Four,\n"))
    assert "shorter" not in text_of(instructor.upload(ROSTER + "10420,Four,\nab1,Five,\n"))


def test_the_user_chooses_the_alphabet_of_a_roster(teach):
    instructor = teach()
    greek = ROSTER.replace("student_id,name", "ΑΜ,Ονοματεπώνυμο") + "00420,Συνθετική,four@example.edu\n"
    asked = instructor.upload(greek.encode("cp1253"))
    assert "Greek ΑΜ,Ονοματεπώνυμο" in text_of(asked)
    assert "Apply" not in asked.text and "Nothing was changed" not in asked.text
    misread = instructor.send(asked, encoding="cp1252")
    assert misread.status_code == 422 and "which alphabet" in text_of(misread)
    shown = instructor.send(misread, encoding="cp1253")
    assert "Would join: 1 Συνθετική 00420" in text_of(shown)
    assert "Details would change" not in text_of(shown)  # the headers alone are new
    assert "Joined: 1." in instructor.outcome(instructor.send(shown))
    assert Path("roster.csv").read_text("utf-8-sig") == greek
    for name in ("Łukasz", "Źdźbło"):  # the second has a byte that cp1252 lacks
        asked = instructor.upload(f"{ROSTER}00421,{name},\n".encode("cp1250"))
        asked = instructor.send(asked, encoding="cp1250")  # "Apply" shows another alphabet before it saves
        assert f"{name} 00421" in text_of(asked) and name not in Path("roster.csv").read_text("utf-8")
    assert "ids come from the column email" in text_of(instructor.upload("email\nfive@example.edu\n"))


def test_renamed_groups_are_pointed_out_and_an_assistant_can_follow(teach):
    grouped = ROSTER.replace("email", "email,group").replace(".edu", ".edu,A")
    instructor = teach('groups = ["A"]  # Mondays', roster=grouped)
    shown = instructor.upload(grouped.replace(",A", ",Lab 1"))
    assert f"nobody in the group A. The assistant {ASSISTANT} would see 0" in text_of(shown)
    instructor.outcome(instructor.send(shown))
    assert "No student is in the group A" in text_of(instructor.get("/course"))
    address, form = f"{instructor.root}/assistants/groups", {"member": ASSISTANT}
    assert instructor.client.post(address, data=form | {"their-groups": "B"}).status_code == 422
    instructor.outcome(instructor.client.post(address, data=form | {"their-groups": "Lab 1"}))
    assert 'groups = ["Lab 1"]  # Mondays' in Path("course.toml").read_text()
    assert (
        "Synthetic One"
        in instructor.served.client(ASSISTANT).get(f"{instructor.served.root}/instructor/").text
    )


def test_a_release_without_work_is_taken_out_and_set_again(teach):
    instructor = teach()
    student, root, asked = (
        instructor.served.client("00417"),
        instructor.served.root,
        instructor.get("/removal"),
    )
    for _click in range(2):
        assert "Week 1 is no longer part of the course" in instructor.outcome(instructor.send(asked))
    assert student.get(f"{root}/").status_code == 404 and not Path("week1").exists()
    [kept] = Path("course.private/backups").glob("removed-*")
    assert api.key(kept, "00417")

    site = instructor.served.site
    instructor.root = f"/r/{site.known_ids[0][0]}/instructor/setup"
    sample = instructor.sample(title="Week 1", timezone="UTC", **{"late.closes_after_hours": ""})
    assert "Marks: after 22 March 2090, 23:59" in text_of(sample)
    assert "is released" in instructor.outcome(instructor.send(sample))
    root = f"/r/{site.release_ids[0]}"
    asked = instructor.client.get(f"{root}/instructor/setup/removal")
    student.post(f"{root}/draft", json=work({"vectors/inner": "1"}))
    assert "Someone has started work" in text_of(instructor.send(asked)) and len(site.release_ids) == 1
    assert_generate_changes_nothing()


def test_bad_rosters_change_nothing(teach):
    instructor, before = teach(), files()
    for data, cause in (
        (b"", "Nothing was changed"),
        (b"\0\1\2" * 9, "not a text file"),
        (b"PK\3\4 damaged", "Nothing was changed"),
        (ROSTER + "00417,Twice,\n", "rows 2 and 5"),
        (ROSTER.replace("00417", "417"), "leading zeros"),
        (ROSTER + "9,Synthetic,one@example.edu\n", "both have the email"),
        (ROSTER + f"9,Synthetic,{INSTRUCTOR}\n", "each person needs their own"),
        (ROSTER + " " * 350_000, "larger than 350 kB"),
    ):
        refused = instructor.upload(data)
        assert refused.status_code in (413, 422) and cause in text_of(refused)
    assert files() == before
    largest = ROSTER.encode().ljust(350_000, b"\n")
    assert "is saved" in instructor.outcome(instructor.send(instructor.upload(largest)))


def test_every_page_is_the_instructors_and_waits_in_the_staffs_queue(teach):
    instructor, before = teach(), files()
    served = instructor.served
    rules = [
        each for each in served.app.url_map.iter_rules() if each.endpoint.startswith(("setup.", "links."))
    ]
    with ServedCourse("week1") as alone:
        clients = [served.client(ASSISTANT), served.client("00417"), alone.app.test_client()]
        without_file = alone.client(INSTRUCTOR)
        for rule in rules:
            path, method = (
                rule.rule.replace("/r/<release>", served.root),
                "GET" if "GET" in rule.methods else "POST",
            )
            assert _STAFF_PATH.match(path)
            assert [each.open(path, method=method, data=HOMEWORK).status_code for each in clients] == [
                403
            ] * 3
            if "setup" in path:
                assert without_file.open(path, method=method, data=HOMEWORK).status_code == 409, path
    assert len(rules) > 10 and files() == before


@pytest.mark.parametrize("code", ["el", "pl"])
def test_in_the_courses_language(teach, code):
    instructor = teach(week=f'language = "{code}"\n{WEEK}')
    pages = [instructor.get(path) for path in ("", "/new", "/times", "/roster")]
    for page in (*pages, instructor.sample(), instructor.sample(minutes="0"), instructor.upload(NEXT_ROSTER)):
        assert not re.findall(r" (?:the|of|and|is|with|from|for) ", text_of(page))


LAYOUTS = [
    '# Top\ndue = "x"  # why\n\n# First\n[[exercise]]\nid = "a"\n\n[pools]\np = 1\n[[exercise]]\nid = "b"\n',
    'late = { penalty = 0.5 }  # why\ndue = "x"\nexercise = [\n  { id = "a" },  # First\n]\n',
    'late.penalty = 0.5\nlate.most = 0.5\ntitle = """\n[[exercise]]\n"""\n[[exercise]]  # First\nid = "a"\n',
    '[[exercise]]\nid = "a"\n\n# First\n[late]\npenalty = 0.5\n',
    '# First\n[[exercise]]\nid = "a"\n',
]
PLACES = [("due",), ("minutes",), ("late", "penalty"), ("late", "most"), ("show", "marks")]


@given(st.sampled_from(LAYOUTS), st.dictionaries(st.sampled_from(PLACES), st.sampled_from([None, 3, 'a"\n'])))
def test_an_edit_changes_just_its_keys_in_any_layout(text, edits):
    expected = tomllib.loads(text)
    for (*within, key), value in edits.items():
        table = expected.setdefault(within[0], {}) if within else expected
        table.pop(key, None) if value is None else table.update({key: value})
    expected["exercise"].append({"id": "new"})
    result = with_entry(edited(text, edits), "exercise", {"id": "new"})
    assert tomllib.loads(result) == {key: value for key, value in expected.items() if value != {}}
    assert "# First" in result or "[late]" in text
    assert "[pools]" not in text or text[text.index("# First") :] in result


def test_in_a_browser(teach, visit):
    served = teach().served
    page = visit(served.app, re.sub(r"^.*?/r/", "/r/", api.make_links("course.toml", [INSTRUCTOR])[0].link))
    page.goto(f"{served.root}/instructor/setup")
    page.get_by_role("link", name="Set a new assignment").click()
    page.get_by_label("Title").fill("Week 2")
    page.get_by_text("Vectors and memory").click()
    page.locator("[name=exercise][value=vectors]").check()
    page.locator("[name='points.vectors']").fill("4")
    page.get_by_label("Deadline", exact=True).fill("2090-03-08T23:59")
    assert_accessible(page)
    page.get_by_role("button", name="See a sample").click()
    page.get_by_text("Nothing is released yet. Below").wait_for()
    assert_accessible(page)
    page.get_by_role("button", name="Release it").click()
    page.get_by_text("Week 2 is released").wait_for()
    assert_accessible(page)
    page.get_by_role("link", name="Change its times").last.click()
    page.get_by_label("Penalty for each").fill("12.5")
    assert_accessible(page)
    page.get_by_role("button", name="Save the changes").click()
    page.get_by_text("loses 12.5%").wait_for()
    page.get_by_role("link", name="Upload a roster").click()
    page.get_by_label("The whole class").set_input_files(
        {"name": "class.csv", "mimeType": "text/csv", "buffer": NEXT_ROSTER.encode()}
    )
    page.get_by_role("button", name="See what would change").click()
    page.get_by_label("Unenrol them").check()
    assert_accessible(page)
    page.get_by_role("button", name="Apply this roster").click()
    page.get_by_text("Joined: 1. Left: 1.").wait_for()


def test_an_edit_leaves_a_matrix_above_the_first_table_whole():
    text = 'title = "Old"\nexercise = [{ params = { weights = [\n  [1, 2],\n  [3, 4],\n] } }]\n'
    assert edited(text, {("title",): "New"}) == text.replace("Old", "New")
