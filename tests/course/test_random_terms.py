"""Seeded random terms. After every action the product must agree with `term_model.py`, wherever it is asked.

TERM_SEEDS=100-200 with `-m ""` plays other terms.
"""

import json
import os
import random
import re
import shutil
from fractions import Fraction
from itertools import count, cycle
from pathlib import Path

import pytest
import term_model as model
from common import snapshot
from term import (
    ANN,
    BOB,
    CAT,
    DAN,
    DUE,
    ITEM,
    MINUTE,
    SUMS,
    Browser,
    answers,
    edit,
    grade_file,
    links,
    mistaken,
    rows,
    scores_in,
    total_on,
    write,
    write_assignment,
    write_course,
    write_roster,
)
from term_model import DAY

from stepmark import api

FIRST, LAST = map(int, os.environ.get("TERM_SEEDS", "1-2").split("-"))
ACTIONS = 60
BYSTANDER = "00499"
QUIZ_SUMS = SUMS.replace("def sums", "def quiz_sums").replace('"sums"', '"quiz-sums"')
MORE = SUMS.replace('"sums"', '"more"').partition("    slip =")[0] + (
    '    work.whole("m", "A multiple", "m = kx", 9 * x)\n    work.whole("n", "Five times", "n = 5y", 5 * y)\n'
)
RULES = {
    "one": "late = { penalty = 0.25 }",
    "two": "late = { closes_after_hours = 0 }",
    "quiz": "minutes = 20",
}
WEIGHTS = {
    "hand_in": 9, "hand_in_a_file": 4, "wait": 6, "look": 6, "extend": 5, "arrange": 2, "publish": 2,
    "move_deadline": 1, "override": 2, "reweight": 1, "edit_code": 2, "regrade": 2,
    "join_or_leave": 1, "restart": 1, "publish_by_mistake": 2,
}  # fmt: skip


