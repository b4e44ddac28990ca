"""A student's Home shows what they may see, and looking at it changes nothing."""

import re
from datetime import datetime, timedelta

import pytest
from browsing import assert_accessible, work
from served_term import AFTER, BETWEEN, text_of

from stepmark import api
from stepmark.course.releases.sittings import started_sittings

SIGN_ERROR = "This is a sign error"


def home(term, who="00417"):
    return text_of(term.client(who).get("/"))


def open_results(term, week, who="00417"):
    assert term.client(who).get(f"{term.root(week)}/results").status_code == 200


def test_each_assignment_has_its_state(term):
    term = term()
    term.hand_in(1, "00417")
    term.client("00417").post(f"{term.root(2)}/draft", json=work({"vectors/inner": "1"}))
    assert home(term).startswith(
        "Your assignments Week 1 Handed in Due on 1 March 2020, 12:00 UTC"
        " Week 2 Saved, but not handed in Due on 8 March 2020, 12:00 UTC"
        " Week 3 Not open yet Opens on 9 March 2090, 12:00 UTC Due on 15 March 2090, 12:00 UTC Practice"
    )
    api.extend(term.release(2), "00418", days=1)
    term.set_time(BETWEEN)
    assert re.search("Week 1 Nothing handed in .* Week 2 To do Due on 9 March", home(term, "00418"))
    api.withdraw(term.release(1), "00417", term.record(1).submissions("00417")[0].receipt, "Copied")
    assert "Week 1 Withdrawn" in home(term)


def test_home_neither_shows_nor_ends_unopened_results(term):
    term = term()
    for week in (1, 2):
        term.hand_in(week, "00417", slip=True)
    term.set_time(AFTER)
    before = term.record(1).count_events()
    assert not re.search(f"/ 4|%|{SIGN_ERROR}", home(term)) and "See your results" in home(term)
    assert term.record(1).count_events() == before and not term.record(1).sightings.read()
    open_results(term, 1)
    assert (
        home(term).count("3 / 4") == 1
        and "Open each of your new results" in home(term)
        and SIGN_ERROR not in home(term)
    )
    assert "standing so far" not in home(term)
    open_results(term, 2)
    assert (
        "so far: 75%" in home(term)
        and home(term).count("3 / 4") == 2
        and f"{SIGN_ERROR}: the size is right. Times: 2" in home(term)
    )
    api.publish(term.release(2), undo=True)
    assert home(term).count("3 / 4") == 1 and SIGN_ERROR not in home(term)


@pytest.mark.parametrize(
    ("show", "has_mark", "has_mistake"),
    [
        ('marks = "submission"', True, False),
        ('feedback = "submission"', False, True),
        ('marks = "never", feedback = "never"', False, False),
    ],
)
def test_home_shows_only_what_the_assignment_shows(term, show, has_mark, has_mistake):
    term = term(settings=f"show = {{ {show} }}")
    for week in (1, 2):
        term.hand_in(week, "00417", slip=True)
    text = home(term)
    assert ("3 / 4" in text, "75%" in text, SIGN_ERROR in text) == (has_mark, has_mark, has_mistake)
    term.hand_in(1, "00417")


def test_the_standing_follows_the_weights_and_keeps_outside_marks_back(term, course):
    (course / "exam.csv").write_text("student_id,mark\n00417,0\n00418,0\n")
    term = term(more='[[outside]]\ntitle = "Exam"\ntable = "exam.csv"\nout_of = 10')
    term.hand_in(1, "00417", slip=True)
    term.hand_in(2, "00417")
    term.hand_in(1, "00418")
    term.set_time(AFTER)
    for week, who in ((1, "00417"), (2, "00417"), (1, "00418")):
        open_results(term, week, who)
    assert "so far: 93.75%" in home(term)  # (0.75 + 3 * 1) / 4
    assert "so far: 25%" in home(term, "00418")  # the second week was missed
    term.file.write_text(
        term.file.read_text().replace("weight = 3", 'weight = 3\nexcused = ["two@example.edu"]')
    )
    assert re.search("Week 2 excused .*so far: 100%", home(term, "00418"))
    for broken in (term.file.read_text().replace('missing = "zero"', ""), "[[release"):
        term.file.write_text(broken)
        assert "standing" not in home(term) and "3 / 4" in home(term)


def test_a_mistake_that_was_forgiven_is_not_counted(term):
    term = term(settings='show = { feedback = "submission" }')
    for week in (1, 2):
        term.hand_in(week, "00417", slip=True)
    assert SIGN_ERROR in home(term)
    api.override(term.release(1), "00417", "100%", "Agreed", item="vectors", step="outer")
    assert SIGN_ERROR not in home(term)


def test_home_is_in_the_courses_language_and_leads_to_practice(term, visit):
    term = term(settings='language = "el"\nshow = { marks = "submission", feedback = "submission" }')
    for week in (1, 2):
        term.hand_in(week, "00417", slip=True)
    page = visit(term.app, term.links["00417"], locale="en-GB")
    assert page.get_attribute("html", "lang") == "el"
    assert not re.findall(r"[A-Za-z]{2,}", re.sub("Week|UTC", "", page.inner_text("main")))
    assert_accessible(page)
    page.locator(".mistakes a").click()
    page.wait_for_url("**/practice/vectors?*ticket=*")
    assert page.get_attribute("html", "lang") == "el"


def test_a_quiz_on_home(classroom):
    room = classroom('minutes = 20\ndue = "2090-03-01 12:00Z"')
    room.set_time(start := datetime.fromisoformat("2090-03-01T11:00Z"))
    client = room.client("00417")
    assert "To do" in text_of(client.get("/")) and not started_sittings(room.record)
    client.post(f"{room.root}/start")
    client.post(f"{room.root}/draft", json=work(room.key("00417")))
    assert "The clock is running" in text_of(client.get("/"))
    room.set_time(start + timedelta(hours=2))
    assert not re.search("/ 6|Nothing handed in", text_of(client.get("/")))  # the clock has yet to hand it in
    client.get(f"{room.root}/results")
    assert "6 / 6" in text_of(client.get("/"))


def test_missed_work_alone_makes_no_standing(term):
    term = term()
    term.hand_in(1, "00417")
    term.set_time(AFTER)
    assert "Week 2 Not marked yet" in home(term)  # its files may have yet to be graded
    api.override(term.release(2), "00418", 4, "On paper")
    assert "Week 2 Nothing handed in" in home(term) and "%" not in home(term)
    open_results(term, 1)
    assert "so far: 25%" in home(term)
