"""The instructor's page of links, and a student who has lost theirs."""

import csv
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from browsing import assert_accessible, client_of
from mail_server import URL, mail_server
from served_course import ASSISTANT, INSTRUCTOR, ROSTER, WEEK, Instructor, ServedCourse, text_of, write_course

from stepmark import api
from stepmark.course.store.events import Kind
from stepmark.web.guards import RATES

START = datetime(2090, 1, 1, tzinfo=UTC)


@pytest.fixture
def inbox(course):
    with mail_server() as inbox:
        yield inbox


@pytest.fixture
def served(inbox):
    write_course(inbox.table())
    with ServedCourse() as served:
        served.links = f"{served.root}/instructor/links"
        yield served


def emailed(served, client, **form):
    address = client.post(f"{served.links}/email", data=form).location
    while "being sent" in (text := text_of(client.get(address))):
        pass
    return text


def ask(served, email, **options):
    response = client_of(served.app).post("/lost-link", data={"email": email}, **options)
    served.app.extensions["stepmark.lost links"].waiting.join()
    return response


def test_the_page_names_those_who_were_not_sent_a_link(served, inbox):
    client = served.client(INSTRUCTOR)
    inbox.refused, inbox.dropped = {"one@example.edu"}, {"two@example.edu"}
    assert "Emails sent: 1. Not sent: 2." in emailed(served, client, token="1")
    text = text_of(client.get(served.links))
    assert "one@example.edu Not sent. The mail server refused this email. 550 5.1.1 No such <mailbox>" in text
    assert "two@example.edu Not sent. The connection" in text and "1 of 3" in text
    inbox.refused = inbox.dropped = set()
    text = emailed(served, client, token="2")
    assert "Emails sent: 2. Not sent: 0." in text and "3 of 3" in text and "Synthetic" not in text
    assert len(inbox.recipients) == 3 and all(map(served.enter, inbox.links))
    events = [each for each in api.history("course.toml").events if each.kind is Kind.LINK_EMAILED]
    assert {str(each.actor) for each in events} == {f"instructor {INSTRUCTOR}"}


def test_a_link_does_not_outlast_the_address_that_it_went_to(served, inbox):
    client = served.client(INSTRUCTOR)
    inbox.refused = {"two@example.edu"}
    emailed(served, client, token="1")
    stranger, roster = served.enter(inbox.links[0]), ROSTER.replace("one@", "1@").replace("two@", "2@")
    roster = roster.replace("three@", "THREE@")
    assert text_of(Instructor(served, client).upload(roster)).count("Their link will stop working") == 1
    Path("roster.csv").write_text(roster)
    assert "stop working: 00417, 00418" in " ".join(api.generate("course.toml", jobs=1).notes)
    assert stranger.get(f"{served.root}/").status_code == 403
    assert not served.enter(inbox.links[0]) and served.enter(inbox.links[1])
    assert "550" not in text_of(client.get(served.links))
    assert "Emails sent: 2." in emailed(served, client, token="2")
    assert inbox.recipients[2:] == ["1@example.edu", "2@example.edu"]


def test_a_double_click_replaces_a_link_once(served, inbox):
    client, student = served.client(INSTRUCTOR), served.client("00417")
    for _click in range(2):
        assert "Emails sent: 1." in emailed(served, client, token="1", student="00417")
    assert inbox.recipients == ["one@example.edu"] and student.get(f"{served.root}/").status_code == 403


def test_without_a_mail_server_the_page_offers_a_mail_merge(course):
    write_course(roster=ROSTER.replace("Synthetic Two", "=1+1"))
    with ServedCourse() as served:
        client, path = served.client(INSTRUCTOR), f"{served.root}/instructor/links"
        text = text_of(client.get(path))
        assert "Download for a mail merge" in text and "Email their links" not in text
        first, second = (client.post(f"{path}/table", data={"token": "1"}).text for _click in range(2))
        rows = list(csv.DictReader(second.splitlines()))
        assert first == second and len(rows) == 3 and rows[1]["name"] == "'=1+1"
        assert all(row["link"].startswith("http://127.0.0.1/") and served.enter(row["link"]) for row in rows)
        assert client.post(f"{path}/table", data={"token": "2"}).status_code == 409
        assert "sends no email" in ask(served, "one@example.edu").text
        assert "Lost your link?" not in client_of(served.app).get("/").text


def test_the_page_is_the_instructors_and_gives_out_no_staff_link(served, inbox):
    for who, status in ((ASSISTANT, 403), ("00417", 403), (INSTRUCTOR, 422)):
        client = served.client(who)
        for action in ("email", "table"):
            assert client.post(f"{served.links}/{action}", data={"student": INSTRUCTOR}).status_code == status
    assert not inbox.envelopes