class Play:
    """Each action is done to the product and to the model, for one assignment and one student."""

    def __init__(self, seed, clock, serve):
        self.random, self.clock, self.serve = random.Random(seed), clock, serve
        self.term = term = model.Term(-DAY, [ANN, BOB, BYSTANDER])
        self.assignments = [
            model.Assignment(term, "one", 0, penalty=Fraction(1, 4), late_days=3),
            model.Assignment(term, "two", DAY, is_hard=True),
            model.Assignment(term, "quiz", 2 * DAY, minutes=20),
        ]
        self.serials, self.formats = count(1), cycle(["moodle", "canvas"])
        self.left, self.links, self.keys = [], {}, {}
        write("exercises/sums.py", SUMS + QUIZ_SUMS)
        write("exercises/more.py", MORE)
        write("secret.txt", f"a secret for the term {seed}\n")
        write_course(*RULES)
        self.set_time(term.time)
        self.generate()
        self.links |= links("course.toml", instructor=True)
        self.restart()

    def set_time(self, time):
        self.term.time, self.clock.present = time, DUE + (time + 1 / 60) * MINUTE

    def generate(self):
        write_roster(*self.term.enrolled, *self.left)
        for each in self.assignments:
            items = ITEM + '[[exercise]]\nid = "more"\npoints = 6\n'
            items = items.replace('"sums"', '"quiz-sums"\nname = "sums"') if each.minutes else items
            write_assignment(each.name, RULES[each.name], DUE + each.due * MINUTE, items)
        api.generate("course.toml", secret_file="secret.txt", jobs=1)
        self.links |= links("course.toml")
        for each in self.assignments:
            for student in self.term.enrolled:
                each.sheets.setdefault(student, [model.Sheet(self.term.factor)])

    def restart(self, *_concerned):
        app = self.serve("course.toml")
        self.browsers = {who: Browser(app, link) for who, link in self.links.items()}
        assert {who for who, each in self.browsers.items() if not each.is_in} == set(self.left)

    def new_work(self, it, student):
        work = model.Work(
            self.random.choice([1, 2, 3, 4, None, None]), self.random.choice([9, self.term.factor])
        )
        texts = mistaken(it.name, student) if work.right is None else answers(it.name, student, work.right)
        x = int(answers(it.name, student, 6)["more/m"]) // it.sheets[student][-1].factor
        return work, texts | {"more/m": str(work.factor * x), "more/n": str(-next(self.serials))}

    def hand_in(self, it, student):
        browser, sheet = self.browsers[student], it.sheets[student][-1]
        browser.post(it.name, "/start")
        if it.may_start(student):
            sheet.started = self.term.time
        (work, texts), is_taken = self.new_work(it, student), it.takes_work(student)
        texts = dict.fromkeys(answers(it.name, student), "") | texts
        options = {"sheet": len(it.sheets[student]), "at": next(self.serials)}
        if it.minutes and self.random.random() < 0.5:
            assert (browser.send(it.name, "/draft", texts, **options).status_code == 200) == is_taken
            sheet.draft = work if is_taken else sheet.draft
            return False
        assert browser.hands_in(it.name, texts, **options) == is_taken
        if is_taken:
            sheet.has_handed_in = True
            it.receive(
                student, work, min(self.term.time, it.quiz_end(student)) if it.minutes else self.term.time
            )
        return is_taken

    def hand_in_a_file(self, it, student):
        if it.minutes:
            return False
        self.set_time(self.term.time + 1)
        sheet, (work, texts) = it.sheets[student][-1], self.new_work(it, student)
        named = BYSTANDER if self.random.random() < 0.15 else student
        if sheet.factor != self.term.factor and not it.key:
            self.regrade(it, student)
        work.counts = named == student and not sheet.is_seen
        grade_file(it.name, student, texts, self.clock.present, heading=named)
        it.receive(student, work, self.term.time)
        shutil.rmtree("afresh", ignore_errors=True)
        api.grade(it.name, f"in/{len(list(Path('in').iterdir())) - 1}", "afresh", jobs=1)
        assert contents(f"{it.name}-results") == contents("afresh")
        self.check_results(it)
        return True

    def wait(self, it, student):
        """Mostly until just before or after something changes."""
        started = it.sheets[student][-1].started
        moments = [it.due, it.deadline(student), it.due + it.late_days * DAY, self.term.time + 600]
        moments += [] if started is None else [it.quiz_end(student)]
        soonest = min(each for each in moments if each >= self.term.time)
        self.set_time(max(soonest + self.random.choice([-1, 0, 1, 1]), self.term.time + 1))

    def look(self, it, student):
        path = self.random.choice(["/results", "/results", "/solutions"])
        page = self.browsers[student].get(it.name, path)
        assert page.status_code == (200 if it.shows_results(student) else 403)
        if page.status_code == 200 and (it.sheets[student][-1].works or path == "/solutions"):
            it.see(student)

    def extend(self, it, student):
        before = it.allowance(student)
        if student in it.extensions and self.random.random() < 0.3:
            api.remove_extension(it.name, student)
            del it.extensions[student]
            return True
        days = max(1, (self.term.time - it.due) // DAY + self.random.choice([0, 1, 1, 2]))
        api.extend(it.name, student, days=days, reason=f"Request {next(self.serials)}")
        it.extensions[student] = it.due + days * DAY
        self.after_more_time(it, student, before)
        return True

    def arrange(self, _it, student):
        before, reason = [each.allowance(student) for each in self.assignments], f"Note {next(self.serials)}"
        if self.random.random() < 0.5:
            self.term.days[student] = self.random.choice([1, 2, 5])
            api.extend("course.toml", student, days=self.term.days[student], reason=reason)
        else:
            percent = self.random.choice([25, 33])
            self.term.extra_share[student] = Fraction(percent, 100)
            api.extend("course.toml", student, extra_time=f"{percent}%", reason=reason)
        for each, allowance in zip(self.assignments, before):
            self.after_more_time(each, student, allowance)
        return True

    def after_more_time(self, it, student, before):
        if it.is_fresh_sheet_due(student, before):
            it.sheets[student].append(model.Sheet(self.term.factor))

    def publish(self, it, _student):
        before, undo = it.results, it.is_out and self.random.random() < 0.7
        if self.random.random() < 0.5:
            api.publish(it.name, undo=undo)
        else:
            self.browsers["instructor"].post(
                it.name, "/instructor/publish", results="back" if undo else "out"
            )
        it.results = "published"
        if undo:
            it.take_back()
        return it.results != before

    def publish_by_mistake(self, it, student):
        api.publish(it.name)
        it.results = "published"
        self.look(it, student)
        api.publish(it.name, undo=True)
        it.take_back()
        self.hand_in(it, student)

    def move_deadline(self, it, _student):
        it.due += DAY
        self.generate()
        return True

    def override(self, it, student):
        part, percent = self.random.choice(["", "sums", "more/n"]), self.random.choice([0, 50, 100])
        part = "" if student in it.totals else part  # which would leave no other any effect
        where = dict(zip(["item", "step"], part.split("/")))
        given = [each.overrides for each in it.sheets[student]] if part else [it.totals]
        if any((part or student) in each for each in given):
            api.remove_override(it.name, student, **where)
            for each in given:
                each.pop(part or student, None)
        else:
            api.override(it.name, student, f"{percent}%", "Seen on paper", **where)
            (it.counting_sheet(student).overrides if part else it.totals)[part or student] = Fraction(
                percent, 100
            )
        return True

    def reweight(self, it, _student):
        item = self.random.choice([*it.points])
        it.points[item] = self.random.randint(1, 20)
        api.reweight(it.name, item, it.points[item])
        return True

    def edit_code(self, *_concerned):
        term = self.term
        if self.random.random() < 0.6 or term.factor == 6:
            edit("exercises/sums.py", *["slip = 1", "slip = 2"][:: 1 if term.knows_mistake else -1])
            term.knows_mistake = not term.knows_mistake
        else:
            edit("exercises/more.py", f"{term.factor} * x", f"{term.factor - 1} * x")
            term.factor -= 1
            for each in self.assignments:
                each.key = None

    def regrade(self, it, _student):
        before, key = it.marks(), self.random.choice(["old", "new", "better"])
        results = api.regrade(it.name, f"{it.name}-results", key=key, jobs=1)
        it.key = key
        for sheet in (sheet for student in self.term.enrolled for sheet in it.sheets[student]):
            for work in sheet.works:
                it.issue(sheet, work)
        moves = {each.student_id: each for each in results.moves}
        for student, mark in it.marks().items():
            if mark != before[student]:
                assert (moves[student].score_before, moves[student].score) == pytest.approx(
                    (before[student], mark)
                )
        self.check_results(it)

    def join_or_leave(self, _it, student):
        enrolled = self.term.enrolled
        if self.left:
            enrolled.append(self.left.pop())
            api.unenrol("course.toml", enrolled[-1], undo=True)
        elif (
            joiners := [each for each in (CAT, DAN) if each not in enrolled]
        ) and self.random.random() < 0.5:
            enrolled.append(joiners[0])
        else:
            api.unenrol("course.toml", student)
            enrolled.remove(student)
            self.left.append(student)
        self.generate()
        self.restart()
        return True

    def check_results(self, it):
        details = json.loads(Path(f"{it.name}-results/results.json").read_text(encoding="utf-8"))["students"]
        assert {each["student_id"]: each["score"] for each in details} == pytest.approx(it.marks())
        assert scores_in(f"{it.name}-results/grades.csv") == pytest.approx(it.marks(), abs=1e-4)

    def check_course(self):
        api.gradebook("course.toml", "csv", "course.csv", jobs=1)
        table = {row["student_id"]: row for row in rows("course.csv")}
        assert table.keys() == set(self.term.enrolled) and not Path("quiz/students").exists()
        for it in self.assignments:
            marks = it.marks()
            for student, mark in marks.items():
                cell = table[student][f"{it.name.title()} (%, weight 1)"]
                if cell == "not yet":
                    has_time = self.term.time <= it.deadline(student) + it.late_days * DAY
                    assert has_time or set(marks.values()) == {None}
                elif cell == "error":
                    assert mark is None and it.counting_sheet(student).works
                else:
                    assert not it.takes_work(student)
                    assert float(cell) == pytest.approx(100 * (mark or 0) / it.max_score, abs=2e-4)

    def check_exports(self, it):
        marks = {student: mark for student, mark in it.marks().items() if mark is not None}
        for to in ("csv", next(self.formats)) if marks else ():
            api.gradebook(it.name, to, "exported.csv", jobs=1)
            column = (
                "score"
                if to == "csv"
                else next(name for name in rows("exported.csv")[0] if it.name.title() in name)
            )
            named = ((re.search(r"004\d\d", str(row)), row[column]) for row in rows("exported.csv"))
            assert {id[0]: float(mark) for id, mark in named if id and mark} == pytest.approx(
                marks, abs=0.0051
            )

    def check_pages(self, it, student):
        instructor, marks = self.browsers["instructor"], it.marks()
        listed = re.findall(
            r'student=(\d+)">.*?class="figure">([^<]*)',
            instructor.get(it.name, "/instructor/").text,
            re.DOTALL,
        )
        assert {id: None if mark == "–" else float(mark) for id, mark in listed} == pytest.approx(
            marks, abs=0.0051
        )
        browser = self.browsers[student]
        if student in self.left:
            assert browser.get(it.name).status_code == 403
            return
        mark = pytest.approx(marks[student], abs=0.0051)
        assert total_on(instructor.get(it.name, f"/instructor/student?student={student}").text) == mark
        sheet = it.sheets[student][-1]
        if not it.shows_results(student):
            assert {browser.get(it.name, path).status_code for path in ("/results", "/solutions")} == {403}
        elif sheet.is_seen or not sheet.works:  # else looking would end the sheet
            assert browser.mark(it.name) == mark

        home = re.search(rf">{it.name.title()}</a>(.*?)</li>", browser.client.get("/").text, re.DOTALL)[1]
        shown = re.search(r"<strong>([\d.]+) /", home)
        is_shown = it.shows_results(student) and (sheet.is_seen or not sheet.works)
        assert (shown and float(shown[1])) == (mark if is_shown else None)

        key, page = answers(it.name, student, 6), browser.get(it.name)
        assert self.keys.setdefault((it.name, student, len(it.sheets[student])), key) == key
        assert list(self.keys.values()).count(key) == 1 and page.status_code == 200
        assert ('data-field="sums/a"' in page.text) == (not it.minutes or it.takes_work(student))
        if it.minutes and (it.takes_work(student) or it.may_start(student)):
            assert browser.client.get("/practice/quiz-sums").status_code == 404

    def step(self):
        (action,) = self.random.choices([*WEIGHTS], [*WEIGHTS.values()])
        it, student = self.focus()
        print(self.term.time, action, it.name, student)  # shown with a failure
        began = self.clock.present
        if getattr(self, action)(it, student):
            events = [each for each in api.history(it.name).events if each.time > began]
            assert events and all(each.kind and str(each.actor) for each in events)
        for each in self.assignments:
            for enrolled in self.term.enrolled:
                each.collect(enrolled)
        self.check_course()
        self.check_exports(it)
        self.check_pages(it, student)

    def focus(self):
        """It mostly stays, since what is hard comes of several things that happen to one sheet."""
        students = [each for each in self.term.enrolled if each != BYSTANDER]
        if getattr(self, "_focus", (None, None))[1] not in students or self.random.random() < 0.25:
            self._focus = self.random.choice(self.assignments), self.random.choice(students)
        return self._focus


def contents(folder):
    """Without what tells of the run itself, and the pages' working, which follows the exercise's code."""
    said = r'class="(?:total|points|verdict|note)[^>]*>(?:<p>)?([^<]*)'
    pages = {name: re.findall(said, data.decode()) for name, data in snapshot(f"{folder}/feedback").items()}
    details = json.loads(Path(folder, "results.json").read_text(encoding="utf-8"))["students"]
    assert all(pages[Path(f"{each['student_id']}.html")] for each in details if each["score"] is not None)
    return pages, details, rows(f"{folder}/grades.csv")


@pytest.mark.parametrize(
    "seed", [FIRST, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(FIRST + 1, LAST + 1))]
)
def test_a_random_term_keeps_the_rules(tmp_path, monkeypatch, clock, serve, seed):
    monkeypatch.chdir(tmp_path)
    play = Play(seed, clock, serve)
    for _ in range(ACTIONS):
        play.step()
