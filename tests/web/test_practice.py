import re
from base64 import urlsafe_b64encode
from datetime import datetime

import pytest
from browsing import assert_accessible, client_of, fill_in, key_behind
from common import ENGLISH

from stepmark import api
from stepmark.course.releases.publication import set_published
from stepmark.exercises.catalogue import exercise_ids
from stepmark.grader.mistake_runs import first_change
from stepmark.practice.progress import Progress
from stepmark.templates.language import language_for
from stepmark.templates.text import as_text
from stepmark.web import practice
from stepmark.web.app import create_app

OWN = """
from stepmark.exercises import exercise, numbers

def declare(id, draw):
    @exercise(id, f"Own {id}", topic="Our topic", draw=lambda each: {"answer": draw(each)})
    def own(work, answer=numbers()):
        work.say("Guess.")
        work.number("guess", "Your guess", "g", answer)
    return own

many = declare("many", lambda draw: draw.integers(100000, 999999))
few = declare("few", lambda draw: draw.choice([11, 22]))
one = declare("one", lambda draw: 33)
exam = declare("exam", lambda draw: 44)
"""
OWN_QUESTION = """
[[question]]
id = "ours-1"
kind = "single"
text = "Which is set in the exam?"
options = [{ text = "This", right = true }, { text = "That", why = "No." }, { text = "Neither", why = "No." }]
"""


@pytest.fixture(scope="module")
def app():
    return create_app()


@pytest.fixture
def own(course, classroom):
    (course / "exercises").mkdir()
    (course / "exercises/own.py").write_text(OWN)
    items = "".join(f'[[exercise]]\nid = "{id}"\n' for id in ("many", "one", "few"))
    return lambda settings="": classroom(settings, items + "params = { answer = 11 }")


def start(client, exercise):
    response = client.get(f"/practice/{exercise}")
    assert response.status_code == 303
    return response.location


def test_a_student_practises_in_the_browser(visit, app):
    page = visit(app, "/practice")
    assert_accessible(page)
    page.get_by_role("link", name="One step of back-propagation").click()
    page.wait_for_load_state()
    key = key_behind(app, page.url)
    answers = key.answers(ENGLISH)
    first, *later = answers
    step = page.locator(f'form[data-step="{first}"]')

    mistake, changed = next(
        (each, found[1]) for each in key.work.mistakes if (found := first_change(key, each)) and found[0] == 0
    )
    fill_in(page, {first: changed.kind.typed(changed.cells, changed.shape, 6, ENGLISH)})
    page.keyboard.press("Enter")
    step.get_by_text("What you seem to have computed").wait_for()
    assert as_text(key.work.mistakes[mistake].description).message[:12] in step.inner_text()
    assert page.evaluate("document.activeElement.className") == "outcome"
    step.get_by_role("button", name="Hint").click()
    step.get_by_text("Use this formula").wait_for()

    page.reload()
    step.get_by_text("Use this formula").wait_for()
    assert step.locator(".cells input").first.input_value() and step.locator(".verdict").is_visible()
    assert_accessible(page)

    fill_in(page, answers)
    assert not step.locator(".verdict").is_visible()
    page.locator(f'form[data-step="{later[-1]}"]').get_by_role("button", name="Check").click()
    page.get_by_text("Solved. Try new numbers").wait_for()
    assert page.locator(".marked.correct").count() == len(answers)
    assert_accessible(page)
    page.reload()
    page.get_by_role("link", name="Again, with new numbers").click()
    assert key_behind(app, page.url).params != key.params

    page.wait_for_load_state()
    page.context.set_offline(True)
    page.get_by_role("button", name="Show the whole solution").click()
    page.get_by_text("The server cannot be reached").wait_for()
    page.context.set_offline(False)
    page.get_by_role("button", name="Show the whole solution").click()
    page.get_by_role("heading", name="Worked solution").wait_for()
    page.get_by_role("link", name="All exercises").click()
    assert "Tried: 2 · solved: 1 · right first time: 0" in page.inner_text("main")
    page.get_by_text("Start afresh").click()
    page.get_by_role("button", name="Erase my progress").click()
    assert "Tried" not in page.inner_text("main")


def test_every_exercise_in_turn_of_the_three_languages(app):
    client = client_of(app)
    for at, id in enumerate(exercise_ids()):
        code = ("en", "el", "pl")[at % 3]
        address = start(client, f"{id}?language={code}")
        assert f'<html lang="{code}">' in client.get(address).text
        answers = key_behind(app, address).answers(language_for(code))
        reply = client.post(
            address, json={"action": "check", "step": next(iter(answers)), "texts": answers}
        ).json
        assert all("marked correct" in step["html"] for step in reply["steps"].values()), id
    assert client.get("/practice").text.count("Tried: 1 · solved: 1 · right first time: 1") == len(
        exercise_ids()
    )


