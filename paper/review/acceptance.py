"""Which readings need no review. The reader never sees the key, so one that earns marks is seldom wrong."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from ...course.marks import keys
from ...course.people.roster import Student
from ...course.releases.issued_items import issued_item
from ...course.releases.record import Record
from ...course.releases.release import Release
from ...course.store.papers import PageState, Paper, PaperHead, ScannedPage
from ...generator.documents.pages import SheetItem
from ...grader.marking import Marked, mark
from ...support.errors import ExerciseFault
from .boxes import SOME_PROSE, TICKS, Box, BoxState, box_name, boxes_of, by_step, empty_boxes, step_text

Answers = dict[str, str]  # by step
Paid = Mapping[str, Collection[int]]  # by step, the cells that earn their marks


@dataclass(frozen=True)
class Judge:
    """It marks by the keys that the paper's submission will be marked by."""

    release: Release
    choices: Mapping[str, keys.KeyChoice]
    _paid: dict[Hashable, Paid] = field(default_factory=dict)  # a second reading changes few items

    @classmethod
    def of(cls, record: Record) -> "Judge":
        release = replace(record.release, points={}, credit={}, variants={}).for_one_run()
        return cls(release, keys.standing_choices(record.setting(keys.SETTING), release))

    def _sheet(self, paper: Paper | PaperHead) -> tuple[Release, Student]:
        number = 1 if paper.copy else paper.sheet
        return self.release.on_sheet(paper.variant, number), Student(paper.variant)

    def item(self, paper: Paper | PaperHead, name: str) -> SheetItem:
        release, variant = self._sheet(paper)
        return release.item(
            variant, next(each for each in release.stored_key(variant) if each["item"] == name)
        )

    def boxes(self, paper: Paper, pages: Sequence[ScannedPage], only: str | None = None) -> list[Box]:
        """With `only`, the boxes of the other items stay as they are."""
        release, variant = self._sheet(paper)
        before, boxes = boxes_of(paper), []
        for stored in release.stored_key(variant):
            if only in (None, name := stored["item"]):
                item, marks = self._marker(release, variant, stored)
                prose = {each.step.name for each in item.questions if each.step.kind.is_written}
                read = [_as_read(each, paper, pages, each.step in prose) for each in empty_boxes(item)]
                boxes += _accepted(read, partial(self._paid_cells, (paper.id, paper.sheet, name), marks))
            else:
                boxes += [each for each in before if each.item == name]
        return boxes

    def _paid_cells(self, item: Hashable, marks: Callable[[Answers], Marked], answers: Answers) -> Paid:
        if (key := (item, *answers.items())) not in self._paid:
            try:
                self._paid[key] = {each.name: each.paid_cells for each in marks(answers).steps}
            except ExerciseFault:
                return {}
        return self._paid[key]

    def _marker(
        self, release: Release, variant: Student, stored: dict[str, Any]
    ) -> tuple[SheetItem, Callable[[Answers], Marked]]:
        issued, choice = issued_item(release, variant, stored), self.choices.get(stored["item"], "old")
        if not issued.change:
            return issued.item, partial(mark, issued.item.key, rules=issued.item.rules)
        return issued.item, lambda answers: keys.mark_item(release, variant, stored, answers, choice).marked


def _reading(box: Box, page: ScannedPage) -> tuple[str, bool] | None:
    """The text, and whether it is in doubt. None if the box is not on that page."""
    if box.cell != TICKS:
        found = page.readings.get(box.name)
        return (found[0], bool(found[1])) if found else None
    names = (box_name(box.item, box.step, at) for at in range(1, len(ascii_uppercase) + 1))
    ticks = {
        letter: page.readings[name] for letter, name in zip(ascii_uppercase, names) if name in page.readings
    }
    text = ", ".join(letter for letter, (tick, _doubt) in ticks.items() if tick)
    return (text, any(doubt for _tick, doubt in ticks.values())) if ticks else None


def _as_read(box: Box, paper: Paper, pages: Iterable[ScannedPage], is_prose: bool) -> Box:
    """A clean reading is ACCEPTED here, until its marks are known."""
    found = [(page, reading) for page in pages if (reading := _reading(box, page))]
    if any(page.state is PageState.DISPUTED for page, _reading in found):
        return box._replace(state=BoxState.DISPUTED)
    inked = [(page, reading) for page, reading in found if any(reading)]
    scan, (text, is_doubtful) = next(((page.id, each) for page, each in inked or found), ("", ("", False)))
    if box.name in paper.confirmed:
        typed, seen = paper.confirmed[box.name]
        # What was typed without a scan stands, unless it says that a box is blank which is not.
        if seen == scan or (not seen and (typed or not inked)):
            return box._replace(state=BoxState.CONFIRMED, text=typed, scan=scan)
    if not found:
        return box
    if is_prose:
        return box._replace(state=BoxState.WRITTEN, text=SOME_PROSE if inked else "", scan=scan)
    state = (
        BoxState.REVIEW if is_doubtful or len(inked) > 1 else BoxState.ACCEPTED if text else BoxState.BLANK
    )
    return box._replace(state=state, text=text, scan=scan)


def _accepted(boxes: list[Box], paid_cells: Callable[[Answers], Paid]) -> list[Box]:
    """Sends to review each reading of one item that loses marks.

    The later ones are marked again without it, so that none is accepted for following from a reading that
    nobody has confirmed.
    """
    while unseen := [each for each in boxes if each.state is BoxState.ACCEPTED]:
        paid = paid_cells({step: step_text(some) for (_item, step), some in by_step(boxes).items()})
        unpaid = [each for each in unseen if each.place not in paid.get(each.step, ())]
        if not unpaid:
            break
        first = [each for each in unpaid if each.step == unpaid[0].step]
        boxes = [each._replace(state=BoxState.REVIEW) if each in first else each for each in boxes]
    return boxes
