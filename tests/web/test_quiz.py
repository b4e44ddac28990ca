from datetime import datetime, timedelta

import pytest
from browsing import work
from pdf_pages import page_texts

from spreadsheets import rows_of
from stepmark import api
from stepmark.course.marks.feedback import Feedback
from stepmark.course.marks.issue import assess_student
from stepmark.course.store.entries import now
from stepmark.course.submissions.browser_work import collect_overdue

QUIZ = 'minutes = 20\nopens = "2090-03-01 10:00"\ndue = "2090-03-01 10:30+00:00"\nlate = { penalty = 0.5 }'
INNER = "vectors/inner"


def at(time):
    return datetime.fromisoformat(f"2090-03-01T{time}Z")


class Sitter:
    def __init__(self, room, who):
        self.room, self.who = room, who
        room.set_time(at("09:00"))
        self.client = room.client(who)

    def post(self, time, path, texts=None):
        self.room.set_time(at(time))
        return self.client.post(f"{self.room.root}/{path}", json=work(texts or {}))

    def sees_sheet(self, time):
        self.room.set_time(at(time))
        page = self.client.get(f"{self.room.root}/").text
        assert ("data-field" in page) == ("<math" in page)
        return "data-field" in page

    def end(self, time):
        return datetime.fromtimestamp(self.post(time, "draft").json["ends"] / 1000).astimezone()


@pytest.fixture
def room(classroom, database):
    return classroom(QUIZ)


def collect(room, time):
    collect_overdue(room.record, room.served.students.values(), at(time))


def scores(room):
    return [each.score for each in api.current_results(room.folder).students]


def test_the_sheet_is_on_show_only_while_the_clock_runs(room):
    sitter, absent = Sitter(room, "00417"), Sitter(room, "00418")
    sitter.post("09:59", "start")
    assert not sitter.sees_sheet("09:59") and not sitter.sees_sheet("10:01")
    for path in ("draft", "submissions"):
        for texts in ({INNER: "3 +"}, {"no/such": "1"}):
            assert sitter.post("10:01", path, texts).json.keys() == {"message", "barrier"}
    sitter.post("10:02", "start")
    sitter.post("10:09", "start")
    assert sitter.sees_sheet("10:10") and sitter.end("10:10") == at("10:22")
    assert not sitter.sees_sheet("10:23")
    absent.post("10:30", "start")
    assert not absent.sees_sheet("10:30") and scores(room) == [0, None, None]


def test_saved_work_is_handed_in_once_with_no_browser(room):
    sitter = Sitter(room, "00417")
    sitter.post("10:00", "start")
    sitter.post("10:20:10", "draft", room.key("00417"))
    collect(room, "10:20:14")
    assert not room.record.submissions()
    assert sitter.post("10:20:16", "draft", {INNER: "0"}).json["barrier"] == "time-up"
    assert sitter.post("10:20:16", "submissions", {INNER: "0"}).json["barrier"] == "time-up"
    for time in ("23:00", "23:01"):
        collect(room, time)
    assert [each.time for each in room.record.submissions()] == [at("10:20")] and scores(room)[0] == 6


def test_handing_in_ends_the_quiz(room):
    sitter = Sitter(room, "00417")
    sitter.post("10:00", "start")
    assert sitter.post("10:05", "submissions", room.key("00417")).status_code == 201
    assert sitter.post("10:06", "draft", {INNER: "0"}).json["barrier"] == "no-attempts"
    collect(room, "11:00")
    assert len(room.record.submissions()) == 1 and scores(room)[0] == 6


