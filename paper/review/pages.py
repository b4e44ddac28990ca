"""Putting scanned pages with their papers, by their codes or on a person's word."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ...course.marks.cases import UNCLAIMED_WORK
from ...course.people.roster import Student
from ...course.releases.layouts import stored_layout
from ...course.releases.pdfs import ANONYMOUS
from ...course.releases.record import Record
from ...course.releases.release import Release
from ...course.store.events import Kind
from ...course.store.papers import ANYBODYS, Match, PageState, Paper, ScannedPage, scan_name
from ...generator.documents.layout import Layout
from ...support.errors import InputError
from ...support.files import save
from ...support.phrases import phrase
from ...templates.text import Text
from ..handwriting.readings import Doubt
from ..stack.pages import Cause, advice_on
from .acceptance import Judge
from .boxes import printed_name
from .owners import make_way, match_papers, read_number
from .papers import (
    COUNTING,
    changing_papers,
    check_takes_papers,
    pages_of,
    paper_id,
    paper_named,
    settle,
)

SCANS = Path("private/scans")


def picture_file(release: Release, page: ScannedPage) -> Path:
    return release.folder / SCANS / f"{page.id}.jpg"


def cause_of(page: ScannedPage) -> Text:
    """Why the machine could not use it."""
    return advice_on(Cause(page.cause), page.file)


def layout_of(release: Release, pages: Sequence[ScannedPage]) -> Layout | None:
    """Returns the layout of the paper that has these pages, or None if none of their codes was read."""
    return next((stored_layout(release.folder, each.layout) for each in pages if each.layout), None)


def new_paper(record: Record, variant: str, sheet: int, copy: int) -> Paper:
    """Returns the paper with this code, and records it if it is new. Call it while changing papers."""
    id = paper_id(record.release, variant, sheet, copy)
    if known := record.papers.first(id=id):
        return known
    paper = Paper(id, variant, sheet, copy, Match.OPEN if copy else Match.PRINTED, "" if copy else variant)
    if not copy:
        make_way(record, paper)
    record.papers.save([paper])
    return paper


def add_page(
    record: Record, page: ScannedPage, picture: bytes, is_same: Callable[[ScannedPage], bool] | None = None
) -> None:
    """Call it while changing papers. `is_same` tells whether another with its code is this very sheet."""
    if page.paper:
        rivals = record.scanned_pages.read(paper=page.paper, page=page.page)
        pictured = (each for each in rivals if each.layout and each.state in COUNTING)
        if is_same and any(map(is_same, pictured)):
            record.scanned_pages.save([replace(page, state=PageState.REPEAT, readings={})])
            return
    if picture:
        save(picture_file(record.release, page), [picture], private=True)
    record.scanned_pages.save([page])
    if page.paper:
        _count_rivals(record, page.paper, page.page)
    if page.paper or page.state in ANYBODYS:
        record.save_setting(UNCLAIMED_WORK, True)


def _count_rivals(record: Record, id: str, number: int) -> None:
    """Puts the scans of one page in dispute if there are several. The paper then has to be settled."""
    rivals = [each for each in pages_of(record, id) if each.page == number]
    state = PageState.USED if len(rivals) == 1 else PageState.DISPUTED
    record.scanned_pages.save(replace(each, state=state) for each in rivals if each.state is not state)
    record.papers.save([replace(read_number(record, paper_named(record, id)), is_settled=False)])


def _page_named(record: Record, id: str, *, needs_picture: bool = True) -> ScannedPage:
    page = record.scanned_pages.first(id=id)
    if not page or (needs_picture and not picture_file(record.release, page).exists()):
        raise InputError(phrase("there is no such page"))
    return page


def _move(record: Record, students: Sequence[Student], old: ScannedPage, new: ScannedPage) -> None:
    record.scanned_pages.save([new])
    for id, number in dict.fromkeys((each.paper, each.page) for each in (old, new) if each.paper):
        _count_rivals(record, id, number)
        settle(record, paper_named(record, id), Judge.of(record))
    match_papers(record, students)


def set_page_aside(record: Record, students: Sequence[Student], id: str) -> None:
    """The page is kept, and can still be placed."""
    with changing_papers(record):
        page = _page_named(record, id, needs_picture=False)
        owner = paper_named(record, page.paper).student_id if page.paper else ""
        _move(record, students, page, replace(page, state=PageState.SET_ASIDE))
        record.log([record.event(Kind.PAGE_SET_ASIDE, owner, scan=scan_name(page), receipt=page.paper)])


def choose_page(record: Record, students: Sequence[Student], id: str) -> None:
    """Makes this page count among the different sheets with its code, and sets the others aside."""
    with changing_papers(record):
        page = _page_named(record, id)
        if not page.paper:
            raise InputError(phrase("this page belongs to no paper yet"))
        for rival in record.scanned_pages.read(paper=page.paper, page=page.page):
            if rival.id != id and rival.state in COUNTING:
                set_page_aside(record, students, rival.id)
        place_page(record, students, id, page.paper, page.page)


def place_page(record: Record, students: Sequence[Student], id: str, on: str, number: int) -> None:
    """A page whose code was not read has no boxes to cut out, so a person reads them all from its picture."""
    with changing_papers(record):
        page, paper = _page_named(record, id), paper_named(record, on)
        own = layout_of(record.release, [page])
        layout = own or layout_of(record.release, pages_of(record, on))
        if own and (own.student, page.page) != (paper.variant, number):
            raise InputError(phrase("its code says that it is page @n of @id", n=page.page, id=own.student))
        if number < 1 or (layout and number > layout.pages):
            raise InputError(phrase("the paper has no page @n", n=number))
        readings = page.readings
        if not own:
            boxes = layout.boxes_on(number) if layout else []
            readings = {printed_name(each): ["", Doubt.UNREAD] for each in boxes if each.item}
        _move(
            record,
            students,
            page,
            replace(page, state=PageState.USED, paper=on, page=number, readings=readings),
        )
        details = {"scan": scan_name(page), "page": number, "receipt": on}
        record.log([record.event(Kind.PAGE_PLACED, paper.student_id, **details)])


def start_paper(record: Record, students: Sequence[Student], variant: Student) -> Paper:
    """Starts a paper with no scanned code. It is typed in, or takes pages that are placed by hand."""
    check_takes_papers(record.release)
    is_anonymous = ANONYMOUS in variant.columns
    sheet = 1 if is_anonymous else record.release.sheet_number(variant.id)
    with changing_papers(record):
        # Below zero, so that it is no printed copy's number.
        paper = new_paper(record, variant.id, sheet, -1 - secrets.randbelow(10**9) if is_anonymous else 0)
        if not paper.boxes:
            paper = settle(record, paper, Judge.of(record))
            record.log([record.event(Kind.PAPER_STARTED, paper.student_id, receipt=paper.id)])
        match_papers(record, students)
        return paper
