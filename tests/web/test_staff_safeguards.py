"""The staff's pages never cost a mark by surprise, and say what holds now."""

import io
import re
import time
from dataclasses import replace
from datetime import datetime
from html import unescape
from pathlib import Path

import pytest
from browsing import assert_accessible, work
from common import key_as_answers

from stepmark import api
from stepmark.course.marks.appeals import Appeal
from stepmark.course.store import schema

VECTORS = '[[exercise]]\nid = "vectors"\npoints = 4'
DUE = 'due = "2090-03-01 12:00"\ntimezone = "Europe/Athens"\n'
AT_ONCE = 'show = { marks = "submission", feedback = "submission" }'
NEXT_DAY = datetime.fromisoformat("2090-03-02T09:00Z")
COMMAND = re.compile(r"stepmark [a-z]+|\s--[a-z]")
CANVAS = (
    b"Student,ID,SIS User ID,SIS Login ID,Section,Homework 3 (77)\n"
    b"    Points Possible,,,,,4\nSynthetic One,501,00417,one,A,\n"
)


def hand_in(room, who, texts, status=201):
    response = room.client(who).post(f"{room.root}/submissions", json=work(texts))
    assert response.status_code == status
    return response.json.get("receipt")


def post(room, path, status=303, who="instructor", **form):
    response = room.client(who).post(f"{room.root}/{path}", data=form)
    assert response.status_code == status, response.text.partition("<main>")[2][:500]
    return response.text


def mark_of(room, at=0):
    return api.current_results(room.folder).students[at].score


@pytest.fixture
def open_page(visit):
    def open_page(room, path=""):
        page = visit(room.app, room.link("instructor"))
        page.goto(f"{room.root}/instructor/{path}")
        return page

    return open_page


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def test_an_appeal_stands_beside_the_answer_appealed(classroom, open_page, run):
    room = classroom(AT_ONCE, VECTORS)
    hand_in(room, "00417", room.key("00417") | {"vectors/inner": "918273"})
    post(room, "appeals", who="00417", part="vectors/inner", text="Nearly.")
    hand_in(room, "00417", room.key("00417"))
    page = open_page(room, "appeals")
    assert page.locator(".appeal > .marked code").first.inner_text() == "918273"
    assert page.locator(".later .verdict").inner_text() == "correct"
    page.get_by_label("Your reply").fill("Half.")
    page.get_by_label("New mark").fill("50%")
    press(page, "Send the reply")
    assert "would lower" in page.get_by_role("alert").inner_text()
    (appeal,) = api.appeals(room.folder)
    assert "would lower" in run(
        "answer", room.folder, appeal.id, "--reply", "Half.", "--score", "50%", status=2
    )
    assert mark_of(room) == 4


def test_an_override_that_is_shown_counts(classroom, open_page, run):
    room = classroom("", VECTORS)
    hand_in(room, "00417", room.key("00417"))
    step = ["override", room.folder, "00417", "--item", "vectors", "--step", "inner", "--reason", "Step"]
    run(*step, "--score", "0")
    said = run("override", room.folder, "00417", "--score", "1", "--reason", "Whole")
    page = open_page(room, "student?student=00417")
    page.get_by_label("Part, and what it is worth").select_option("vectors/outer")
    page.get_by_label("Points, or a share").fill("50%")
    page.get_by_label("Reason, which the student sees").fill("Late thought")
    press(page, "Set the mark")
    assert page.get_by_role("alert").filter(has_text="the total is overridden").count() == 1
    assert ["Step" in each for each in page.locator(".granted:has(.verdict)").all_inner_texts()] == [True]
    assert "does not count now: vectors inner" in said
    assert "the total is overridden" in run(*step, "--score", "50%", status=2)


