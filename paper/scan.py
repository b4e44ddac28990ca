"""`scan`: a stack's pages go on record one by one, and then each paper's boxes are judged.

A run that is cut short loses nothing, and the next one finishes it.
"""

import hashlib
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from ..course.releases.record import Record, class_record
from ..course.releases.release import MANIFEST, Release, read_manifest
from ..course.store.entries import now
from ..course.store.events import Actor, Kind
from ..course.store.papers import PageState, ScannedPage
from ..course.submissions.sources import is_litter, recorded_name
from ..support.errors import InputError
from ..support.phrases import listed, phrase
from ..support.text_files import missing
from ..support.workers import Progress
from .extra import require_scan_extra
from .reading import ReadPage, judge_papers, read_page
from .review.account import Account, account_of
from .review.owners import match_papers
from .review.pages import add_page, new_paper, picture_file
from .review.papers import (
    changing_papers,
    check_takes_papers,
    note_unclaimed,
    reopen_regraded,
)
from .stack.pages import MOST_SCAN_BYTES, Cause, SetAside, is_heic

SCANNED_FILES = "scanned files"  # a setting: the digests of the files that were read to their end

_STATES = {
    Cause.BLANK: PageState.BLANK,
    Cause.OTHER_RELEASE: PageState.SET_ASIDE,
    Cause.UNREADABLE: PageState.REFUSED,
    Cause.TOO_LARGE: PageState.REFUSED,
}
_OF_THIS_RELEASE = (Cause.UNKNOWN_LAYOUT, Cause.NOT_ALIGNED)


@dataclass(frozen=True)
class Scanned:
    account: Account  # of all that has been scanned so far
    added: list[ScannedPage]  # by this run
    notes: list[str]
    is_all_refused: bool  # files were given, and no page of theirs could be opened


def scan(
    release: Path | str,
    scans: Path | str | Iterable[Path | str],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
    actor: Actor | None = None,
) -> Scanned:
    """Adds the pages of PDF, TIFF, PNG and JPEG files, or of folders of them. What was confirmed stands."""
    require_scan_extra()
    files = _files_in([scans] if isinstance(scans, (Path, str)) else scans)
    with class_record(release) as (record, people):
        check_takes_papers(record.release)
        record = record.acting_as(actor or record.course.actor)
        by_digest: dict[str, Path] = {}
        for file in files:
            by_digest.setdefault(_digest(file), file)
        added = _add_files(record, by_digest, jobs, progress)
        _forget_converted(record, by_digest)
        notes = judge_papers(record, jobs, progress)
        match_papers(record, people.students)
        reopen_regraded(record)
        account = account_of(record, people.students)
        states = {each.state for each in account.pages if _digest_in(each) in by_digest}
        return Scanned(account, added, notes, states == {PageState.REFUSED})


def _files_in(scans: Iterable[Path | str]) -> list[Path]:
    files = []
    for path in map(Path, scans):
        if not path.exists():
            raise missing(path, "file")
        inside = (each for each in sorted(path.rglob("*")) if each.is_file())
        found = [each for each in inside if not any(map(is_litter, each.relative_to(path).parts))]
        if path.is_dir() and not found:
            raise InputError("holds no file", path)
        files += found or [path]
    return files


def _digest(file: Path) -> str:
    """A file that cannot be opened gets the digest of its path. It is refused later, and the rest go on."""
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= MOST_SCAN_BYTES:
            with file.open("rb") as opened:
                return hashlib.file_digest(opened, "sha256").hexdigest()[:24]
    return hashlib.sha256(bytes(file)).hexdigest()[:24]


def _digest_in(page: ScannedPage) -> str:
    """Returns the digest of the page's file."""
    return page.id.partition("-")[0]


