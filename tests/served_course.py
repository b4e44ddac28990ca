"""A small course in the current folder, and Flask's clients for it."""

import re
from html import unescape
from io import BytesIO
from pathlib import Path

from browsing import client_of
from bs4 import BeautifulSoup

from stepmark import api
from stepmark.web.app import create_app

ROSTER = """student_id,name,email
00417,Synthetic One,one@example.edu
00418,Synthetic Two,two@example.edu
00419,Synthetic Three,three@example.edu
"""
WEEK = """# The first week.
title = "Week 1"
due   = "2090-03-01 23:59"  # a Wednesday
timezone = "Europe/Athens"

[[exercise]]
id = "vectors"  # keep it easy
"""
COURSE = """# Our course.
title  = "Neural Networks"   # as in the syllabus
roster = "roster.csv"

[[release]]
assignment = "week1.toml"

# The staff.
[[staff]]
email = "lecturer@example.edu"
role = "instructor"

[[staff]]
email = "assistant@example.edu"
"""
INSTRUCTOR, ASSISTANT = "lecturer@example.edu", "assistant@example.edu"
HOMEWORK = {
    "title": "Week 2",
    "exercise": ["vectors", "ga-decode"],
    "points.ga-decode": "2.5",
    "difficulty.vectors": "hard",
    "due": "2090-03-08T23:59",
    "late.penalty": "7",
    "late.closes_after_hours": "48",
}


def write_course(more="", course=COURSE, roster=ROSTER, week=WEEK):
    for name, text in {"course.toml": f"{course}\n{more}", "roster.csv": roster, "week1.toml": week}.items():
        Path(name).write_text(text, encoding="utf-8")
    api.generate("course.toml", jobs=1)


def text_of(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text.partition("<main>")[2])).split())


class ServedCourse:
    def __init__(self, source="course.toml", *others):
        self.source, self.app = source, create_app([source, *others])
        self.site = self.app.extensions["stepmark"]
        self.root = f"/r/{self.site.known_ids[0][1]}"

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.site.close()

    def enter(self, link):
        """A client that is signed in, or None if the link does not work."""
        client = client_of(self.app)
        response = client.post(re.search(r"/r/\w+/enter", link)[0], data={"link": link})
        return client if response.status_code == 303 else None

    def client(self, who):
        return self.enter(api.make_links(self.source, [who])[0].link)


class Instructor:
    def __init__(self, served, client=None):
        self.served, self.client = served, client or served.client(INSTRUCTOR)
        self.root = f"{served.root}/instructor/setup"

    def get(self, path=""):
        return self.client.get(self.root + path)

    def send(self, page, button=None, at=0, **typed):
        """The page's form, as a browser would send it."""
        form = BeautifulSoup(page.text, "html.parser").select("main form")[at]
        data = {}
        for field in form.select("input, select, textarea"):
            if field.name == "select":
                value = (field.select_one("[selected]") or field.option)["value"]
            elif field.get("type") in ("checkbox", "radio", "file") and not field.has_attr("checked"):
                continue
            else:
                value = field.get("value", field.text)
            data.setdefault(field["name"], []).append(value)
        action = form.find("button", string=button)["formaction"] if button else form["action"]
        return self.client.post(action, data=data | typed)

    def outcome(self, response):
        assert response.status_code == 303, text_of(response)[:300]
        while (page := self.client.get(response.location)).status_code == 202:
            pass
        return text_of(page)

    def sample(self, **typed):
        return self.send(self.get("/new"), **HOMEWORK | typed)

    def upload(self, data):
        data = data.encode() if isinstance(data, str) else data
        return self.send(self.get("/roster"), roster=(BytesIO(data), "../../week1.toml"))
