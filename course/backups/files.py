"""Putting a backup's files back in place. Each student keeps the sheet that they were last given."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...support.disk import tree
from ...support.files import move, path_from, replacement_file
from ...support.phrases import listed
from ..people.enrolment import as_student
from ..people.roster import Student
from ..releases.record import Record
from ..releases.release import HANDOUTS, MANIFEST, PRIVATE, Release
from ..releases.retired import bring_back_sheet, retire_sheet
from ..releases.sheets import gather_handouts
from ..store.course_record import CourseRecord
from ..store.entries import ReleaseState
from .archive import Index, SavedRelease
from .place import Place
from .unpacked import Unpacked


@dataclass
class FileRestore:
    backup: Unpacked
    place: Place
    in_use: CourseRecord | None  # the present record, unless it is lost
    kept: Path  # the folder for copies of what is replaced
    notes: list[str] = field(default_factory=list)
    _edited: list[str] = field(default_factory=list)

    def restore(self, index: Index, folders: Mapping[str, Path]) -> None:
        """The course file comes last, so that a server finds all that it lists."""
        root = self.backup.files
        tops = [root / each.folder / top for each in index.releases for top in (PRIVATE, HANDOUTS)]
        issued = {each for top in tops for each in tree(top)}
        apart = issued | {each for name in index.elsewhere for each in tree(root / name)}
        course_file = root / (index.course_file or "")
        self._add_own(each for each in tree(root) if each not in apart and each != course_file)
        for saved in index.releases:
            if saved.id in folders:
                self._release(saved, folders[saved.id], index)
        if self.place.is_course and not self.place.file:
            self._add_own(
                each for name in index.elsewhere for each in tree(root / name) if each not in issued
            )
            self._put_back({course_file: self.place.path})
        elif self.place.is_course and _differs(course_file, self.place.path) and not index.elsewhere:
            self._edited.append(self.place.path.name)
        if self._edited:
            self.notes.append(
                f"Edited since the backup, and left as they are: {listed(self._edited)}."
                " For the earlier ones, restore with --out."
            )

    def _add_own(self, files: Iterable[Path]) -> None:
        """The instructor's own files are only added, since what was typed into them since is work too."""
        names = {each: each.relative_to(self.backup.files) for each in files if each.is_file()}
        places = {each: self.place.root / name for each, name in names.items()}
        self._edited += [names[each].as_posix() for each, place in places.items() if _differs(each, place)]
        move({each: place for each, place in places.items() if not place.exists()})

    def _release(self, saved: SavedRelease, folder: Path, index: Index) -> None:
        staged = self.backup.release(saved)
        self._find_source(saved, folder, index)
        self.settle_sheets(replace(staged, folder=folder), staged)
        source = self.backup.files / saved.source_folder
        apart = {source / name for name in saved.own_files if saved.source_folder in index.elsewhere}
        files = [
            each for top in (PRIVATE, HANDOUTS) for each in tree(staged.folder / top) if each not in apart
        ]
        manifest = staged.folder / MANIFEST
        for some in ([each for each in files if each.is_file() and each != manifest], [manifest]):
            self._put_back({each: folder / each.relative_to(staged.folder) for each in some})
        gather_handouts(replace(staged, folder=folder))

    def _find_source(self, saved: SavedRelease, folder: Path, index: Index) -> None:
        """Exercises from outside the folder are used where they are. If they are gone, the copies are."""
        record, source = self.backup.record, self.place.root / saved.source_folder
        [state] = record.releases.read(release=saved.id)
        if saved.source_folder in index.elsewhere:
            present = (self.in_use and self.in_use.releases.first(release=saved.id)) or state
            live = Path(os.path.normpath(folder / present.settings["course"]))
            if all((live / name).exists() for name in saved.own_files):
                source = live
            else:
                self._add_own(self.backup.files / saved.source_folder / name for name in saved.own_files)
        record.releases.save([ReleaseState(saved.id, state.settings | {"course": path_from(folder, source)})])

    def settle_sheets(self, release: Release, staged: Release | None = None) -> None:
        """Brings back the sheets of those who are enrolled again, and keeps any that was drawn since."""
        record = Record(release, self.backup.record)
        present = self.in_use and Record(release, self.in_use)
        numbers = {each.student_id: each.sheet for each in present.sheets.read()} if present else {}
        enrolled = {
            each.id
            for one in filter(None, (record, present))
            for each in one.course.students()
            if not each.left
        }
        students, redrawn = {each.id: as_student(each) for each in record.course.students()}, []
        for sheet in record.sheets.read():
            student = students[sheet.student_id]
            number = numbers.get(student.id, 1) if present else _sheet_on_disk(release, student, sheet.sheet)
            if number > sheet.sheet and not present:
                record.sheets.save([replace(sheet, sheet=number)])
                redrawn.append(student.id)
            if staged and number > sheet.sheet:
                retire_sheet(staged, student)
            elif staged and student.id in enrolled:
                bring_back_sheet(staged, student)
            if student.id in enrolled:
                bring_back_sheet(_with_sheet(release, student, max(number, sheet.sheet)), student)
        if redrawn:
            self.notes.append(
                f"{release.folder}: {listed(redrawn)} got a new sheet after the backup, and keep it."
                " Work on their earlier sheet counts too."
            )

    def _put_back(self, places: Mapping[Path, Path]) -> None:
        """A file is copied before it is replaced, so that it is never absent."""
        changed = {each: place for each, place in places.items() if _differs(each, place)}
        for place in changed.values():
            name = path_from(self.place.root, place).replace("../", "")
            with replacement_file(self.kept / name) as copy:
                copy.write_bytes(place.read_bytes())
        move(changed | {each: place for each, place in places.items() if not place.exists()})


def _differs(saved: Path, place: Path) -> bool:
    return place.exists() and saved.read_bytes() != place.read_bytes()


def _with_sheet(release: Release, student: Student, number: int) -> Release:
    return replace(release, sheets={student.id: number})


def _sheet_on_disk(release: Release, student: Student, number: int) -> int:
    """With the record lost, only the retired sheets tell that a student was drawn another."""

    def retired(number: int) -> Path:
        return _with_sheet(release, student, number).retired_folder(student) / "key.json"

    while retired(number).exists() and (
        retired(number + 1).exists() or _differs(retired(number), release.key_file(student))
    ):
        number += 1
    return number
