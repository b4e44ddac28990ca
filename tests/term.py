"""A small course, its clock and its server. It uses only the commands, `stepmark.api` and HTTP."""

import csv
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from stepmark import api

DUE = datetime(2040, 3, 1, 12, tzinfo=UTC)
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
ANN, BOB, CAT, DAN = "00417", "00418", "00419", "00420"

# Four steps of equal worth, of which only the last follows from another. One mistake spans the first two.
SUMS = """from stepmark.exercises import exercise, numbers


def draw(draw):
    return {"x": draw.integers(101, 999), "y": draw.integers(1001, 9999)}


@exercise("sums", "Sums", topic="memory", draw=draw)
def sums(work, x=numbers(), y=numbers()):
    work.say("Let $x = @x$ and $y = @y$.")
    slip = 1 if work.mistake("one-more", "You multiplied by one more than was asked.") else 0
    work.whole("a", "Three times", "a = 3x", (3 + slip) * x)
    work.whole("b", "Seven times", "b = 7y", (7 + slip) * y)
    c = work.whole("c", "The difference", "c = y - x", y - x)
    work.whole("d", "Nine times that", "d = 9c", 9 * c)
"""
ITEM = '[[exercise]]\nid = "sums"\npoints = 10\n'
FIXED = ITEM + "params = { x = 123, y = 4567 }\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    write(name, text.replace(old, new))


def written(time):
    return time.strftime("%Y-%m-%d %H:%M+00:00")


def write_roster(*ids):
    rows = (f"{id},Synthetic {id},s{id}@example.org,{'ab'[int(id) % 2]}\n" for id in ids)
    write("roster.csv", "student_id,name,email,group\n" + "".join(rows))


def write_assignment(name, rules="", due=DUE, items=ITEM):
    deadline = f'due = "{written(due)}"' if due else ""
    write(f"{name}.toml", f'title = "{name.title()}"\n{deadline}\n{rules}\n{items}')


def write_course(*names, more=""):
    releases = "".join(f'[[release]]\nassignment = "{name}.toml"\n' for name in names)
    write("course.toml", f'title = "Term"\nroster = "roster.csv"\nmissing = "zero"\n{releases}{more}')


def release_id(release):
    return json.loads(Path(release, "private/release.json").read_text(encoding="utf-8"))["id"]


def answers(release, student, right=4):
    """By field: the key's first steps, with the others left blank."""
    key = api.key(release, student)
    fields = [(f"{item['item']}/{step['name']}", step["answer"]) for item in key for step in item["steps"]]
    return dict(fields[:right])


def mistaken(release, student):
    """Every step filled in, with the named mistake."""
    key = answers(release, student)
    return key | {"sums/a": str(int(key["sums/a"]) // 3 * 4), "sums/b": str(int(key["sums/b"]) // 7 * 8)}


def answer_file(student, texts):
    lines = (f"[{field.replace('/', ']' + chr(10))} = {text}\n" for field, text in texts.items())
    return f"student = {student}\n" + "".join(lines)


def grade_file(release, student, texts, time=None, heading=None, **options):
    """Each file comes in a folder of its own, as a new download would."""
    folder = f"in/{len(list(Path().glob('in/*')))}"
    write(f"{folder}/{student}.txt", answer_file(heading or student, texts))
    times = time and write("times.csv", f"student_id,time\n{student},{written(time)}\n")
    return api.grade(release, folder, f"{release}-results", times=times, jobs=1, **options)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores_in(path):
    return {row["student_id"]: float(row["score"]) if row["score"] else None for row in rows(path)}


def exported(source):
    api.gradebook(source, "csv", "exported.csv", jobs=1)
    return scores_in("exported.csv")


def total_on(html):
    found = re.search(r'<p class="total">([\d.]+) /', html)
    return found and float(found[1])


class Browser:
    """Signed in with a link. A release is named by its folder."""

    def __init__(self, app, link):
        self.client = app.test_client()
        self.client.environ_base["HTTP_SEC_FETCH_SITE"] = "same-origin"
        path, token = re.search(r"(/r/\w+/enter)#(\w+)", link).groups()
        self.is_in = self.client.post(path, data={"link": token}).status_code == 303

    def get(self, release, path="/"):
        return self.client.get(f"/r/{release_id(release)}{path}")

    def post(self, release, path, **form):
        return self.client.post(f"/r/{release_id(release)}{path}", data=form)

    def home(self):
        """The titles of the assignments."""
        return sorted(re.findall(r'<a class="onward" href="/r/[^"]*">([^<]*)', self.client.get("/").text))

    def send(self, release, path, texts, sheet=1, at=0):
        typed = {field: {"text": text, "at": at} for field, text in texts.items()}
        return self.client.post(f"/r/{release_id(release)}{path}", json={"sheet": sheet, "answers": typed})

    def hands_in(self, release, texts, **options):
        """Whether the work is taken."""
        response = self.send(release, "/submissions", texts, **options)
        assert response.status_code in (201, 409), response.text
        return response.status_code == 201

    def mark(self, release):
        """As the page of results shows it. None while they are hidden."""
        response = self.get(release, "/results")
        assert response.status_code in (200, 403), response.text
        return total_on(response.text)


def links(source, *names, **options):
    """By a student's id, a member of staff's email, or "instructor"."""
    made = api.make_links(source, names, **options)
    return {each.student_id or each.email or "instructor": each.link for each in made}
