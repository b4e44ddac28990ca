"""Reweighting, dropping and regrading on the pages, each after seeing who would move."""

import re
from html import unescape

import pytest
from browsing import work
from served_term import text_of

from stepmark import api

OWN = """from stepmark.exercises import exercise, numbers

@exercise("tripling", "Tripling", topic="memory", draw=lambda draw: {"x": draw.integers(11, 99)})
def tripling(work, x=numbers()):
    work.say("Multiply $x = @x$ by three.")
    work.whole("triple", "The triple", "t = 3x", 30 * x)
"""
ITEMS = '[[exercise]]\nid = "vectors"\npoints = 3\n[[exercise]]\nid = "tripling"\npoints = 1'


@pytest.fixture
def room(classroom, course):
    """The key of `tripling` is wrong. 00417 has all of it, and 00418 has only the true triple."""
    (course / "exercises").mkdir()
    (course / "exercises/tripling.py").write_text(OWN)
    room = classroom("", ITEMS)
    triple = {"tripling/triple": room.key("00418")["tripling/triple"][:-1]}
    for who, texts in (("00417", room.key("00417")), ("00418", triple)):
        assert room.client(who).post(f"{room.root}/submissions", json=work(texts)).status_code == 201
    room.staff = room.client("instructor")
    return room


def send(room, path, **form):
    response = room.staff.post(f"{room.root}/instructor/{path}", data=form, follow_redirects=True)
    while "data-follow" in response.text:
        response = room.staff.get(response.request.url)
    return response


def confirm(room, path, preview):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', preview.text)
    return send(room, path, **{name: unescape(value) for name, value in fields})


def marks(room):
    return [each.score for each in api.current_results(room.folder).students]


def done(room):
    return [each.kind for each in room.record.events() if each.role == "instructor"]


@pytest.mark.parametrize(
    ("form", "told", "after"),
    [
        ({"item": "tripling", "change": "full"}, "Would rise 1", [4, 1, None]),
        ({"item": "tripling", "change": "average"}, "Nobody's share", [4, 0, None]),
        ({"item": "tripling", "change": "drop"}, "out of 3.", [3, 0, None]),
        ({"item": "vectors", "change": "points", "points": "1,5"}, "out of 2.5.", [2.5, 0, None]),
    ],
)
def test_weights_change_once_confirmed(room, form, told, after):
    preview = send(room, "items", **form)
    assert told in text_of(preview) and marks(room) == [4, 0, None]
    for _click in range(2):
        assert "(the instructor)" in text_of(confirm(room, "items", preview))
    assert marks(room) == after and len(done(room)) == 1


def test_a_stale_or_bad_change_is_not_made(room):
    preview = send(room, "items", item="tripling", change="full")
    assert "00418 Synthetic Two 0 / 4 1 / 4" in text_of(preview)
    api.override(room.folder, "00417", 0, "Copied", item="tripling")
    assert "effect has changed" in text_of(confirm(room, "items", preview))
    for item, points in (("vectors", ""), ("vectors", "nan"), ("vectors", "-1"), ("nothing", "1")):
        assert send(room, "items", item=item, change="points", points=points).status_code == 422
    assert not done(room)


def test_a_regrade_shows_who_would_move(room, course):
    assert "Nobody's share" in text_of(send(room, "regrade", form="1"))
    (course / "exercises/tripling.py").write_text(OWN.replace("30 *", "3 *"))
    refused = send(room, "regrade", form="2")
    assert refused.status_code == 422 and not re.search(r"--key|stepmark [a-z]", refused.text)
    preview = send(room, "regrade", form="3", key="new")
    assert "Would fall 1 Would rise 1" in text_of(preview) and marks(room) == [4, 0, None]
    assert re.search("00417 .* marked by the new key .* 4 / 4 3 / 4 00418 .* 0 / 4 1 / 4", text_of(preview))
    (course / "exercises/tripling.py").write_text(OWN.replace("30 *", "3 * 1 *"))
    assert confirm(room, "regrade", preview).status_code == 409 and marks(room) == [4, 0, None]
    preview = send(room, "regrade", form="4", key="better")
    for _click in range(2):
        assert "The regrade is done" in text_of(confirm(room, "regrade", preview))
    assert marks(room) == [4, 1, None] and done(room).count("key_chosen") == 1
