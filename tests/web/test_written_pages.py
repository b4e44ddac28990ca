"""Written answers in the browser: typing them, and marking them."""

import csv
import re
from datetime import datetime, timedelta
from html import unescape
from pathlib import Path

import pytest
from browsing import assert_accessible, work
from classroom import put
from served_course import ASSISTANT, COURSE, INSTRUCTOR, ServedCourse, text_of, write_course
from written_class import ITEMS, answer_file

from stepmark import api
from stepmark.course.store.entries import now

SECOND = "second@example.edu"
STAFF = f'[[staff]]\nemail = "{SECOND}"\nname = "Synthetic Marker"\n'
ESSAY = "item=essay&step=answer"
PROSE = 'It is <b>#1</b>:\n\n    inner = 3\nstudent = 00418\n[essay]\n""" and Ωμέγα'


def serve(students, items=ITEMS, groups=""):
    rows = "".join(f"s{n:02},Synthetic Writer {n},{'AB'[n % 2]}\n" for n in range(students))
    write_course(
        STAFF + groups,
        f'missing = "zero"\n{COURSE}',
        f"student_id,name,group\n{rows}",
        f'title = "Week 1"\n{items}',
    )
    return ServedCourse()


def form_of(response):
    """Its address, and its hidden fields."""
    form = re.search(r'(?s)<form (?:id="mark"|class="notice warn").*?</form>', response.text)[0]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return unescape(re.search(r'action="([^"]*)"', form)[1]), {
        name: unescape(value) for name, value in hidden
    }


def send(client, page, **fields):
    address, hidden = form_of(page)
    return client.post(address, data=hidden | fields)


def test_two_assistants_mark_thirty_answers_and_the_totals_follow_a_rubric_line(course, visit):
    essay_alone = ITEMS[ITEMS.index('[[exercise]]\nname = "essay"') :]
    # What a marker is to press for each kind of answer, and what it earns before and after the change.
    kinds = {
        "Full": ("12", 4, 3),
        "Short": ("1", 3, 2),
        "Muddled": ("13", 1, 0),
        "Empty": ("0", 0, 0),
        "Points": ("2", 1, 1),
    }
    by_student = {f"s{n:02}": list(kinds)[n % 5] for n in range(30)}
    with serve(30, essay_alone) as site:
        put(
            "in",
            {f"{who}.txt": f"answer = {kind} answer, number {who[1:]}\n" for who, kind in by_student.items()},
        )
        api.grade("week1", "in", jobs=1)
        api.publish("week1")
        links = {
            who: "/r/" + api.make_links("course.toml", [who])[0].link.partition("/r/")[2]
            for who in (ASSISTANT, SECOND, INSTRUCTOR)
        }
        instructor, student = site.enter(links[INSTRUCTOR]), site.client("s01")

        def assert_totals(column):
            expected = {who: column and kinds[kind][column] for who, kind in by_student.items()}
            assert {each.id: each.score for each in api.current_results("week1", jobs=1).students} == expected
            for source in ("week1", "course.toml"):
                api.gradebook(source, "csv", "book.csv")
                rows = list(csv.DictReader(Path("book.csv").read_text(encoding="utf-8-sig").splitlines()))
                totals = [row["score" if source == "week1" else "percentage"] for row in rows]
                scale = 1 if source == "week1" else 25
                assert [float(each) / scale if each else None for each in totals] == list(expected.values())
            mean = f"{sum(expected.values()) / 30:g}" if column else "–"
            assert f"Mean mark {mean} / 4" in text_of(instructor.get(f"{site.root}/instructor/"))
            own = text_of(student.get(f"{site.root}/results"))
            assert own.startswith(f"{expected['s01']} / 4" if column else "Marking is not finished")
            return own

        assert_totals(None)
        markers, seen = [visit(site.app, links[who]) for who in (ASSISTANT, SECOND)], []
        for page in markers:
            page.goto(f"{site.root}/instructor/written")
            page.get_by_text("Mark the next answer").click()
        assert_accessible(markers[0])
        for _turn in range(15):  # each has an answer open while the other saves
            for page in markers:
                page.wait_for_selector("#mark:focus")
                seen.append(text := page.inner_text("#answer"))
                assert not re.search(r"\bs\d\d\b|Writer", page.url + page.inner_text("body"))
                page.keyboard.type(kinds[text.split()[0]][0])
                if text.startswith("Short"):
                    page.keyboard.type(
                        "a" if page.locator("[name=comment]").count() else "/Give the points too."
                    )
            for page in markers:
                with page.expect_navigation():
                    page.keyboard.press("Enter")
        assert len(set(seen)) == 30 and "Every answer" in markers[1].inner_text("#done")
        [question] = api.written_answers("week1")
        assert (
            len(question.rubric.comments) == 1 and len({each.mark.marker for each in question.answers}) == 2
        )
        assert (
            "✓ Says that one line cannot part the classes +3 Comments Give the points too."
            in assert_totals(1)
        )

        page = visit(site.app, links[INSTRUCTOR])
        page.goto(f"{site.root}/instructor/written/rubric?{ESSAY}")
        assert_accessible(page)
        page.locator("[name=points]").first.fill("2")
        page.keyboard.press("Enter")
        page.wait_for_selector("button[autofocus]")
        assert page.inner_text("tbody").split("\n")[0].split("\t") == ["1 / 4", "0 / 4", "6"]
        page.get_by_text("Confirm").click()
        page.wait_for_selector("text=No answer can earn full marks")
        own = assert_totals(2)
        assert "classes +2" in own and "Gives the four points" not in own  # that would be the solution


