"""The course's rules, written again from the manual and sharing no code with the product.

Times are whole minutes. Each assignment has the items `sums` and `more`. `more` has two steps: the first is
a factor times a given, and the second is always answered wrongly.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction

DAY = 24 * 60


@dataclass
class Work:
    right: int | None  # steps of `sums`; None for the named mistake
    factor: int | None  # that the student used in `more`
    time: int = 0
    counts: bool = True
    was_late: bool = False
    shares: tuple[Fraction, Fraction] | None = None  # as issued


@dataclass
class Sheet:
    factor: int  # of its key
    works: list[Work] = field(default_factory=list)
    overrides: dict[str, Fraction] = field(default_factory=dict)
    is_seen: bool = False
    started: int | None = None
    draft: Work | None = None
    collected: int | None = None
    has_handed_in: bool = False


@dataclass
class Term:
    time: int
    enrolled: list[str]
    factor: int = 9  # in today's code
    knows_mistake: bool = True
    days: dict[str, int] = field(default_factory=dict)
    extra_share: dict[str, Fraction] = field(default_factory=dict)


@dataclass
class Assignment:
    term: Term
    name: str
    due: int
    penalty: Fraction = Fraction(0)
    late_days: int = 0  # in which late work is invited
    is_hard: bool = False
    minutes: int = 0
    points: dict[str, int] = field(default_factory=lambda: {"sums": 10, "more": 6})
    sheets: dict[str, list[Sheet]] = field(default_factory=dict)
    extensions: dict[str, int] = field(default_factory=dict)
    totals: dict[str, Fraction] = field(default_factory=dict)
    key: str | None = None  # chosen since the key was last edited
    results: str = "waiting"

    def extra(self, student):
        return math.ceil(self.minutes * self.term.extra_share.get(student, 0))

    def deadline(self, student):
        days = 0 if self.minutes else self.term.days.get(student, 0)
        return max(self.due + days * DAY, self.extensions.get(student, self.due)) + self.extra(student)

    def own_deadline(self, student):
        deadline = self.deadline(student)
        return deadline if deadline > self.due else self.extensions.get(student, -math.inf)

    def time_despite_results(self, student):
        is_only_longer = self.minutes and student not in self.extensions
        return -math.inf if is_only_longer and self.results == "published" else self.own_deadline(student)

    def allowance(self, student):
        return self.own_deadline(student), self.extra(student)

    def is_fresh_sheet_due(self, student, before):
        is_longer = any(new > old for new, old in zip(self.allowance(student), before))
        has_time = self.term.time < self.time_despite_results(student)
        return is_longer and self.sheets[student][-1].is_seen and has_time

    @property
    def has_finished(self):
        return self.term.time > self.due + self.late_days * DAY

    @property
    def is_out(self):
        is_due = self.results == "waiting" and self.has_finished and self.is_worked
        return self.results in ("published", "seen") or is_due

    @property
    def is_worked(self):
        return bool(self.totals) or any(
            sheet.works or sheet.overrides for sheets in self.sheets.values() for sheet in sheets
        )

    def take_back(self):
        self.results = "back" if self.has_finished else "waiting"

    def _is_barred(self, student):
        has_own_time = self.term.time <= self.time_despite_results(student) + self.late_days * DAY
        has_ended = self.is_out or self.has_finished
        return self.sheets[student][-1].is_seen or (has_ended and not has_own_time)

    def quiz_end(self, student):
        started = self.sheets[student][-1].started
        return min(started + self.minutes + self.extra(student), self.deadline(student))

    def may_start(self, student):
        is_new = self.minutes and self.sheets[student][-1].started is None
        return is_new and self.term.time < self.deadline(student) and not self._is_barred(student)

    def takes_work(self, student):
        sheet = self.sheets[student][-1]
        if not self.minutes:
            return not (
                self._is_barred(student) or (self.is_hard and self.term.time > self.deadline(student))
            )
        if sheet.started is None or sheet.has_handed_in or sheet.is_seen:
            return False
        return self.term.time <= self.quiz_end(student) and self._is_uncollected(student)

    def _is_uncollected(self, student):
        collected = self.sheets[student][-1].collected
        return collected is None or collected < self.quiz_end(student)

    def shows_results(self, student):
        return self.is_out and not (self.takes_work(student) or self.may_start(student))

    def see(self, student):
        sheet = self.sheets[student][-1]
        if not sheet.is_seen and self.results == "waiting" and self.has_finished:
            self.results = "seen"
        sheet.is_seen = True

    def collect(self, student):
        sheet = self.sheets[student][-1]
        if (
            sheet.started is not None
            and self.term.time > self.quiz_end(student)
            and self._is_uncollected(student)
        ):
            sheet.collected = self.quiz_end(student)
            sheet.draft = sheet.draft or Work(0, None)
            if not sheet.has_handed_in and sheet.draft.shares is None:
                self.receive(student, sheet.draft, sheet.collected)

    def receive(self, student, work, time):
        sheet = self.sheets[student][-1]
        work.time = max([time, *(each.time for each in sheet.works)])
        work.was_late = work.time > self.deadline(student)
        sheet.works.append(work)
        self.issue(sheet, work)

    def issue(self, sheet, work):
        right = (3 if self.term.knows_mistake else 2) if work.right is None else work.right
        old, new = sheet.factor, self.term.factor
        factors = {"new": [new], "better": [old, new]}.get(self.key, [old])
        work.shares = Fraction(right, 4), Fraction(work.factor in factors, 2)

    @property
    def max_score(self):
        return sum(self.points.values())

    def _total(self, student, sheet, work):
        sums, more = work.shares if work else (0, 0)
        total = self.points["sums"] * sheet.overrides.get("sums", sums)
        total += self.points["more"] * (more + Fraction(sheet.overrides.get("more/n", 0)) / 2)
        late = max(0, work.time - self.deadline(student)) if work else 0
        return total * (0 if late and self.is_hard else max(0, 1 - self.penalty * math.ceil(late / DAY)))

    def _sheet_mark(self, student, sheet):
        if student in self.totals:
            return self.totals[student] * self.max_score
        works = [each for each in sheet.works if each.counts]
        if not works:
            return self._total(student, sheet, None) if sheet.overrides and not sheet.works else None
        last_on_time = max((at for at, each in enumerate(works) if not each.was_late), default=0)
        return max(self._total(student, sheet, each) for each in works[last_on_time:])

    def counting_sheet(self, student):
        def merit(sheet):
            mark = self._sheet_mark(student, sheet)
            return -1 if mark is None else mark, bool(sheet.works)

        return max(reversed(self.sheets[student]), key=merit)

    def marks(self):
        marks = {id: self._sheet_mark(id, self.counting_sheet(id)) for id in self.term.enrolled}
        return {id: None if mark is None else float(mark) for id, mark in marks.items()}
