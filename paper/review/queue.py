"""Review: what each person is shown next, and what becomes of their answer."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import groupby
from pathlib import Path

from ...course.people.roster import Student
from ...course.releases.pdfs import ANONYMOUS
from ...course.releases.record import Record, class_record
from ...course.store.entries import now
from ...course.store.events import Kind
from ...course.store.papers import UNMATCHED, Paper, PaperHead
from ...course.submissions.previews import preview
from ...generator.documents.pages import Question, SheetItem
from ...grader.reading import MAX_CHARACTERS, Conventions
from ...support.errors import InputError
from ...support.phrases import large, one_line, phrase
from ...templates.text import Text, _
from .acceptance import Judge
from .boxes import NO_VALUE, Box, BoxState, boxes_of, step_text
from .owners import find_student, match_paper
from .papers import NOBODYS, changing_papers, paper_named, reopen_regraded, settle

NUMBER = "number"  # the name of the card for a student number
CARDS_AHEAD = 6
HOLD = timedelta(minutes=2)  # how long a paper stays with a reviewer who has gone quiet
MAY_HOLD_WRITING = _("This box may hold some writing. To call it blank, press Enter again.")


@dataclass(frozen=True)
class Card:
    """One thing for a person to read: a box, or else the paper's student number."""

    paper: str
    variant: str
    copy: int
    student_id: str
    box: Box | None
    text: str  # what Enter confirms
    stamp: str  # changes when someone else changes what the card is about

    @property
    def name(self) -> str:
        return self.box.name if self.box else NUMBER


class Outdated(Exception):
    """Someone else has read it otherwise, or its page has changed. `card` is as it now stands."""

    def __init__(self, card: Card) -> None:
        super().__init__(card.name)
        self.card = card


class Unlikely(Exception):
    """The text is more likely the reviewer's slip than the student's. It is taken if they insist."""

    def __init__(self, warning: Text) -> None:
        super().__init__(warning.message)
        self.warning = warning


def card_of(paper: Paper, box: Box | None) -> Card:
    text = box.text if box else paper.student_id or paper.number
    stamp = f"{box.scan} {paper.confirmed.get(box.name)}" if box else paper.student_id
    return Card(paper.id, paper.variant, paper.copy, paper.student_id, box, text, stamp)


def _held_ahead(held: Sequence[PaperHead]) -> list[PaperHead]:
    """Returns each reviewer's papers but the first, which is on their screen. The furthest come first."""
    on_screen = {each.reviewer: each.id for each in reversed(held)}
    return [each for each in reversed(held) if each.id != on_screen[each.reviewer]]