def test_prose_is_handed_in_whole_from_the_server_and_from_the_sheet(classroom, visit, browser):
    room = classroom("", ITEMS)
    page = visit(room.app, room.link("00417"))
    page.locator("textarea").last.fill(PROSE)
    page.wait_for_selector("text=Words: 13")
    page.reload()
    assert page.locator("textarea").last.input_value() == PROSE
    page.click("#hand-in")
    page.get_by_text("Yes, hand in").click()
    assert page.inner_text("blockquote") == PROSE
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((room.folder / "students/00419/sheet.html").as_uri())
        page.locator("textarea").last.fill(PROSE)
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as("in/answers.txt")
    assert (
        api.proofread("in/answers.txt", room.folder / "students/00419/sheet.html").checks[-1].message
        == "Words: 13"
    )
    api.grade(room.folder, "in", jobs=1)
    answers = api.written_answers(room.folder)[1].answers
    assert {each.student.id: each.text for each in answers} == {"00417": PROSE, "00419": PROSE}
    too_long = room.client("00418").post(
        f"{room.root}/submissions", json=work({"essay/answer": "x" * 20_001})
    )
    assert "longer than 20000" in too_long.json["readings"]["essay/answer"]["message"]


@pytest.fixture
def site(course):
    """Two essays wait. The second marker looks after s01 alone."""
    with serve(2, groups='groups = ["B"]') as site:
        put("in", {f"{who}.txt": answer_file(who, "", f"By {who[-1]}.", "week1") for who in ("s00", "s01")})
        api.grade("week1", "in", jobs=1)
        site.next = lambda client: client.get(
            f"{site.root}/instructor/written/next?{ESSAY}", follow_redirects=True
        )
        site.marks = lambda: [each.score for each in api.current_results("week1", jobs=1).students]
        yield site


def test_nobody_replaces_a_mark_or_uses_a_rubric_that_they_have_not_seen(site):
    first, second, instructor = map(site.client, (ASSISTANT, SECOND, INSTRUCTOR))
    theirs, mine = site.next(second), site.next(first)
    assert "By 1." in theirs.text and "By 0." in mine.text and "colleagues have" in site.next(instructor).text
    assert second.get(mine.request.url).status_code == 409 and send(second, mine, line="1").status_code == 409
    assert send(first, mine).status_code == 422 and send(first, mine, none="yes").status_code == 303
    site.site.now = lambda: now() + timedelta(minutes=16)
    mine = site.next(first)
    assert "By 1." in mine.text
    assert [send(second, theirs, line="1", note="Good", keep="on").status_code for _twice in "12"] == [
        303,
        303,
    ]
    refused = send(first, mine, line="2")
    assert refused.status_code == 409 and "Marked by Synthetic Marker: 3 / 4" in text_of(refused)
    assert site.marks() == [4, 7]

    pages = f"{site.root}/instructor/written"
    added = {"text": "Draws it", "points": "0,5"}
    assert first.post(f"{pages}/line?{ESSAY}", data=added).status_code == 403
    assert instructor.post(f"{pages}/line?{ESSAY}", data=added).status_code == 303
    refused = send(first, refused, line="2")
    assert "rubric has just changed" in refused.text
    [comment], lines = (rubric := api.written_answers("week1")[1].rubric).comments, rubric.lines
    assert send(first, refused, line=["2", lines[-1].id], comment=comment.id).status_code == 303
    assert site.marks() == [4, 5.5]
    reworded = {"comment": comment.id, "text": "Quite good"}
    assert [each.post(f"{pages}/comment?{ESSAY}", data=reworded).status_code for each in (first, second)] == [
        422,
        303,
    ]
    assert "Quite good" in text_of(instructor.get(f"{site.root}/instructor/student?student=s01"))
    assert "Good → Quite good" in text_of(instructor.get(f"{site.root}/instructor/items"))

    # The file knows nothing of the new line, and an edit to another line leaves it alone.
    week = Path("week1.toml")
    for text, marks in ((week.read_text(), [4, 5.5]), (week.read_text().replace("= 1,", "= 2,"), [4, 6.5])):
        week.write_text(text)
        api.generate("course.toml", jobs=1)
        assert site.marks() == marks


def test_a_written_answer_is_appealed_and_replaced_like_any_other(site):
    marker, student = site.client(SECOND), site.client("s01")
    page = site.next(marker)
    assert student.post(f"{site.root}/submissions", json=work({"essay/answer": "Anew."})).status_code == 201
    assert "no longer counts" in send(marker, page, line="1").text
    assert send(marker, site.next(marker), line="2").status_code == 303
    api.publish("week1")
    assert (
        student.post(f"{site.root}/appeals", data={"part": "essay/answer", "text": "Look"}).status_code == 303
    )
    assert "Anew. Not given: Says that one line" in text_of(marker.get(f"{site.root}/instructor/appeals"))
    api.answer_appeal("week1", api.appeals("week1")[0].id, "Agreed", "100%")
    assert site.marks() == [None, 4]


def test_the_solution_of_a_written_question_waits_for_publishing(classroom):
    room = classroom('due = "2090-03-01 12:00Z"', ITEMS)
    api.extend(room.folder, "00418", days=3)
    student = room.client("00417")
    student.post(f"{room.root}/submissions", json=work({"essay/answer": "It is not linear."}))
    api.override(room.folder, "00417", 1, "Marked")
    room.set_time(datetime.fromisoformat("2090-03-02T09:00Z"))
    student = room.client("00417")  # the first login has run out

    def seen():
        return "".join(student.get(f"{room.root}/{page}").text for page in ("results", "solutions"))

    assert "Marked" in seen() and "A row times a column" not in seen()
    api.publish(room.folder)
    assert "A row times a column" in seen()
