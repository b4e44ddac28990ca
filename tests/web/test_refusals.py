"""A refused request is told what happened and what to do, and nothing that is not its sender's to know."""

from dataclasses import replace
from html import unescape

from browsing import client_of
from served_term import ASSISTANT, INSTRUCTOR

from stepmark.course.people.links import INSTRUCTOR as NAMELESS
from stepmark.course.releases.release import MANIFEST
from stepmark.course.store.events import Kind


def refusal(response, status=403):
    assert response.status_code == status
    return unescape(response.text.partition("<main>")[2])


def test_a_page_of_another_role_says_whose_it_is_and_leads_to_ones_own(term):
    term = term()
    sheet, staff = f"{term.root(1)}/", f"{term.root(1)}/instructor/"
    for who, path, words, own_page in (
        ("00417", staff, "You are signed in as a student", sheet),
        ("00417", f"{staff}items", "You are signed in as a student", sheet),
        (ASSISTANT, f"{staff}items", "You are signed in as an assistant", staff),
        (INSTRUCTOR, sheet, "This page is for students", staff),
    ):
        text = refusal(term.client(who).get(path))
        assert words in text and f'href="{own_page}"' in text
    assert "open the activity there again" in refusal(client_of(term.app).get(sheet))
    assert "Reload the page" in refusal(term.app.test_client().post(f"{sheet}start"))

    links = term.site.releases()[0].links
    token = links.make([NAMELESS])[NAMELESS]
    links.rows.save([replace(links.with_token(token), only_release=term.site.release_ids[0])])
    client = term.client(None, f"{sheet}enter#{token}")
    assert "Your link is for one assignment" in refusal(client.get(f"{staff}course"))


def test_only_the_staff_are_told_what_is_wrong_on_the_server(term):
    term = term()
    staff, lecturer = f"{term.root(1)}/instructor", term.client(INSTRUCTOR)
    term.file.write_text("title = ")
    assert "course.toml" in refusal(lecturer.get(f"{staff}/course"), 409)
    for_script = lecturer.get(f"{staff}/course", headers={"Accept": "application/json"})
    assert "course.toml" in for_script.json["message"]

    (term.release(1) / MANIFEST).write_text("{")
    for path in ("/", "/links", "/setup", "/lms"):
        assert MANIFEST.name not in refusal(client_of(term.app).get(staff + path), 500)


def test_an_assistant_does_not_see_the_reason_for_an_extension_of_the_first_version(term):
    term = term()
    record, told = term.record(1), "extension until 2 March 2020, 12:00 UTC"
    record.log([record.event(Kind.NOTE, "00417", text=f"{told}: Migraine: again")])
    for path in ("student", "course/student"):
        address = f"{term.root(1)}/instructor/{path}?student=00417"
        assert f"{told}: Migraine: again" in term.client(INSTRUCTOR).get(address).text
        assert told in (page := term.client(ASSISTANT).get(address).text) and "Migraine" not in page