@dataclass(frozen=True)
class Reviewer:
    """A person who reviews. If they look after only `some` students, they see no other or unmatched paper."""

    record: Record
    students: Sequence[Student]
    some: Collection[str] | None = None

    @cached_property
    def judge(self) -> Judge:
        return Judge.of(self.record)

    @cached_property
    def has_roster(self) -> bool:
        return not any(ANONYMOUS in each.columns for each in self.students)

    @cached_property
    def _ids(self) -> Collection[str]:
        return {"", *(each.id for each in self.students)} if self.some is None else self.some

    def may_see(self, paper: Paper | PaperHead) -> bool:
        return paper.student_id in self._ids

    def to_review(self, paper: Paper | PaperHead) -> int:
        if paper.match in NOBODYS or not paper.is_settled:
            return 0
        boxes = sum(count for item, count in paper.to_review.items() if self.record.release.is_marked(item))
        return boxes + self._lacks_student(paper)

    def _lacks_student(self, paper: Paper | PaperHead) -> bool:
        return paper.match in UNMATCHED and self.has_roster

    def waiting(self) -> list[PaperHead]:
        return [
            each for each in self.record.paper_heads.read() if self.may_see(each) and self.to_review(each)
        ]

    def cards(self, skipped: Collection[tuple[str, str]] = ()) -> list[Card]:
        """Returns the next few cards, and holds their papers for this person.

        `skipped` has the paper and the name of each card that they have passed over.
        """
        if not self.waiting():
            reopen_regraded(self.record)
        me, time, cards, held = str(self.record.course.actor), now(), list[Card](), list[Paper]()
        with changing_papers(self.record):
            heads = sorted(filter(self.to_review, self.record.paper_heads.read()), key=lambda each: each.id)
            mine = [each for each in heads if each.reviewer == me]
            others = [each for each in heads if each.reviewer != me]
            free = [each for each in others if not each.held_until or each.held_until < time]
            ahead = _held_ahead([each for each in others if each.held_until and each.held_until >= time])
            for head in filter(self.may_see, (*mine, *free, *ahead)):
                # Only someone who would be idle takes a paper that another has yet to reach.
                is_wanted = not cards if head in ahead else len(cards) < CARDS_AHEAD
                if not (is_wanted or head.reviewer == me):
                    continue
                paper = paper_named(self.record, head.id)
                if is_wanted and (more := self._next_of(paper, skipped)):
                    cards += more
                    held.append(replace(paper, reviewer=me, held_until=time + HOLD))
                elif head.reviewer == me:
                    held.append(replace(paper, reviewer="", held_until=None))
            self.record.papers.save(held, update=["reviewer", "held_until"])
        return cards

    def _next_of(self, paper: Paper, skipped: Collection[tuple[str, str]]) -> list[Card]:
        """Offers only the first waiting step of each item, since confirming it may clear the later ones."""
        id = paper.id
        found: list[Box | None] = [None] if self._lacks_student(paper) and (id, NUMBER) not in skipped else []
        waiting = (
            each
            for each in boxes_of(paper)
            if each.state is BoxState.REVIEW and self.record.release.is_marked(each.item)
            if (id, each.name) not in skipped
        )
        for _item, (first, *others) in groupby(waiting, key=lambda each: each.item):
            found += [first, *(each for each in others if each.step == first.step)]
        return [card_of(paper, each) for each in found]

    def paper(self, id: str) -> Paper:
        if not self.may_see(paper := paper_named(self.record, id)):
            raise InputError(phrase("there is no such paper"))
        return paper

    def card(self, paper: Paper, name: str) -> Card:
        box = next((each for each in boxes_of(paper) if each.name == name), None)
        if not (box or (name == NUMBER and paper.copy and self.some is None and self.has_roster)):
            raise InputError(phrase("there is no such box"))
        return card_of(paper, box)

    def unread_cards(self, paper: Paper) -> list[Card]:
        """All that waits on one paper, in its order, with the boxes that no scan holds."""
        boxes = [each for each in boxes_of(paper) if self.record.release.is_marked(each.item)]
        unread = [each for each in boxes if each.state in (BoxState.REVIEW, BoxState.MISSING)]
        return [card_of(paper, each) for each in [*[None] * self._lacks_student(paper), *unread]]

    def question(self, paper: Paper, box: Box) -> tuple[SheetItem, Question]:
        item = self.judge.item(paper, box.item)
        return item, next(each for each in item.questions if each.step.name == box.step)

    def answer(self, id: str, name: str, text: str, stamp: str, *, insist: bool = False) -> Card:
        """Returns the card as it then stands. Sending an answer twice records it once."""
        if len(text := one_line(text)) > MAX_CHARACTERS:
            raise InputError(phrase("a box holds @n characters at most", n=large(MAX_CHARACTERS)))
        with changing_papers(self.record):
            card = self.card(paper := self.paper(id), name)
            if not (box := card.box):
                student = find_student(self.students, text)
                if stamp != card.stamp and student.id != paper.student_id:
                    raise Outdated(card)
                return card_of(match_paper(self.record, id, student), None)
            if box.state is BoxState.CONFIRMED and box.text == text:
                return card
            if stamp != card.stamp or box.state is BoxState.DISPUTED:
                raise Outdated(card)
            if not insist:
                self._check(paper, box, text)
            paper = replace(paper, confirmed=paper.confirmed | {name: [text, box.scan]})
            paper = settle(self.record, paper, self.judge, only=box.item)
            details = {"box": name, "text": text, "before": box.text, "receipt": id}
            self.record.log([self.record.event(Kind.BOX_CONFIRMED, paper.student_id, **details)])
            return self.card(paper, name)

    def _check(self, paper: Paper, box: Box, text: str) -> None:
        if not text and box.state is BoxState.REVIEW:
            raise Unlikely(MAY_HOLD_WRITING)
        step = [
            each._replace(state=BoxState.CONFIRMED, text=text if each == box else "")
            for each in boxes_of(paper)
            if (each.item, each.step) == (box.item, box.step)
        ]
        item, question = self.question(paper, box)
        conventions = Conventions(item.rules.language, item.rules.evaluated)
        told = preview(step_text(step), question.step, conventions)
        if text != NO_VALUE and told["state"] == "unreadable":
            raise Unlikely(_("@why If the student wrote just that, press Enter again.", why=told["message"]))


@contextmanager
def reviewer(release: Path | str) -> Iterator[Reviewer]:
    """For a script that reviews as a person does in the browser."""
    with class_record(release) as (record, people):
        yield Reviewer(record, people.students)
