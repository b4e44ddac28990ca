"""The staff's pages say what a change will do before it is made, and what is true afterwards."""

import tomllib
from datetime import UTC, datetime, timedelta

from browsing import work
from bs4 import BeautifulSoup
from served_term import AFTER, ASSISTANT, BEFORE, INSTRUCTOR, text_of

from stepmark import api
from stepmark.course.reports.class_marks import working_until
from stepmark.course.submissions.browser_work import collect_overdue

LATE = "late = { penalty = 0.1 }"
DAY_LATE = datetime(2020, 3, 2, 11, tzinfo=UTC)


def send(client, page, selector="main form", **typed):
    form = BeautifulSoup(page.text, "html.parser").select_one(selector)
    fields = {each["name"]: each.get("value", "") for each in form.select("input[name]")}
    return client.post(form["action"], data=fields | typed, follow_redirects=True)


def score(term, week=1):
    return api.current_results(term.release(week)).students[0].score


def test_other_rules_show_who_would_move_first(term, changes_here):
    term = term(settings=LATE)
    term.set_time(DAY_LATE)
    term.hand_in(1, "00417")
    lecturer, root = term.client(INSTRUCTOR), f"{term.root(1)}/instructor"
    assert "If you do not publish, late work is taken until 10 March" in text_of(lecturer.get(f"{root}/"))
    assert "Marks after 10 March 2020" in text_of(lecturer.get(f"{root}/"))
    asked = send(lecturer, lecturer.get(f"{root}/setup/times"), **{"late.penalty": "50"})
    assert "00417 Synthetic One 3.6 / 4 2 / 4" in text_of(asked) and float(score(term)) == 3.6
    term.hand_in(1, "00418")
    asked = send(lecturer, asked)
    assert "The effect has changed" in text_of(asked) and "Would fall 2" in text_of(asked)
    assert send(lecturer, asked).status_code in (200, 202)
    for task in term.app.extensions["stepmark.tasks"].values():
        task.outcome.result()
    assert score(term) == 2
    history = text_of(lecturer.get(f"{root}/items"))
    assert "Late work loses 50%" in history and "{" not in history


def test_late_saved_work_says_that_it_would_not_count(term):
    term = term(settings=LATE)
    term.hand_in(1, "00417")
    term.set_time(DAY_LATE)
    term.client("00417").post(f"{term.root(1)}/draft", json=work({"vectors/inner": "12345"}, at=1))
    lecturer, root = term.client(INSTRUCTOR), f"{term.root(1)}/instructor"
    overview = text_of(lecturer.get(f"{root}/"))
    assert "Saved, but not handed in (0)" in overview and "and then saved changes: 1" in overview
    asked = text_of(send(lecturer, lecturer.get(f"{root}/student?student=00417")))
    assert "earlier work would still count" in asked and "Mark now 4 / 4 Mark afterwards 4 / 4" in asked

    asked = lecturer.post(f"{root}/redraw?student=00417", data={"sheet": "1"})
    assert "The deadline has passed" in text_of(asked)
    send(lecturer, asked)
    term.set_time(AFTER + timedelta(days=1))
    assert "One Nothing on the new sheet" in text_of(lecturer.get(f"{root}/"))
    student = term.client("00417")
    assert all("handed nothing" not in student.get(f"{term.root(1)}/{each}").text for each in ("", "results"))


def test_standing_days_ask_before_they_open_published_work(term):
    term = term()
    file = term.folder / "week3.toml"
    file.write_text(file.read_text().replace("2090-03-09", "2020-03-09"))
    api.generate(term.file, jobs=1)
    term.set_time(datetime.now(UTC))
    term.hand_in(3, "00417")
    api.publish(term.release(3))
    term.client("00417").get(f"{term.root(3)}/results")
    term.set_time(datetime.now(UTC))
    lecturer = term.client(INSTRUCTOR)
    asked = lecturer.post(f"{term.root(1)}/instructor/course/student?student=00417", data={"days": "2"})
    assert "Week 3 would open again" in text_of(asked) and "new numbers" in text_of(asked)
    assert "Week 1" not in text_of(asked) and not term.record(3).course.arrangements.read()
    assert "Extra days: 2" in text_of(send(lecturer, asked))
    assert term.record(3).release.sheet_number("00417") == 2


