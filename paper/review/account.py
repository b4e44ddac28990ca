"""What has become of every page that was scanned, and which are still missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from ...course.people.roster import Student
from ...course.releases.pdfs import ANONYMOUS
from ...course.releases.record import Record
from ...course.releases.release import Release
from ...course.store.papers import ANYBODYS, UNMATCHED, PageState, Paper, ScannedPage
from ...generator.documents.layout import BoxKind, PrintedBox
from ..handwriting.readings import TICK
from .boxes import Box, BoxState, boxes_of, printed_name, reviewed_name
from .pages import layout_of
from .papers import COUNTING, NOBODYS

JSON_VERSION = 1


@dataclass(frozen=True)
class Account:
    release: Release
    students: Sequence[Student]
    papers: list[Paper]
    pages: list[ScannedPage]  # in the order of scanning

    def pages_in(self, *states: PageState) -> list[ScannedPage]:
        return [each for each in self.pages if each.state in states]

    @cached_property
    def _pages_by_paper(self) -> dict[str, list[ScannedPage]]:
        found = defaultdict(list)
        for each in sorted(self.pages_in(*COUNTING), key=lambda each: each.page):
            found[each.paper].append(each)
        return found

    @cached_property
    def in_use(self) -> list[Paper]:
        return [each for each in self.papers if each.match not in NOBODYS]

    @cached_property
    def missing(self) -> dict[str, list[int]]:
        """By paper, the pages with boxes that are neither scanned nor typed. A typed paper has no list."""
        missing = {}
        for paper in self.in_use:
            if lacking := {each.name for each in self._counting(paper) if each.state is BoxState.MISSING}:
                layout = layout_of(self.release, self._pages_by_paper[paper.id])
                printed = layout.boxes if layout else ()
                missing[paper.id] = sorted({each.page for each in printed if reviewed_name(each) in lacking})
        return missing

    @cached_property
    def missing_without_boxes(self) -> dict[str, list[int]]:
        """By paper, the pages that hold nothing to mark and are not scanned. Nobody waits for them."""
        missing = {}
        for paper in self.in_use:
            pages = self._pages_by_paper[paper.id]
            if layout := layout_of(self.release, pages):
                known = {each.page for each in pages} | {box.page for box in layout.boxes if box.item}
                if lacking := [number for number in range(1, layout.pages + 1) if number not in known]:
                    missing[paper.id] = lacking
        return missing

    def _counting(self, paper: Paper) -> list[Box]:
        return [each for each in boxes_of(paper) if self.release.is_marked(each.item)]

    @property
    def unmatched(self) -> list[Paper]:
        return [each for each in self.papers if each.match in UNMATCHED]

    @property
    def without_paper(self) -> list[Student]:
        owners = {each.student_id for each in self.papers}
        return [each for each in self.students if each.id not in owners and ANONYMOUS not in each.columns]

    @property
    def needs_a_person(self) -> bool:
        doubts = self.pages_in(PageState.DISPUTED, *ANYBODYS)
        return bool(doubts or self.missing or self.unmatched or self.box_counts[BoxState.REVIEW])

    @cached_property
    def box_counts(self) -> Counter[BoxState]:
        return Counter(box.state for paper in self.in_use for box in self._counting(paper))

    def as_json(self) -> dict[str, Any]:
        """Each printed box of the pages that were scanned."""
        return {
            "version": JSON_VERSION,
            "boxes": [box for paper in self.papers for box in self._listed(paper)],
        }

    def _listed(self, paper: Paper) -> Iterator[dict[str, Any]]:
        boxes = {each.name: each for each in boxes_of(paper)}
        for page in {each.page: each for each in self._pages_by_paper[paper.id]}.values():
            layout = layout_of(self.release, [page, *self._pages_by_paper[paper.id]])
            for printed in layout.boxes_on(page.page) if layout else ():
                text, status = _outcome(paper, page, printed, boxes.get(reviewed_name(printed)))
                place = {"item": printed.item, "step": printed.step, "cell": printed.cell}
                yield {"student": paper.student_id or paper.variant, **place, "text": text, "status": status}


def _outcome(paper: Paper, page: ScannedPage, printed: PrintedBox, box: Box | None) -> tuple[str, str]:
    text, doubt = page.readings.get(printed_name(printed), ("", None))
    if box and box.state is BoxState.CONFIRMED:
        is_ticked = printed.kind is BoxKind.TICK and ascii_uppercase[printed.cell - 1] in box.text.upper()
        text, doubt = TICK * is_ticked if printed.kind is BoxKind.TICK else box.text, None
    if not (text or doubt or page.state is PageState.DISPUTED):
        return text, "blank"
    is_settled = not box.waits if box else bool(paper.student_id and not printed.item)
    return text, "accepted" if is_settled else "review"


def account_of(record: Record, students: Sequence[Student]) -> Account:
    with record.database.transaction(write=False):
        papers, pages = record.papers.read(), record.scanned_pages.read()
    papers.sort(key=lambda each: (each.student_id, each.variant, each.copy))
    pages.sort(key=lambda each: (each.time, each.file, each.place))
    return Account(record.release, students, papers, pages)