def test_extra_time_is_one_students_and_is_not_late(room):
    api.extend(room.folder, "00418", extra_minutes=15)
    usual, extra = Sitter(room, "00417"), Sitter(room, "00418")
    for sitter in (usual, extra):
        sitter.post("10:15", "start")
    assert (usual.end("10:16"), extra.end("10:16")) == (at("10:30"), at("10:45"))
    extra.post("10:44", "draft", room.key("00418"))
    assert usual.client.get(f"{room.root}/results").status_code == 200  # nobody waits for it
    assert extra.client.get(f"{room.root}/results").status_code == 403
    collect(room, "10:46")
    room.set_time(at("10:46"))
    assert usual.client.get(f"{room.root}/results").status_code == 200 and scores(room) == [0, 6, None]


def test_time_granted_afterwards_reopens_the_saved_work(room):
    sitter = Sitter(room, "00417")
    sitter.post("10:00", "start")
    sitter.post("10:01", "draft", {INNER: "4321"})
    collect(room, "10:21")
    api.extend(room.folder, "00417", extra_minutes=10)
    assert sitter.sees_sheet("10:22") and "4321" in sitter.client.get(f"{room.root}/").text
    sitter.post("10:23", "draft", room.key("00417"))
    collect(room, "10:31")
    assert len(room.record.submissions()) == 2 and scores(room)[0] == 6


def test_the_last_of_several_submissions_at_the_bell_counts(classroom):
    room = classroom(QUIZ + "\nattempts = 3")
    sitter = Sitter(room, "00417")
    sitter.post("10:15", "start")
    sitter.post("10:30:02", "submissions", {INNER: "1"})
    sitter.post("10:30:03", "submissions", {INNER: "2"})
    sitter.post("10:30:04", "draft", {})
    sitter.client.post(f"{room.root}/draft", json=work(room.key("00417"), at=9))
    collect(room, "10:31")
    times = [each.time for each in room.record.submissions()]
    assert len(set(times)) == 3 and max(times) < at("10:30") + timedelta(seconds=1) and scores(room)[0] == 6


@pytest.fixture
def unattended(classroom):
    """A quiz whose server stopped before one student's time ran out."""
    room = classroom("minutes = 5")
    room.set_time(now() - timedelta(minutes=6))
    for student, action in (("00417", "draft"), ("00418", "submissions")):
        client = room.client(student)
        client.post(f"{room.root}/start")
        client.post(f"{room.root}/{action}", json=work(room.key(student)))
    return room.folder


def test_saved_work_that_no_server_handed_in_reaches_the_gradebook(unattended):
    book = api.gradebook(unattended, "csv", "grades.csv", missing="zero", jobs=1)
    assert [row[3] for row in rows_of(book.data)[1:]] == ["6", "6", "0"]


def test_a_redraw_does_not_silently_lose_saved_quiz_work(unattended):
    with pytest.raises(api.InputError, match="--set-aside-work"):
        api.redraw(unattended, "00417")


def test_saved_work_that_no_server_handed_in_gets_printed_feedback(unattended):
    [file] = api.print_release(unattended, "feedback", students="00417", jobs=1).files
    assert "No answer file" not in " ".join(page_texts(file.read_bytes()))


@pytest.mark.parametrize("path", ["draft", "submissions"])
def test_an_empty_box_costs_only_its_cell_and_blocks_no_hand_in(room, path):
    sitter = Sitter(room, "00417")
    sitter.post("10:00", "start")
    [outer] = [each for each in api.key(room.folder, "00417")[0]["steps"] if each["name"] == "outer"]
    rows = [list(map(str, row)) for row in outer["value"]]
    rows[0][1] = "?"
    text = "[" + "; ".join(map(", ".join, rows)) + "]"
    assert sitter.post("10:05", path, {"vectors/outer": text}).status_code < 300
    collect(room, "11:00")
    marked = Feedback(assess_student(room.record, room.served.students["00417"])).items[0].marked
    [step] = [each for each in marked.as_json()["steps"] if each["name"] == "outer"]
    assert step["score"] / step["max_score"] == pytest.approx(1 - 1 / sum(map(len, rows)))
    assert step["feedback"].startswith("No value was given at row 1, column 2.")
