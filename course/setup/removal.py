"""Taking a release that nobody has work on out of its course. Its folder is kept among the backups."""

import shutil
from pathlib import Path

from sqlalchemy import delete

from ...support.errors import InputError
from ...support.phrases import phrase
from ...templates.text import Text, _
from ..releases.record import Record
from ..releases.release import PRIVATE
from ..releases.replacement import students_with_work
from ..releases.sittings import started_sittings
from ..store.copies import with_trials
from ..store.entries import now
from ..store.events import Actor, Kind
from ..store.home import BACKUPS, HOME_FILE
from ..store.schema import metadata
from .changes import changing, file_of, require_unchanged
from .course_edits import saving, text_without


def refuse_removal(record: Record) -> None:
    title = record.release.assignment.title
    if record.release.is_exam:
        raise InputError(phrase("@title is an exam on paper, and its copies may be in use.", title=title))
    has_papers = record.paper_heads.first() or record.scanned_pages.first()
    if not record.is_unworked() or has_papers or started_sittings(record) or students_with_work(record):
        raise InputError(
            phrase("Someone has started work on @title, so it stays in the course.", title=title)
        )


def remove_release(course_file: Path, actor: Actor, release_id: str) -> list[Text]:
    with changing(course_file, actor, hold=True) as course:
        file, whole = file_of(course), course.record
        found = [each for each, _people in course.records() if each.release.id == release_id]
        require_unchanged(len(found), 1)
        [record] = found
        folder, title = record.release.folder, record.release.assignment.title
        refuse_removal(record)
        at = [(file.folder / each.path).resolve() for each in file.release].index(folder.resolve())
        with saving(course, text_without(file, "release", at)), whole.alone() as connection:
            refuse_removal(record)  # again, now that no work can come in
            for table in (each for each in metadata.sorted_tables if each.c[0].name == "release"):
                connection.execute(delete(table).where(table.c[0].in_(with_trials([release_id]))))
            whole.releases.remove(release=release_id)
            whole.log([whole.event(Kind.RELEASE_REMOVED, title=title)])
            whole.revise()
    # It becomes a release on its own, so that answer files which turn up later can still be graded.
    (folder / PRIVATE / HOME_FILE).unlink()
    (whole.home.folder / BACKUPS).mkdir(exist_ok=True)
    shutil.move(folder, whole.home.folder / BACKUPS / f"removed-{release_id}-{now():%Y%m%d-%H%M%S}")
    return [_("@title is no longer part of the course. You can set it again.", title=title)]
