"""Practice never answers a question that is on the sheet of an assignment that is still open."""

import json
from datetime import datetime

import pytest
from browsing import client_of

from stepmark import api
from stepmark.course.releases.release import Release
from stepmark.exercises.concepts._bank import builtin_questions
from stepmark.web import variants
from stepmark.web.app import create_app

TIMES = 'opens = "2090-03-01 10:00+00:00"\ndue = "2090-03-01 12:00+00:00"\n'
QUIZ, HOMEWORK = TIMES + "minutes = 20", TIMES + "late = { closes_after_hours = 0 }"
BANK = {each.id: each.text for each in builtin_questions()}
PLAIN = [id for id, text in BANK.items() if not set(text) & set("$*`'\"<>&")]


@pytest.fixture
def classroom(classroom):
    """With a mark on record, since results wait for one."""

    def make(*arguments):
        room = classroom(*arguments)
        api.override(room.folder, "00419", 0, "Handed in on paper")
        return room

    return make


def concepts(ids):
    return f'[[exercise]]\nid = "concept-quiz"\nparams = {{ questions = {json.dumps(ids)} }}'


def at(room, time):
    room.set_time(datetime.fromisoformat(f"2090-03-01T{time}Z"))
    return room.client()


def asked(client, tries=1):
    """The questions on so many fresh pages, as far as their text is plain enough to be found."""
    pages = [
        client.get("/practice/concept-quiz?difficulty=hard", follow_redirects=True) for _ in range(tries)
    ]
    assert {page.status_code for page in pages} == {200}
    return {id for id in PLAIN if any(BANK[id] in page.text for page in pages)}


def statuses(client, address):
    return client.get(address).status_code, client.post(address, json={"action": "give-up"}).status_code


def set_nearly_all(classroom, settings, left=()):
    ids = [id for id in BANK if id not in left]
    items = (f'{concepts(ids[at : at + 12])}\nname = "part{at}"\n' for at in range(0, len(ids), 12))
    return classroom(settings, "".join(items))


@pytest.mark.parametrize("settings", [QUIZ, HOMEWORK])
def test_only_other_questions_are_practised_until_it_closes(classroom, settings):
    left = set(PLAIN[:3])
    room = set_nearly_all(classroom, settings, left)
    for time in ("09:00", "11:00"):
        assert asked(at(room, time), tries=2) == left
    assert asked(at(room, "12:30")) - left


def test_with_no_question_left_only_that_exercise_waits(classroom):
    client = at(set_nearly_all(classroom, QUIZ), "11:00")
    assert client.get("/practice/concept-quiz").status_code == 409
    assert client.get("/practice/vectors").status_code == 303


def test_one_students_extension_holds_back_only_their_questions(classroom):
    room = classroom(QUIZ, '[[exercise]]\nid = "concept-quiz"\nparams = { count = 20 }')
    client = at(room, "12:30")
    asked(client)  # so that the class is known to have finished
    api.extend(room.folder, "00418", days=1)
    on_sheet = {
        each: set(api.key(room.folder, each)[0]["params"]["questions"]) for each in room.served.students
    }
    seen = asked(client, tries=10)
    assert not seen & on_sheet["00418"]


@pytest.mark.parametrize("exercise", ["concept-quiz", "vectors"])
def test_a_ticket_from_before_the_release_was_served(classroom, monkeypatch, exercise):
    monkeypatch.setattr(variants, "_secret", lambda: "as if an earlier release were served too")
    earlier = create_app()
    address = client_of(earlier).get(f"/practice/{exercise}").location
    with earlier.app_context():
        found = variants.variant_of(variants.offered()[exercise], address.partition("ticket=")[2])
    params = found[0].params
    room = classroom(
        QUIZ,
        concepts(params["questions"][:1])
        if exercise == "concept-quiz"
        else f'[[exercise]]\nid = "vectors"\nparams = {{ x = {params["x"]}, y = {params["y"]} }}',
    )
    assert statuses(at(room, "09:00"), address) == statuses(at(room, "11:00"), address) == (409, 409)
    assert statuses(at(room, "12:30"), address) == (200, 200)


def test_a_page_keeps_its_questions_when_others_are_set_free(classroom):
    room = set_nearly_all(classroom, QUIZ, PLAIN[:3])
    client = at(room, "11:00")
    address = client.get("/practice/concept-quiz").location
    page = client.get(address).text
    assert at(room, "12:30").get(address).text == page


def test_keys_are_read_once_and_only_for_an_exercise_that_is_set(classroom, monkeypatch):
    client, read, stored_key = at(classroom(QUIZ, concepts(PLAIN[:2])), "11:00"), [], Release.stored_key
    monkeypatch.setattr(Release, "stored_key", lambda *each: read.append(each) or stored_key(*each))
    assert client.get("/practice/vectors", follow_redirects=True).status_code == 200 and not read
    asked(client, tries=2)
    assert len(read) == 3
