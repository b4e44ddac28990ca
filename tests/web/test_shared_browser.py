"""Two people who use one browser."""

import html
import re

import pytest
from browsing import PHONE, assert_accessible, work
from playwright.sync_api import expect

from stepmark import api
from stepmark.web.app import create_app

VECTORS = '[[exercise]]\nid = "vectors"\nsizes = { n = 3 }\n'
INNER = '[data-field="vectors/inner"] .cells input'


@pytest.fixture
def served_together():
    """Makes one application for several classrooms."""
    apps = []

    def make(*rooms):
        apps.append(create_app([room.folder for room in rooms]))
        return apps[-1]

    yield make
    for app in apps:
        app.extensions["stepmark"].close()


def open_link(tab, link):
    tab.goto(link)
    tab.wait_for_url(lambda url: "/enter" not in url)
    return tab


def address_in(page, ending):
    return html.unescape(re.search(rf'(?:action|data-\w+)="([^"?]*/{ending}(?:\?[^"]*)?)"', page.text)[1])


@pytest.mark.parametrize("other", [0, 1], ids=["same release", "another release"])
def test_a_sheet_left_open_does_not_write_for_the_next_person(classroom, visit, served_together, other):
    rooms = classroom("", VECTORS), classroom("", VECTORS)
    first = visit(served_together(*rooms), rooms[0].link("00417"))
    first.clock.install()
    second = open_link(first.context.new_page(), rooms[other].link("00418"))
    for text in ("123", "1234"):
        with first.expect_response("**/draft*"):
            first.locator(INNER).fill(text)
        expect(first.get_by_role("alert")).to_contain_text("Someone else has signed in")
        assert second.evaluate("localStorage.length") == 0
    sent = []
    first.on("request", lambda request: sent.append(request.url))
    first.clock.run_for(60_000)
    first.locator("#hand-in").click()
    with first.expect_response("**/submissions*"):
        first.locator("dialog [value=yes]").click()
    expect(first.get_by_role("alert")).to_contain_text("Someone else has signed in")
    assert len(sent) == 1 and not any(room.record.submissions() for room in rooms)
    second.reload()
    expect(second.locator(INNER)).to_have_value("")

    open_link(second, rooms[0].link("00417"))  # what was typed is still on the first page
    first.locator("#hand-in").click()
    first.locator("dialog [value=yes]").click()
    first.wait_for_url("**/submissions/*")
    [submission] = rooms[0].record.submissions()
    assert submission.student_id == "00417" and "inner = 1234" in submission.text


def test_a_quiz_is_not_started_for_the_next_person(classroom):
    room = classroom("minutes = 10", VECTORS)
    client = room.client("00417")
    start = address_in(client.get(f"{room.root}/"), "start")
    client.post(f"{room.root}/enter", data={"link": room.link("00418")})
    refused = client.post(start)
    assert refused.status_code == 409 and "Someone else has signed in" in refused.text
    assert "quiz_started" not in {each.kind for each in room.record.events()}


def test_an_appeal_is_not_sent_for_the_next_person(classroom):
    room = classroom("", VECTORS)
    for who in ("00418", "00417"):
        client = room.client(who)
        client.post(f"{room.root}/submissions", json=work({"vectors/inner": "1"}))
    api.publish(room.folder)
    send = address_in(client.get(f"{room.root}/appeals"), "appeals")
    client.post(f"{room.root}/enter", data={"link": room.link("00418")})
    before = room.record.events("00418")
    assert client.post(send, data={"part": "vectors/inner", "text": "Look again."}).status_code == 409
    assert room.record.events("00418") == before


def test_the_instructors_forms_say_whom_they_were_made_for(classroom):
    room = classroom("", VECTORS)
    [link] = api.make_links(room.folder, instructor=True)
    client = room.client()
    overview = client.post(f"{room.root}/enter", data={"link": link.link}, follow_redirects=True)
    publish = html.unescape(re.findall(r'method="post" action="([^"]+)"', overview.text)[-1])
    client.post(f"{room.root}/enter", data={"link": room.link("00418")})
    assert "Someone else has signed in" in client.post(publish).text


def test_a_link_signs_out_everyone_else(classroom, visit, served_together):
    first, second, third = classroom(), classroom(), classroom()
    page = visit(served_together(first, second, third), first.link("00417"), viewport=PHONE)
    open_link(page, second.link("00417")).goto("/")
    expect(page.locator(".assignments .onward")).to_have_text(["Week 3", "Week 4"])
    cookies = page.context.cookies()
    open_link(page, third.link("00418"))
    for path in (f"{third.root}/", f"{first.root}/", "/practice/", "/r/none/", "/"):
        page.goto(path)
        expect(page.locator("nav.site")).to_contain_text("Signed in as Synthetic Two")
    expect(page.locator(".assignments .onward")).to_have_text(["Week 5"])
    assert_accessible(page)
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("nav.site")).not_to_contain_text("Signed in")
    page.context.add_cookies(cookies)  # the server has ended those logins too
    assert page.goto(f"{first.root}/").status == 403


def test_one_id_on_two_rosters_may_be_two_people(classroom, course, served_together):
    first, roster = classroom(), course / "roster.csv"
    roster.write_text(roster.read_text("utf-8").replace("Synthetic One", "Synthetic Other"), "utf-8")
    second = classroom()
    client = served_together(first, second).test_client()
    for room in (first, second):
        client.post(
            f"{room.root}/enter", data={"link": room.link("00417")}, headers={"Sec-Fetch-Site": "same-origin"}
        )
    assert [client.get(f"{room.root}/").status_code for room in (first, second)] == [403, 200]