def test_an_old_link_to_one_release_does_not_open_the_page(course):
    Path("week1.toml").write_text(WEEK)
    Path("roster.csv").write_text(ROSTER)
    api.generate("week1.toml", "roster.csv", "week1")
    old = api.make_links("week1", instructor=True)[0].link
    write_course()
    with ServedCourse() as served:
        client = served.enter(old)
        assert client.post(f"{served.root}/instructor/links/table").status_code == 403
        assert client.get(f"{served.root}/instructor/links").status_code == 403


def test_a_lost_link_signs_nobody_out_and_ignores_the_host_header(served, inbox):
    old = api.make_links("course.toml", ["00417"])[0].link
    student = served.enter(old)
    assert "Lost your link?" in client_of(served.app).get("/").text
    ask(served, " ONE@example.edu ", headers={"Host": "elsewhere.example", "X-Forwarded-Host": "x.example"})
    assert inbox.recipients == ["one@example.edu"] and inbox.links[0].startswith(f"{URL}/r/")
    assert "Synthetic One" in served.enter(inbox.links[0]).get("/").text
    assert student.get(f"{served.root}/").status_code == 200 and served.enter(old)


def test_the_reply_is_the_same_for_everyone(served, inbox):
    api.make_links("course.toml")
    api.make_links("course.toml", staff=True)
    api.revoke_links("course.toml", ["00418"])
    api.unenrol("course.toml", "00419")
    asked = ["one", "one", "two", "three", "nobody", "lecturer"]
    replies = [ask(served, f"{each}@example.edu") for each in asked] + [ask(served, ""), ask(served, "\0")]
    assert len({(each.status, each.text, str(each.headers)) for each in replies}) == 1
    assert inbox.recipients == ["one@example.edu"]


def test_the_reply_does_not_wait_for_the_lookup_or_the_email(served, monkeypatch):
    threads, go_on = [], threading.Event()

    def slowly(*_request):
        threads.append((threading.current_thread(), go_on.wait(60)))

    monkeypatch.setattr("stepmark.web.lost_links.send_another_link", slowly)
    assert client_of(served.app).post("/lost-link", data={"email": "one@example.edu"}).status_code == 200
    go_on.set()
    served.app.extensions["stepmark.lost links"].waiting.join()
    assert threads[0][0] is not threading.current_thread() and threads[0][1]


def test_a_stranger_cannot_flood_a_student(served, inbox):
    api.make_links("course.toml")

    def count_after(**span):
        served.site.now = lambda: START + timedelta(**span)
        ask(served, "one@example.edu")
        return len(inbox.envelopes)

    inbox.dropped = {"one@example.edu"}
    assert [count_after(hours=-hours) for hours in (4, 3, 2, 1)] == [0] * 4  # and these use up nothing
    inbox.dropped = set()
    assert [count_after(minutes=each) for each in (0, 14, 15, 30, 45, 1439)] == [1, 1, 2, 3, 3, 3]
    assert [count_after(days=day) for day in range(1, 10)] == [4, 5, 6, 7, 8, 9, 10, 10, 10]
    assert count_after(days=30) == 11


def test_a_link_that_is_revoked_while_its_email_goes_out_stays_revoked(served, inbox):
    api.make_links("course.toml")
    inbox.before_taking = lambda: api.revoke_links("course.toml", ["00417"])
    ask(served, "one@example.edu")
    assert not served.enter(inbox.links[0])


def test_one_address_cannot_ask_without_end(served, monkeypatch):
    monkeypatch.setitem(RATES, "lost link", 2)
    assert [ask(served, "nobody@example.edu").status_code for _time in range(3)] == [200, 200, 429]


def test_in_a_browser(served, inbox, visit):
    inbox.refused = {"two@example.edu"}
    page = visit(served.app, api.make_links("course.toml", [INSTRUCTOR])[0].link.removeprefix(URL))
    page.goto(served.links)
    page.get_by_role("button", name="Email their links").click()
    while page.get_by_role("status").inner_text() != "Emails sent: 2. Not sent: 1.":
        page.get_by_role("link", name="See how far").click()
    assert_accessible(page)
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Lost your link?").click()
    assert_accessible(page)
    page.get_by_label("Your email address").fill("one@example.edu")
    page.get_by_role("button", name="Email me another link").click()
    page.get_by_text("on its way").wait_for()
    served.app.extensions["stepmark.lost links"].waiting.join()
    assert inbox.recipients == ["one@example.edu", "three@example.edu", "one@example.edu"]