def test_the_class_page_says_who_sees_what(classroom, open_page):
    room = classroom(DUE + "late = { closes_after_hours = 48 }", VECTORS)
    api.extend(room.folder, "00419", days=9)
    api.override(room.folder, "00417", 1, "Handed in on paper")
    room.set_time(datetime.fromisoformat("2090-02-28T09:00Z"))
    page = open_page(room)

    def state():
        working = re.search(r"can hand in now: (\d)", page.inner_text("main"))
        clients = map(room.client, room.served.students)
        seeing = sum("See your results" in each.get(f"{room.root}/").text for each in clients)
        assert page.locator(".seeing .count").all_inner_texts() == [f"{seeing} / 3"] * 3
        return seeing, int(working[1])

    assert state() == (0, 3)
    page.get_by_role("checkbox").check()
    press(page, "Publish the results")
    assert state() == (2, 1)
    press(page, "Take the results back")
    for day, expected in ((2, (0, 3)), (5, (2, 1)), (20, (3, 0))):
        room.set_time(NEXT_DAY.replace(day=day))
        page.reload()
        assert state() == expected


def test_an_extension_comes_with_an_attempt(classroom, open_page):
    room = classroom(DUE + "attempts = 1", VECTORS)
    hand_in(room, "00417", {"vectors/inner": "1"})
    page = open_page(room, "student?student=00417")
    page.get_by_label("New deadline").fill("2090-03-05T11:00")
    press(page, "Grant the extension")
    hand_in(room, "00417", room.key("00417"))
    hand_in(room, "00417", {"vectors/inner": "2"}, status=409)
    assert mark_of(room) == 4


def test_attempts_by_command(classroom, database, run):
    room = classroom(DUE + "attempts = 1", VECTORS)
    hand_in(room, "00417", {"vectors/inner": "1"})
    assert "add --extra-attempts 1" in run("extend", room.folder, "00417", "--days", 1)
    assert "from 0 to" in run("extend", room.folder, "00417", "--extra-attempts", -1, status=2)
    assert "and 1 more attempt\n" in run("extend", room.folder, "00417", "--extra-attempts", 1)
    hand_in(room, "00417", {"vectors/inner": "2"})
    hand_in(room, "00417", {"vectors/inner": "3"}, status=409)
    Path("more.csv").write_text("student_id,attempts\n00417,2\n")
    run("extend", room.folder, "--from", "more.csv")
    hand_in(room, "00417", {"vectors/inner": "3"})


def test_saved_work_is_accepted_only_as_it_was_shown(classroom, open_page):
    room = classroom("", VECTORS)
    student = room.client("00417")
    student.post(f"{room.root}/draft", json=work(room.key("00417")))
    page = open_page(room, "student?student=00417")
    student.post(f"{room.root}/draft", json=work({"vectors/inner": "918273"}, at=5))
    press(page, "Accept the saved work")
    assert not room.record.submissions() and "has changed" in page.get_by_role("alert").inner_text()
    shown = page.locator("[name=shown]").input_value()
    press(page, "Accept the saved work")
    press(page, "Confirm")
    post(room, "instructor/saved?student=00417", shown=shown)  # a second click
    assert ["918273" in each.text for each in room.record.submissions()] == [True]


def test_a_second_click_and_a_second_reply(classroom, open_page):
    room = classroom(AT_ONCE, VECTORS)
    for who in ("00417", "00418"):
        hand_in(room, who, {"vectors/inner": "1"})
        post(room, "appeals", who=who, part="vectors/inner", text="Why?")
    page = open_page(room, "appeals")
    page.get_by_label("Your reply").nth(0).fill("First")
    page.get_by_label("Your reply").nth(1).fill("Second")
    answer = room.app.wsgi_app

    def answer_slowly(request, start):
        """The change is made before the second click, and the page comes after it."""
        response = answer(request, start)
        time.sleep(0.4 if request["REQUEST_METHOD"] == "POST" else 0)
        return response

    room.app.wsgi_app = answer_slowly
    page.get_by_role("button", name="Send the reply").first.dblclick(delay=150)
    page.get_by_role("heading", name="Answered").wait_for()
    page.wait_for_load_state()
    room.app.wsgi_app = answer
    assert page.get_by_role("alert").all_inner_texts() == []
    assert page.get_by_label("Your reply").input_value() == "Second"
    first = api.appeals(room.folder, "00417", answered=True)[0].id
    post(room, "instructor/appeals?student=00417", appeal=first, reply="First")
    post(room, "instructor/appeals?student=00417", 422, appeal=first, reply="First", score="100%")
    assert [each.kind for each in room.record.events()].count("appeal_answered") == 1


