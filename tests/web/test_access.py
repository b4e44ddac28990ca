import csv
import sqlite3
from datetime import timedelta

import pytest
from browsing import client_of, work
from flask import Blueprint

from stepmark import api
from stepmark.course.people.links import MOST_LOGINS
from stepmark.course.store.entries import now
from stepmark.web import app as web_app
from stepmark.web import guards


def sign_in(room, link):
    client = room.client()
    return client if client.post(f"{room.root}/enter", data={"link": link}).status_code == 303 else None


def test_a_link_is_exchanged_for_a_cookie(classroom, database):
    room = classroom()
    client = room.client()
    cookie = client.post(f"{room.root}/enter", data={"link": room.link("00417")}).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and room.tokens["00417"] not in cookie
    assert "Synthetic One" in client.get(f"{room.root}/").text and "Week 3" in client.get("/").text
    for wrong in ("", room.tokens["00417"][:-1], "\0é", cookie.partition(";")[0].partition("=")[2]):
        assert not sign_in(room, wrong)


def test_only_hashes_are_stored(classroom):
    room = classroom()
    cookie = room.client("00417").get_cookie(f"stepmark-{room.served.release.id}").value
    stored = "\n".join(sqlite3.connect(room.folder / "private/record.sqlite").iterdump())
    assert "00417" in stored and not any(secret in stored for secret in [cookie, *room.tokens.values()])


def test_a_link_and_its_cookie_open_one_release(classroom, database):
    first, second = classroom(), classroom()
    assert not sign_in(second, first.tokens["00417"])
    cookie = first.client("00417").get_cookie(f"stepmark-{first.served.release.id}").value
    client = second.client()
    client.set_cookie(f"stepmark-{second.served.release.id}", cookie)
    assert client.get(f"{second.root}/").status_code == 403


def test_what_ends_a_login(classroom, database, run):
    room = classroom()
    clients = {who: room.client(who) for who in ("00417", "00418", "00419")}

    def signed_in():
        return [who for who, client in clients.items() if client.get(f"{room.root}/").status_code == 200]

    assert "Revoked 1 link." in run("revoke", room.folder, "00417")
    assert signed_in() == ["00418", "00419"] and not sign_in(room, room.tokens["00417"])
    renewed = run("links", room.folder, "00418").split()[1]
    assert signed_in() == ["00419"] and not sign_in(room, room.tokens["00418"]) and sign_in(room, renewed)
    room.set_time(now() + timedelta(days=31))
    assert signed_in() == []
    assert "Revoked 3 links." in run("revoke", room.folder, "--everyone")
    assert "name a student" in run("revoke", room.folder, status=2)


def test_signing_out_ends_the_login_on_the_server(classroom, database):
    room = classroom()
    client, elsewhere, name = room.client("00417"), room.client("00417"), f"stepmark-{room.served.release.id}"
    cookie = client.get_cookie(name).value
    client.post(f"{room.root}/leave")
    assert client.get_cookie(name) is None
    client.set_cookie(name, cookie)
    assert client.get(f"{room.root}/").status_code == 403
    assert elsewhere.get(f"{room.root}/").status_code == 200
    for _login in range(MOST_LOGINS):
        room.client("00417")
    assert elsewhere.get(f"{room.root}/").status_code == 403


def test_the_table_of_links(classroom, run, course):
    room = classroom()
    run("revoke", room.folder, "00418", "00419")
    assert "Wrote 2 links" in run(
        "links", room.folder, "--out", "links.csv", "--url", "https://Marks.test:443/"
    )
    rows = list(csv.DictReader((course / "links.csv").read_text("utf-8-sig").splitlines()))
    assert [row["student_id"] for row in rows] == ["00418", "00419"]
    assert rows[0]["link"].startswith(f"https://marks.test{room.root}/enter#")
    assert "Synthetic Two" in sign_in(room, rows[0]["link"]).get(f"{room.root}/").text
    assert "has a link already" in run("links", room.folder)
    # None of these may cost the student the link that they have.
    assert "exists" in run("links", room.folder, "00417", "--out", "links.csv", status=2)
    assert "unknown student" in run("links", room.folder, "00417", "999", status=2)
    assert "no path" in run("links", room.folder, "00417", "--url", "https://marks.test/x", status=2)
    run("links", room.folder, "00417", "--out", room.folder / "students/links.csv", status=2)
    run("links", room.folder, "00417", "--out", "week.toml/links.csv", status=2)
    assert sign_in(room, room.tokens["00417"])
    [link] = api.make_links(room.folder, instructor=True)
    assert sign_in(room, link.link).get(f"{room.root}/").status_code == 403


@pytest.mark.parametrize(
    ("url", "headers", "status"),
    [
        (None, {"Origin": "http://localhost"}, 201),
        (None, {}, 403),
        (None, {"Origin": "null"}, 403),
        (None, {"Origin": "http://localhost:81"}, 403),
        (None, {"Origin": "http://localhost", "Sec-Fetch-Site": "same-site"}, 403),
        ("https://marks.test", {"Origin": "https://marks.test"}, 201),
        ("https://marks.test", {"Origin": "http://marks.test"}, 403),
    ],
)
def test_requests_from_other_sites_are_refused(classroom, url, headers, status):
    room = classroom(url=url)
    client = room.client("00417")
    del client.environ_base["HTTP_SEC_FETCH_SITE"]
    response = client.post(f"{room.root}/submissions", json=work({"vectors/inner": "1"}), headers=headers)
    assert (response.status_code, len(room.record.submissions())) == (status, status == 201)


def test_behind_https(classroom):
    room = classroom(url="https://marks.test")
    response = room.client().post(f"{room.root}/enter", data={"link": room.tokens["00417"]})
    assert response.headers["Set-Cookie"].startswith("__Host-") and "Secure" in response.headers["Set-Cookie"]
    assert "Strict-Transport-Security" in response.headers and response.location == f"{room.root}/"


def test_one_senders_rate_holds_up_no_neighbour(classroom, monkeypatch):
    for rate in ("person", "address", "wrong link"):
        monkeypatch.setitem(guards.RATES, rate, 3)
    room = classroom()
    hasty, visitor = room.client("00417"), room.client()
    assert [hasty.get(f"{room.root}/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert 0 < int(hasty.get(f"{room.root}/").headers["Retry-After"]) <= 60
    assert [visitor.get("/").status_code for _ in range(4)][2:] == [200, 429]
    assert [visitor.post(f"{room.root}/enter").status_code for _ in range(4)][2:] == [403, 429]
    neighbour = room.client("00418")
    assert neighbour.get(room.link("00418")).status_code == neighbour.get(f"{room.root}/").status_code == 200
    room.app.extensions["stepmark.tally"].resets -= 60
    assert hasty.get(f"{room.root}/").status_code == 200


def test_a_view_must_state_its_audience(monkeypatch):
    forgetful = Blueprint("forgetful", __name__)
    forgetful.get("/open")(lambda: "anything")
    monkeypatch.setattr(web_app, "BLUEPRINTS", [forgetful])
    with pytest.raises(TypeError, match="states no audience"):
        web_app.create_app()


def test_with_no_release():
    client = client_of(web_app.create_app())
    assert 'lang="el"' in client.get("/", headers={"Accept-Language": "el-GR,en;q=0.5"}).text
    assert client.get("/r/abcdef/").status_code == 404
