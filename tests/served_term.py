"""A served course of three weeks, with two groups and an assistant for one of them."""

import re
from datetime import UTC, datetime
from html import unescape
from pathlib import Path

from browsing import client_of, work

from stepmark import api
from stepmark.web.app import create_app

ROSTER = """student_id,name,email,group
00417,Synthetic One,one@example.edu,A
00418,Synthetic Two,two@example.edu,B
00419,Synthetic Three,three@example.edu,A
"""
COURSE = """title = "Neural Networks"
roster = "roster.csv"
missing = "zero"
{more}
[[release]]
assignment = "week1.toml"
[[release]]
assignment = "week2.toml"
weight = 3
[[release]]
assignment = "week3.toml"
[[staff]]
email = "lecturer@example.edu"
role = "instructor"
[[staff]]
email = "assistant@example.edu"
name = "Synthetic Assistant"
groups = ["A"]
"""
INSTRUCTOR, ASSISTANT = "lecturer@example.edu", "assistant@example.edu"
# The first two weeks are long past, and the third is far ahead.
TIMES = [
    'due = "2020-03-01 12:00Z"',
    'due = "2020-03-08 12:00Z"',
    'opens = "2090-03-09 12:00Z"\ndue = "2090-03-15 12:00Z"',
]
BEFORE, BETWEEN, AFTER = (datetime(2020, month, day, tzinfo=UTC) for month, day in ((2, 28), (3, 5), (3, 10)))


def text_of(response):
    assert response.status_code == 200, response.text.partition("<main>")[2][:400]
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text.partition("<main>")[2])).split())


class Term:
    """Each week is the exercise `vectors`, worth 4. The server's clock starts before the first deadline."""

    def __init__(self, settings="", more="", folder=".", secret="secret.txt"):
        self.folder = Path(folder).absolute()
        self.folder.mkdir(exist_ok=True)
        self.file = self.folder / "course.toml"
        self.file.write_text(COURSE.format(more=more), encoding="utf-8")
        (self.folder / "roster.csv").write_text(ROSTER)
        for week, times in enumerate(TIMES, 1):
            text = f'title = "Week {week}"\n{times}\n{settings}\n[[exercise]]\nid = "vectors"\npoints = 4\n'
            (self.folder / f"week{week}.toml").write_text(text)
        api.generate(self.file, secret_file=secret, jobs=1)
        people = ["00417", "00418", "00419", INSTRUCTOR, ASSISTANT]
        self.links = {
            who: "/r/" + api.make_links(self.file, [who])[0].link.partition("/r/")[2] for who in people
        }

    def serve(self, *others):
        self.app = create_app([self.file, *others])
        self.site = self.app.extensions["stepmark"]
        self.set_time(BEFORE)
        return self

    def set_time(self, time):
        self.site.now = lambda: time

    def release(self, week):
        return self.folder / f"week{week}"

    def root(self, week):
        return f"/r/{self.site.release_ids[week - 1]}"

    def record(self, week):
        return self.site.releases()[week - 1].record

    def client(self, who, link=None):
        client, link = client_of(self.app), link or self.links[who]
        assert client.post(link.partition("#")[0], data={"link": link}).status_code == 303
        return client

    def key(self, week, who):
        steps = api.key(self.release(week), who)[0]["steps"]
        return {f"vectors/{step['name']}": step["answer"] for step in steps}

    def hand_in(self, week, who, *, slip=False, steps=None):
        """All right, or only the first `steps`. With `slip`, the outer product has the wrong sign."""
        texts = self.key(week, who)
        if slip:
            texts["vectors/outer"] = re.sub(
                r"(-?)([\d.]+)", lambda number: ("" if number[1] else "-") + number[2], texts["vectors/outer"]
            )
        texts = dict(list(texts.items())[:steps])
        assert self.client(who).post(f"{self.root(week)}/submissions", json=work(texts)).status_code == 201