def test_the_effect_of_a_removal_is_shown_first(classroom, open_page):
    room = classroom(DUE + "late = { closes_after_hours = 0 }", VECTORS)
    api.extend(room.folder, "00417", days=3)
    room.set_time(NEXT_DAY)
    hand_in(room, "00417", room.key("00417"))
    assert 'value="4 0"' in post(room, "instructor/extension?student=00417", 200, until="2090-03-01T13:00")
    page = open_page(room, "student?student=00417")
    press(page, "Remove the extension")
    assert mark_of(room) == 4 and page.locator("dd").all_inner_texts() == ["4 / 4", "0 / 4"]
    api.override(room.folder, "00417", 3, "Agreed")
    press(page, "Confirm")
    assert room.record.extensions() and "effect has changed" in page.get_by_role("alert").inner_text()
    press(page, "Confirm")
    press(page, "Remove the override")
    assert mark_of(room) == 3 and page.locator("dd").all_inner_texts() == ["3 / 4", "0 / 4"]
    press(page, "Confirm")
    post(room, "instructor/override?student=00417", part="/", remove="", effect="3 0")  # a second click
    post(room, "instructor/extension?student=00417", remove="", effect="3 3")
    assert mark_of(room) == 0
    assert [each.kind for each in room.record.events()].count("extension_removed") == 1
    api.override(room.folder, "00417", 3, "Agreed")
    page.reload()
    press(page, "Remove the override")
    assert_accessible(page)


def test_a_canvas_column_with_another_title(classroom, open_page):
    room = classroom("", VECTORS)
    hand_in(room, "00417", room.key("00417"))
    page = open_page(room, "gradebook")
    export = {"name": "export.csv", "mimeType": "text/csv", "buffer": CANVAS}
    page.get_by_label("Format").select_option("canvas")
    page.get_by_label("The file that you downloaded").set_input_files(export)
    press(page, "Make the file")
    refusal = page.get_by_role("alert").inner_text()
    assert "Homework 3" in refusal and not COMMAND.search(refusal)
    page.get_by_label("The file that you downloaded").set_input_files(export)
    page.get_by_label("Title of the column").fill("Homework 3")
    press(page, "Make the file")
    assert "Students in the file: 1" in page.inner_text("main")


def test_no_page_names_a_command_or_a_path(classroom, course, open_page):
    room = classroom(DUE, VECTORS)
    page = open_page(room, "gradebook")
    page.get_by_label("Format").select_option("csv")
    press(page, "Make the file")
    pages = [page.get_by_role("alert").inner_text()]
    (course / "in").mkdir()
    for name, tail in (("00417.txt", ""), ("00417 copy.txt", "\ninner = 5")):
        (course / "in" / name).write_text(key_as_answers(room.folder, "00417") + tail)
    (course / "in/00418.txt").write_text(key_as_answers(room.folder, "00418"))
    api.grade(room.folder, "in", "results", jobs=1)
    room.client("00419").post(f"{room.root}/draft", json=work({"vectors/inner": "1"}))
    (room.folder / "private/keys/00418.json").unlink()
    assert len(COMMAND.findall(Path("results/report.html").read_text().partition("<main>")[2])) > 1
    for path in ("", "report", "student?student=00417", "student?student=00418"):
        page.goto(f"{room.root}/instructor/{path}")
        pages.append(unescape(page.inner_html("main")))
    table = (io.BytesIO(CANVAS.replace(b",ID,", b",Kennung,")), "export.csv")
    for status, form in ((200, {"to": "csv"}), (422, {"to": "canvas", "table": table})):
        pages.append(unescape(post(room, "instructor/gradebook", status, **form).partition("<main>")[2]))
    for text in pages:
        assert not COMMAND.findall(text) and str(course) not in text
    assert "nothing says which counts" in pages[1] and "not handed in" in pages[5]
    table = (io.BytesIO(CANVAS.replace(b",ID,", b",Kennung,")), "export.csv")
    named = {"header-canvas_id": "Kennung", "column": "Homework 3"}
    post(room, "instructor/gradebook", 200, to="canvas", table=table, **named)


