"""The command that reads a scanned stack of papers."""

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .shared import PATH, cores, counted, jobs_option, json_option, print_json, progress_bar, release_argument

if TYPE_CHECKING:
    from ..paper.scan import Scanned


@click.command()
@release_argument
@click.argument("scans", type=PATH, nargs=-1)
@json_option
@jobs_option
def scan(release: Path, scans: tuple[Path, ...], as_json: bool, jobs: int | None) -> None:
    """Read scanned papers: PDF, TIFF, PNG or JPEG files, or folders of them.

    With no SCANS, it says what has been read so far, and what is missing.
    """
    from ..paper.scan import scan as scan_stack
    from ..support.errors import InputError
    from ..support.phrases import printable

    with progress_bar("Reading") as progress:
        scanned = scan_stack(release, scans, jobs=cores(jobs), progress=progress)
    for line in (*_pages(scanned), *_papers(scanned), *scanned.notes, *_next_steps(scanned)):
        click.echo(printable(line), err=as_json)
    if as_json:
        print_json(scanned.account.as_json())
    if scanned.is_all_refused:
        raise InputError("none of these files could be read")


def _pages(scanned: "Scanned") -> Iterator[str]:
    from ..course.store.papers import ANYBODYS, PageState, paper_label, scan_name
    from ..paper.review.pages import cause_of
    from ..templates.language import language_for
    from ..templates.notations.plain import plain_text

    words = {
        PageState.USED: "read",
        PageState.BLANK: "blank",
        PageState.REPEAT: "fed twice",
        PageState.DISPUTED: "in dispute",
        PageState.UNPLACED: "not placed",
        PageState.SET_ASIDE: "set aside",
        PageState.REFUSED: "refused",
    }
    account, new = scanned.account, {each.id for each in scanned.added}
    pages = [each for each in account.pages if each.place]
    counts = Counter(each.state for each in account.pages)
    told = ", ".join(f"{counts[state]:,} {word}" for state, word in words.items() if counts[state])
    yield f"{counted(sum(each.id in new for each in pages), 'new page')}. In all: {told or 'none'}."
    labels, write = {each.id: paper_label(each) for each in account.papers}, plain_text(language_for("en"))
    for page in account.pages:
        if page.state is PageState.DISPUTED:
            place = f"page {page.page} of {labels[page.paper]}"
            yield f"  In dispute: {scan_name(page)} is one of the different sheets for {place}."
        elif page.state in ANYBODYS or (page.id in new and page.cause and page.state is not PageState.BLANK):
            yield f"  {words[page.state].capitalize()}: {scan_name(page)}. {write.text(cause_of(page))}"


def _papers(scanned: "Scanned") -> Iterator[str]:
    from ..course.store.papers import paper_label
    from ..paper.review.boxes import BoxState

    account = scanned.account
    boxes = account.box_counts
    yield (
        f"{counted(len(account.in_use), 'paper')}. Boxes: {boxes[BoxState.ACCEPTED]:,} accepted,"
        f" {boxes[BoxState.CONFIRMED]:,} confirmed, {boxes[BoxState.BLANK]:,} blank,"
        f" {boxes[BoxState.REVIEW]:,} to review."
        + (f" Student numbers: {len(account.unmatched):,} to review." if account.unmatched else "")
    )
    for paper in account.papers:
        name = paper_label(paper) + (f" ({paper.student_id})" if paper.copy and paper.student_id else "")
        if paper.id in account.missing:
            yield f"  Missing: {_numbered(account.missing[paper.id]) or 'boxes still to be typed'} of {name}."
        if pages := account.missing_without_boxes.get(paper.id):
            yield f"  Missing, with nothing to mark: {_numbered(pages)} of {name}."
    if account.unmatched:
        yield f"  Not matched to a student yet: {', '.join(map(paper_label, account.unmatched))}."
    if absent := [each.id for each in account.without_paper]:
        yield f"  No paper {'so far ' if account.unmatched else ''}from: {', '.join(absent)}."


def _numbered(pages: list[int]) -> str:
    return f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}" if pages else ""


def _next_steps(scanned: "Scanned") -> Iterator[str]:
    from ..course.releases.pdfs import ANONYMOUS
    from ..course.releases.release import PRIVATE
    from ..course.store.home import read_home
    from ..support.files import path_from

    account = scanned.account
    folder = shlex.quote(str(account.release.folder))
    home = read_home(account.release.folder / PRIVATE)
    course_file = home and home.course_id and path_from(Path(), home.course_path)
    served = shlex.quote(course_file) if course_file else folder
    if any(ANONYMOUS in each.columns for each in account.students):
        yield f"This exam has no roster. Give it one: stepmark exam ASSIGNMENT --out {folder} --roster ROSTER"
    if account.needs_a_person:
        yield f"Review on the staff's page Papers: stepmark serve {served}"
        yield f"If you have no link to sign in with: stepmark links {served} --instructor"
    elif account.in_use:
        results = shlex.quote(f"results-{account.release.folder.resolve().name}")
        yield f"Nothing to review. For the results: stepmark regrade {folder} --out {results}"


COMMANDS = [scan]
