"""A course is served from `init` onwards, before it has a release or a student."""

import re
from io import BytesIO
from pathlib import Path

import pytest
from browsing import client_of, work
from served_course import ROSTER, Instructor, ServedCourse, text_of

from stepmark import api
from stepmark.course.course_file import read_course_file
from stepmark.course.setup.toml_edits import without_entry
from stepmark.course.store.events import Kind

pytestmark = pytest.mark.usefixtures("changes_here")
FIRST = {"timezone": "Europe/Athens", "exercise": ["vectors"]}


def instructor_of(served):
    return Instructor(served, served.enter(api.make_links("course.toml", instructor=True)[0].link))


def link_in(response):
    return re.search(r"http\S+#\w+", response.text)[0]


@pytest.mark.parametrize("start", ["init", "title alone"])
@pytest.mark.parametrize("order", [("roster", "work"), ("work", "roster")])
def test_a_first_assignment_is_set_and_answered_in_the_browser(tmp_path, monkeypatch, start, order):
    monkeypatch.chdir(tmp_path)
    api.init(".") if start == "init" else Path("course.toml").write_text('title = "Ours"\nmissing = "zero"')
    with ServedCourse() as served:
        teacher = instructor_of(served)
        assert f'href="{teacher.root}"' in teacher.client.get("/").text
        for step in order:
            page = teacher.upload(ROSTER) if step == "roster" else teacher.sample(**FIRST)
            assert re.search("is released|is saved", teacher.outcome(teacher.send(page)))
        if start == "init":
            assert "assignment.toml is no longer part" in teacher.outcome(teacher.send(teacher.get()))

        table = teacher.client.post(f"{served.root}/instructor/links/table", data={"student": "00417"})
        student, [release] = served.enter(link_in(table)), served.site.releases()
        assert "Week 2" in text_of(student.get("/"))
        steps = api.key(release.release.folder, "00417")[0]["steps"]
        typed = work({f"vectors/{each['name']}": each["answer"] for each in steps})
        assert student.post(f"/r/{release.id}/submissions", json=typed).status_code == 201
        assert "Synthetic Three" in text_of(teacher.client.get(f"/r/{release.id}/instructor/course"))
    generated = api.generate("course.toml", jobs=1)
    assert not generated.added and len(generated.releases) == 1


def test_before_any_release_each_role_opens_only_its_own_pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    api.init(".")
    with ServedCourse() as served:
        teacher = instructor_of(served)
        assert "Title" in text_of(teacher.get("/course"))
        teacher.outcome(teacher.send(teacher.get("/course"), title="Νευρωνικά", language="el"))
        greek = "student_id,name,group\n1,Συνθετικός Ένας,A\n".encode("cp1253")
        page = teacher.upload(greek)
        assert "Συνθετικός Ένας" in text_of(page)
        teacher.outcome(teacher.send(page))

        helper = {"email": "Helper@example.edu", "name": "", "groups": "B"}
        assert teacher.client.post(f"{teacher.root}/assistants", data=helper).status_code == 422
        teacher.outcome(teacher.client.post(f"{teacher.root}/assistants", data=helper | {"groups": "a"}))
        table = f"{served.root}/instructor/links/table"
        assistant = served.enter(
            link_in(teacher.client.post(table, data={"assistant": "helper@example.edu"}))
        )
        student = served.enter(link_in(teacher.client.post(table, data={"student": "1"})))
        assert all("Νευρωνικά" in each.get("/").text for each in (assistant, student))

        for rule in served.app.url_map.iter_rules():
            if rule.arguments == {"release"} and not rule.endpoint.startswith("access."):
                path = rule.build({"release": served.root[3:]})[1]
                method = "GET" if "GET" in rule.methods else "POST"
                for client in (client_of(served.app), student, assistant):
                    assert client.open(path, method=method).status_code in (403, 404), path
                assert (
                    teacher.client.open(path, method=method, data={"x": (BytesIO(), "x")}).status_code < 500
                )

        teacher.outcome(
            teacher.client.post(f"{teacher.root}/assistants/remove", data={"member": helper["email"]})
        )
        assert "Νευρωνικά" not in assistant.get("/").text and not read_course_file(Path("course.toml")).staff
        events = served.site.ways_into(served.root[3:])[0].course.events.read()
        kinds = (Kind.COURSE_CHANGED, Kind.STAFF_SET, Kind.STAFF_REMOVED)
        assert {(each.kind, each.role) for each in events if each.kind in kinds} == {
            (kind, "instructor") for kind in kinds
        }


def test_a_release_whose_folder_is_lost_cannot_be_taken_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    api.init(".")
    Path("roster.csv").write_text(ROSTER)
    api.generate("course.toml", jobs=1)
    Path("homework1").rename("elsewhere")
    with ServedCourse() as served:
        teacher = instructor_of(served)
        sent = teacher.client.post(f"{teacher.root}/drafts/remove", data={"draft": "homework1"})
        assert "could not be done" in teacher.outcome(sent)
    assert read_course_file(Path("course.toml")).release


def test_an_entry_is_taken_out_with_nothing_written_lost():
    text = '[[staff]]\nemail = "a"  # ours\ngroups = [\n  "A",\n]\n\n# Next.\n[[staff]]\nemail = "b"\n'
    assert without_entry(text, "staff", 0) == (
        '# [[staff]]\n# email = "a"  # ours\n# groups = [\n#   "A",\n# ]\n\n# Next.\n[[staff]]\nemail = "b"\n'
    )
    assert without_entry('staff = [{email = "a"}]\n', "staff", 0) is None