def test_those_who_did_nothing_and_the_way_back(classroom, open_page):
    room = classroom("", VECTORS)
    hand_in(room, "00417", room.key("00417"))
    room.client("00418").post(f"{room.root}/draft", json=work({"vectors/inner": "1"}))
    page = open_page(room)
    assert page.locator(".tiles div", has_text="Not started").locator("dd").all_inner_texts() == ["1"]
    page.get_by_role("link", name="Not started").click()
    page.wait_for_url("**only=idle*")
    assert page.locator(".roll tbody th").all_inner_texts() == ["00419 Synthetic Three"]
    page.get_by_role("link", name="Report").click()
    page.get_by_role("link", name="Back to the class").click()
    page.wait_for_url("**/instructor/")


def test_a_long_class_comes_in_pages_and_is_searched_whole(classroom, course):
    rows = [f"{n:03},Synthetic {'Łódź' if n == 102 else n}" for n in range(103)]
    (course / "roster.csv").write_text("\n".join(["student_id,name", *rows]), encoding="utf-8")
    room = classroom("", VECTORS)

    def listed(query):
        return re.findall(
            r'\?student=(\d+)"', room.client("instructor").get(f"{room.root}/instructor/{query}").text
        )

    assert listed("") + listed("?page=2") == [each[:3] for each in rows]
    assert listed("?page=99") == listed("?page=2") and listed("?page=x&only=y") == listed("")
    assert listed("?find=LODZ+synth") == ["102"] and listed("?find=nobody") == []


def test_accepting_withdrawing_and_redrawing(classroom, database):
    room = classroom("", VECTORS)
    good, poor = (
        hand_in(room, "00417", room.key("00417")),
        hand_in(room, "00417", {"vectors/inner": "918273"}),
    )
    address = "instructor/submission?student=00417"
    post(room, address, 404, receipt="roster.csv", accept="")
    assert 'value="0 4"' in post(room, address, 200, receipt=good, accept="") and mark_of(room) == 0
    post(room, address, 422, receipt=poor, withdraw="", because="")
    for _click in range(2):
        post(room, address, receipt=good, accept="", effect="0 4")
    assert mark_of(room) == 4
    for _click in range(2):
        post(room, address, receipt=good, withdraw="", because="Copied", effect="4 0")
    assert mark_of(room) == 0
    before = room.key("00417")
    assert 'value="0 None"' in post(room, "instructor/redraw?student=00417", 200, sheet=1)
    for _click in range(2):
        post(room, "instructor/redraw?student=00417", sheet=1, effect="0 None")
    assert room.key("00417") != before and mark_of(room) is None
    done = [each.kind for each in room.record.events("00417") if each.role == "instructor"]
    assert done == ["accepted", "withdrawn", "redrawn"]


def test_an_appeal_with_no_receipt_is_placed_by_its_time(classroom):
    room = classroom(AT_ONCE, VECTORS)
    hand_in(room, "00417", {"vectors/inner": "918273"})
    post(room, "appeals", who="00417", part="vectors/inner", text="Nearly.")
    hand_in(room, "00417", room.key("00417"))
    room.record.rows(schema.appeals, Appeal).save([replace(api.appeals(room.folder)[0], receipt=None)])
    appealed, later = (
        room.client("instructor").get(f"{room.root}/instructor/appeals").text.split("warn later")
    )
    assert "918273" in appealed and "918273" not in later
