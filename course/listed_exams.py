"""Which releases of a course file are exams on paper. `generate` must never set one as homework."""

import re
import shlex
from pathlib import Path, PurePath

from ..support.errors import InputError
from ..support.text_files import parse_toml
from .assignments.assignment_file import assignment_text
from .course_file import CourseFile, Listed
from .people.lookup import name_parts
from .people.roster import Student
from .releases.release import EXAM, MANIFEST, Release

# In English, Greek and Polish, without accents. A wrong guess only delays a homework, so the list is wide.
_EXAM_WORD = re.compile(
    r"(exam|examination|midterm)s?\d*|(επαν)?εξετασ\w*|εξεταστικ\w*|διαγωνισμα\w*|προοδο\w*"
    r"|egzamin\w*|kolokwi\w*"
)


def stated_title(file: CourseFile, listed: Listed) -> str:
    """The title in the release's assignment file, or "" if that cannot be read."""
    path = file.folder / (listed.assignment or "")
    try:
        return str(parse_toml(assignment_text(path), path).get("title", path.stem))
    except InputError:
        return ""


def is_on_paper(file: CourseFile, listed: Listed) -> bool:
    """Until the release is made, and unless the file says, this goes by its names and its neighbours."""
    folder = file.folder / listed.path
    if (folder / MANIFEST).is_file():
        return (folder / EXAM).exists()
    if listed.on_paper is not None:
        return listed.on_paper
    parts = [part for _location, part in file.parts()]
    first = parts[file.resits()[file.release.index(listed)]] if listed.resit_of else None
    if first:
        return not isinstance(first, Listed) or is_on_paper(file, first) or _is_named_exam(file, listed)
    neighbours = (each for each in file.release if listed.category and each.category == listed.category)
    return _is_named_exam(file, listed) or any(
        each.on_paper or (file.folder / each.path / EXAM).exists() for each in neighbours
    )


def _is_named_exam(file: CourseFile, listed: Listed) -> bool:
    names = [PurePath(listed.path).name, PurePath(listed.assignment or "").stem, stated_title(file, listed)]
    words = [name_parts(each) for each in (*names, listed.category or "")]
    return ["final"] in words or any(_EXAM_WORD.fullmatch(word) for each in words for word in each)


def awaits_printing(file: CourseFile, listed: Listed) -> bool:
    return not (file.folder / listed.path / MANIFEST).exists() and is_on_paper(file, listed)


def how_to_print(file: CourseFile, listed: Listed) -> str:
    assignment, roster, out = (
        shlex.quote(str(file.folder / name)) if name else stand_in
        for name, stand_in in ((listed.assignment, "ASSIGNMENT"), (file.roster, "ROSTER"), (listed.path, ""))
    )
    told = (
        f"'{listed.path}' {'is' if listed.on_paper else 'looks like'} an exam on paper, so students do not"
        f" see it. To make it: stepmark exam {assignment} --roster {roster} --out {out}"
    )
    online = "\n  If students should open it on the server, add on_paper = false to its [[release]]."
    return told if listed.on_paper else told + online


def candidates(
    file: CourseFile, release: Release, had: list[Student], course: list[Student]
) -> list[Student]:
    """Who gets a sheet in the release: the whole course, but in a resit on paper only its own roster."""
    resits = [Path(file.folder, each.path).resolve() for each in file.release if each.resit_of]
    if not (release.is_exam and release.folder.resolve() in resits):
        return course
    ids = {each.id for each in had}
    return [each for each in course if each.id in ids]