def test_the_browser_cannot_choose_a_variant(app):
    client = client_of(app)
    address = start(client, "vectors")
    assert client.get(address).text == client.get(address).text != client.get(start(client, "vectors")).text
    for query in ("seed=1", "params=%7B%7D", "difficulty=extreme"):
        assert client.get(f"/practice/vectors?{query}").status_code == 400
    path, ticket = address.split("?ticket=")
    chosen = urlsafe_b64encode(b'["normal","1"]').decode().rstrip("=") + "." + ticket.rpartition(".")[2]
    for other in (f"{path}?ticket={chosen}", f"{path}?ticket=1", address.replace("vectors", "memory-matrix")):
        assert (
            client.get(other).status_code == client.post(other, json={"action": "give-up"}).status_code == 410
        )
    for body in ({"action": "give-up", "seed": 1}, {"action": "hint", "step": "no"}, [], {"action": "show"}):
        assert client.post(address, json=body).status_code == 400


def test_what_is_typed_stays_text(app):
    client = client_of(app)
    move = {"action": "check", "step": "inner", "texts": {"inner": "<img x>", "outer": "<b>"}}
    steps = client.post(start(client, "vectors"), json=move).json["steps"]
    assert "unreadable" in steps["inner"]["html"] and not re.search("<img|<b>", str(steps))


def test_the_cookie_of_progress_is_bounded_and_may_be_damaged(app):
    client, progress = client_of(app), Progress()
    client.set_cookie(practice.COOKIE, "é%", path="/practice")
    assert client.get("/practice").status_code == 200
    for number in range(300):
        progress.add(f"exercise-{number}", True, True)
    with app.app_context():
        header = practice._keep(progress, app.response_class()).headers["Set-Cookie"]
    assert len(header) < 4096 and "exercise-299" in progress.tallies


def test_a_parameter_that_is_not_printed_stays_on_the_server(own):
    room = own()
    client = room.client()
    address = start(client, "many")
    answer = str(key_behind(room.app, address).params["answer"])
    moves = [{"action": action, "step": "guess", "texts": {"guess": "5"}} for action in ("check", "hint")]
    assert answer not in client.get(address).text + "".join(
        client.post(address, json=each).text for each in moves
    )
    assert answer in client.post(address, json={"action": "show", "step": "guess"}).text

    second = create_app([room.folder])
    assert client_of(second).get(address).text == client.get(address).text
    second.extensions["stepmark"].close()


def test_no_variant_is_drawn_that_is_being_marked(own):
    room = own('due = "2090-03-01 12:00+00:00"')
    client = room.client()
    assert {key_behind(room.app, start(client, "few")).params["answer"] for _try in range(20)} == {22}
    assert client.get("/practice/one").status_code == 409
    api.extend(room.folder, "00417", days=1)
    set_published(room.record, True)
    assert client.get("/practice/one").status_code == 409
    room = own('due = "2020-03-01 12:00+00:00"\nlate = { closes_after_hours = 0 }')
    assert room.client().get("/practice/one").status_code == 409  # with no work, the date may be a slip
    api.override(room.folder, "00417", 0, "Handed in on paper")
    assert room.client().get("/practice/one").status_code == 303


@pytest.mark.parametrize(
    ("settings", "time", "is_offered"),
    [
        ("", "09:00", False),
        ("", "11:00", True),
        ("minutes = 30", "11:00", False),
        ("minutes = 30", "12:01", True),
    ],
)
def test_own_exercises_wait_for_their_assignment(own, settings, time, is_offered):
    room = own(f'opens = "2090-03-01 10:00+00:00"\ndue = "2090-03-01 12:00+00:00"\n{settings}')
    room.set_time(datetime.fromisoformat(f"2090-03-01T{time}Z"))
    client = room.client()
    listed = client.get("/practice").text
    assert ("Own many" in listed) == ("Our topic" in listed) == is_offered and "Own exam" not in listed
    assert client.get("/practice/many").status_code == (303 if is_offered else 404)
    assert client.get("/practice/exam").status_code == 404


def test_an_instructors_own_questions_are_never_practised(course, classroom):
    (course / "questions").mkdir()
    (course / "questions/ours.toml").write_text(OWN_QUESTION)
    room = classroom("", '[[exercise]]\nid = "concept-quiz"\nparams = { topics = ["ours"] }')
    assert api.key(room.folder, "00417")[0]["params"]["questions"] == ["ours-1"]
    assert (
        "ours-1"
        not in key_behind(room.app, start(room.client(), "concept-quiz?difficulty=hard")).params["questions"]
    )