def test_a_student_who_can_hand_in_no_more_is_not_still_working(classroom):
    room = classroom('minutes = 10\ndue = "2090-03-01 12:00Z"')
    for who in ("00417", "00418"):
        api.extend(room.folder, who, extra_minutes=4)
    student = room.client("00417")
    student.post(f"{room.root}/start")
    student.post(f"{room.root}/submissions", json=work({"vectors/inner": "1"}))
    students = list(room.served.students.values())
    assert "00417" in working_until(room.record, students, room.site.now())  # the class is still at work
    api.publish(room.folder)
    assert list(working_until(room.record, students, room.site.now())) == ["00418"]


def test_answers_that_came_too_late_are_told_once_and_until_they_count(classroom):
    room = classroom("minutes = 10")
    room.set_time(BEFORE)
    student, lecturer, root = room.client("00417"), room.client("instructor"), f"{room.root}/instructor"
    student.post(f"{room.root}/start")

    def save_at(minutes):
        room.set_time(BEFORE + timedelta(minutes=minutes))
        collect_overdue(room.record, room.served.students.values(), room.site.now())
        return student.post(f"{room.root}/draft", json=work({"vectors/inner": "1"}, at=1)).status_code

    def extend(minutes):
        address = f"{root}/extension?student=00417"
        return text_of(lecturer.post(address, data={"minutes": minutes}, follow_redirects=True))

    assert (save_at(11), save_at(15.5)) == (409, 409)
    told = extend(2)
    assert "give at least 6." in told and "Attempts left" not in told
    assert save_at(15.5) == 409
    assert [each.kind for each in room.record.events("00417")].count("answers_missed") == 1
    assert extend(6).count("Answers came too late") == 1
    assert save_at(15.5) == 200
    for path in ("/", "/student?student=00417"):
        assert "Answers came too late" not in text_of(lecturer.get(root + path))


def test_a_student_is_excused_and_counted_again(term):
    term = term()
    lecturer, before = term.client(INSTRUCTOR), term.file.read_text()
    page = lecturer.get(f"{term.root(1)}/instructor/course/student?student=00417")
    for _click in range(2):
        done = send(lecturer, page, "form:has(select)", part="release week2")
    assert tomllib.loads(term.file.read_text())["release"][1]["excused"] == ["00417"]
    assert text_of(done).count("Was excused: Week 2") == 1
    assert "Week 2 excused" in text_of(term.client("00417").get("/"))
    send(lecturer, done, "form:has([name=remove])", remove="")
    assert term.file.read_text() == before


def test_appeals_are_found_from_home_and_from_a_student(term, monkeypatch):
    monkeypatch.setattr("stepmark.web.instructor.appeals.APPEALS_ON_A_PAGE", 1)
    term = term()
    for who in ("00417", "00418"):
        term.set_time(BEFORE)
        term.hand_in(1, who, slip=True)
    for days, who in enumerate(("00417", "00418")):
        term.set_time(AFTER + timedelta(days=days))
        term.client(who).post(f"{term.root(1)}/appeals", data={"part": "vectors/outer", "text": "Why?"})
    lecturer = term.client(INSTRUCTOR)
    assert "Week 1 Appeals waiting: 2" in text_of(lecturer.get("/"))
    assert "Week 1 Appeals waiting: 1" in text_of(term.client(ASSISTANT).get("/"))
    assert "appeals?page=2#appeal-" in lecturer.get(f"{term.root(1)}/instructor/student?student=00418").text
    api.override(term.release(1), "00417", 1, "Checked", item="vectors", step="outer")
    results = text_of(term.client("00417").get(f"{term.root(1)}/results"))
    assert "one step to 1 / 1" in results and "vectors outer" not in results


def test_papers_are_not_offered_for_a_program(classroom):
    room = classroom("", '[[exercise]]\nid = "vectors"\nanswer = "code"')
    page = room.client("instructor").get(f"{room.root}/instructor/papers")
    assert "cannot be handed in on paper" in text_of(page) and "<form" not in page.text.partition("<main>")[2]
