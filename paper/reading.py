"""Reading a paper's boxes: once as each page is found, and again when the writer's digits are known."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..course.releases.record import Record
from ..course.releases.release import Release
from ..course.store.papers import Paper, ScannedPage
from ..generator.documents.layout import BoxKind, Layout, PageCode
from ..support.errors import InputError
from ..support.workers import Progress, each_result
from .handwriting.readings import Content, Cutout, Doubt, Reading
from .review.acceptance import Judge
from .review.boxes import Box, BoxState, printed_name
from .review.pages import layout_of, picture_file
from .review.papers import changing_papers, pages_of, paper_named, save_boxes, settle
from .stack.pages import PIXELS_PER_MM, CutBox, FoundPage, Source

_CONTENTS = {
    BoxKind.NUMBER: Content.NUMBER,
    BoxKind.BITS: Content.BITS,
    BoxKind.DIGITS: Content.DIGITS,
    BoxKind.STUDENT_DIGIT: Content.DIGITS,
    BoxKind.TICK: Content.TICK,
}


class ReadPage(NamedTuple):
    source: Source
    code: PageCode
    layout: Layout
    picture: bytes
    readings: dict[str, list[str | None]]


def _cutout(cut: CutBox) -> Cutout:
    return Cutout(cut.pixels, PIXELS_PER_MM, _CONTENTS.get(cut.box.kind, Content.OTHER))


def _stored(cut: CutBox, reading: Reading) -> list[str | None]:
    may_pass = reading.doubt in (None, Doubt.TENTATIVE)
    return [reading.text, Doubt.UNSURE if may_pass and cut.has_ink_beside else reading.doubt]


def read_page(found: FoundPage) -> ReadPage:
    from .handwriting.reader import read_boxes
    from .stack.pictures import encoded

    readings = read_boxes(list(map(_cutout, found.boxes)))
    stored = {printed_name(cut.box): _stored(cut, each) for cut, each in zip(found.boxes, readings)}
    return ReadPage(found.source, found.code, found.layout, encoded(found.picture), stored)


def judge_papers(record: Record, jobs: int | None, progress: Progress | None) -> list[str]:
    """Settles each paper whose pages have changed. Returns a note on each one that could not be marked."""
    judge, notes = Judge.of(record), []
    tasks = [(each, pages_of(record, each.id)) for each in record.papers.read(is_settled=False)]
    with closing(each_result(partial(_judged, judge), tasks, jobs, progress)) as results:
        for (paper, pages), result in zip(tasks, results):
            if isinstance(result, InputError):
                notes.append(
                    f"The paper of {paper.student_id or paper.variant} is kept, but not read: {result}"
                )
                continue
            with changing_papers(record):
                present = paper_named(record, paper.id)
                if (present.confirmed, pages_of(record, paper.id)) == (paper.confirmed, pages):
                    record.scanned_pages.save(result[0], update=["readings"])
                    save_boxes(record, present, result[1])
                else:  # someone has worked on it meanwhile
                    settle(record, present, judge)
    return notes


def _judged(
    judge: Judge, task: tuple[Paper, list[ScannedPage]]
) -> tuple[list[ScannedPage], list[Box]] | InputError:
    paper, pages = task
    try:
        trusted = list(map(_trusted, pages))
        boxes = judge.boxes(paper, trusted)
        again = _read_again(judge.release, pages, boxes)
        return again, boxes if again == trusted else judge.boxes(paper, again)
    except InputError as error:
        return error


def _trusted(page: ScannedPage) -> ScannedPage:
    """Treats tentative readings as sure, to find the boxes that the writer's digits can be learnt from."""
    readings = page.readings.items()
    return replace(
        page,
        readings={
            name: [text, None if doubt == Doubt.TENTATIVE else doubt] for name, (text, doubt) in readings
        },
    )


def _read_again(release: Release, pages: list[ScannedPage], boxes: Sequence[Box]) -> list[ScannedPage]:
    """The reader learns the writer's digits from the settled boxes. It is never told what the others need."""
    from .handwriting.reader import reread_boxes
    from .stack.boxes import cut_boxes
    from .stack.pictures import decoded

    by_place = {(each.scan, each.name): each for each in boxes}
    waiting: dict[Cutout, tuple[ScannedPage, CutBox]] = {}
    known: list[tuple[Cutout, str]] = []
    for page in pages:
        if not (layout := layout_of(release, [page])) or not picture_file(release, page).exists():
            continue
        printed = [each for each in layout.boxes_on(page.page) if (page.id, printed_name(each)) in by_place]
        for cut in cut_boxes(decoded(picture_file(release, page).read_bytes()), printed) if printed else ():
            box = by_place[page.id, printed_name(cut.box)]
            cutout, is_tentative = _cutout(cut), page.readings[box.name][1] == Doubt.TENTATIVE
            if (is_tentative or box.state is BoxState.REVIEW) and cut.box.kind in _CONTENTS:
                waiting[cutout] = page, cut
            if box.state in (BoxState.ACCEPTED, BoxState.CONFIRMED) and box.text:
                known.append((cutout, box.text))
    readings = {page.id: dict(page.readings) for page in pages}
    for (page, cut), reading in zip(waiting.values(), reread_boxes(list(waiting), known)):
        if not reading.is_blank:  # ink was seen there once
            readings[page.id][printed_name(cut.box)] = _stored(cut, reading)
    return [replace(each, readings=readings[each.id]) for each in pages]