def _add_files(
    record: Record, by_digest: dict[str, Path], jobs: int | None, progress: Progress | None
) -> list[ScannedPage]:
    """Returns the pages that are new on the record. A file that was read to its end before is skipped."""
    from .stack.finder import each_page

    done = record.setting(SCANNED_FILES) or []
    digests = {file: digest for digest, file in by_digest.items() if digest not in done}
    added: list[ScannedPage] = []
    other_releases: set[str] = set()
    with closing(each_page(record.release, list(digests), read_page, jobs, progress)) as results:
        for found in results:
            file, place = found.source
            other_releases |= {found.release} if isinstance(found, SetAside) and found.release else set()
            page = ScannedPage(
                f"{digests[file]}-{place}", recorded_name(file.name), place, now(), PageState.USED
            )
            with changing_papers(record):
                known = record.scanned_pages.first(id=page.id)
                if not known or _may_be_mended(known):
                    record.scanned_pages.remove(id=f"{digests[file]}-0")
                    _add(record, page, found)
                    added += record.scanned_pages.read(id=page.id)
    if other_releases and not any(each.paper or each.cause in _OF_THIS_RELEASE for each in added):
        _refuse_stack(record, added, other_releases)
    refused = {_digest_in(each) for each in added if _may_be_mended(each)}
    with changing_papers(record):
        whole = [each for each in digests.values() if each not in refused]
        record.save_setting(SCANNED_FILES, [*(record.setting(SCANNED_FILES) or []), *whole])
        names = dict.fromkeys(each.file for each in added if each.place)
        for each in record.scanned_pages.read(state=PageState.REFUSED, place=0):
            if each.file in names and each not in added:  # a good copy of it has come
                record.scanned_pages.remove(id=each.id)
        record.log(record.event(Kind.SCANNED, file=name) for name in names)
    return added


def _refuse_stack(record: Record, pages: list[ScannedPage], ids: set[str]) -> NoReturn:
    """Takes another release's stack off the record. Its pages without a code would hold up the marks here."""
    with changing_papers(record):
        for page in pages:
            record.scanned_pages.remove(id=page.id)
            picture_file(record.release, page).unlink(missing_ok=True)
        note_unclaimed(record)
    folders = {}
    for manifest in record.release.folder.parent.glob(f"*/{MANIFEST.as_posix()}"):
        with suppress(InputError):
            folders[read_manifest(manifest.parents[1])[0].id] = manifest.parents[1].name
    names = listed([f"'{folders.get(id, id)}'" for id in sorted(ids)])
    raise InputError(
        phrase("these pages belong to the release @names, so none was added here", names=names),
        record.release.folder,
    )


def _forget_converted(record: Record, by_digest: dict[str, Path]) -> None:
    """A refused HEIC photo holds nobody up once it has come in another format, under the same name."""
    with changing_papers(record):
        photos = [each for each in record.scanned_pages.read(state=PageState.REFUSED) if is_heic(each.file)]
        if not photos:
            return
        opened = {
            _digest_in(each) for each in record.scanned_pages.read() if each.state is not PageState.REFUSED
        }
        files = [file for digest, file in by_digest.items() if digest in opened]
        for photo in photos:
            # Two phones number their photos alike, so a file in another folder of this run is no copy.
            given = by_digest.get(_digest_in(photo))
            beside = [each for each in files if not given or each.parent == given.parent]
            if Path(photo.file).stem in {each.stem for each in beside}:
                record.scanned_pages.remove(id=photo.id)


def refuse_too_large(record: Record, name: str) -> None:
    """Records the refusal of a file that was too large even to be uploaded."""
    id = f"{hashlib.sha256(name.encode()).hexdigest()[:24]}-0"
    with changing_papers(record):
        add_page(
            record, ScannedPage(id, recorded_name(name), 0, now(), PageState.REFUSED, Cause.TOO_LARGE), b""
        )


def _may_be_mended(page: ScannedPage) -> bool:
    """Whether the same file may be read another time, so that each scan should try it again."""
    return page.state is PageState.REFUSED or (page.state, page.cause) == (
        PageState.UNPLACED,
        Cause.UNKNOWN_LAYOUT,
    )


def _add(record: Record, page: ScannedPage, found: ReadPage | SetAside) -> None:
    if isinstance(found, SetAside):
        state = _STATES.get(found.cause, PageState.UNPLACED)
        add_page(record, replace(page, state=state, cause=found.cause), found.preview)
        return
    layout, number = found.layout, found.code.page
    paper = new_paper(record, layout.student, layout.sheet, found.code.copy)
    page = replace(page, paper=paper.id, page=number, layout=layout.id, readings=found.readings)
    add_page(record, page, found.picture, partial(_is_same_sheet, record.release, found))


def _is_same_sheet(release: Release, found: ReadPage, other: ScannedPage) -> bool:
    from .stack.pictures import decoded
    from .stack.repeats import is_same_sheet

    if other.layout != found.layout.id or not picture_file(release, other).exists():
        return False
    pictures = decoded(found.picture), decoded(picture_file(release, other).read_bytes())
    return is_same_sheet(*pictures, found.layout.boxes_on(found.code.page))
