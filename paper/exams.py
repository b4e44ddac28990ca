"""An exam for a hall: named copies, anonymous ones with their own numbers, or variants A, B, C, …"""

import math
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from string import ascii_uppercase

from ..course.assignments.assignment import Assignment
from ..course.assignments.assignment_file import read_assignment
from ..course.generation import generate
from ..course.people.links import Links
from ..course.people.lookup import People
from ..course.people.roster import Student, read_roster
from ..course.releases.generation import Output, Plan, install, stage
from ..course.releases.pdfs import ANONYMOUS
from ..course.releases.record import open_record
from ..course.releases.release import MANIFEST, Release, held_release, open_release
from ..course.releases.sheets import secret_of
from ..course.releases.variants import anonymous_variants, as_variant, save_exam
from ..support.errors import InputError
from ..support.files import staging_folder, write_text
from ..support.workers import Progress
from ..templates.language import language_for
from .print_room import MOST_COPIES, Printed, check_copies, print_release
from .print_runs import copies_printed

USUAL_VARIANTS = 4
SPARE_SHARE = 0.05  # of the class, for copies that get spoilt
UNASKED = "by default"  # in a variant's column ANONYMOUS, if no option asked for variants

_NO_ROSTER = "Without --roster the copies have no names. For named copies, run this again with --roster."
_DROPPED = "Named copies replace the variants that were made without a roster."
_KEPT = "The exam keeps its variants, since they may be printed. For named copies, choose another --out."


@dataclass(frozen=True)
class Exam:
    release: Release
    variants: list[str]  # none, if the copies are named
    sheets: Printed
    keys: Printed
    notes: list[str] = field(default_factory=list)


def exam(
    assignment: Path | str,
    out: Path | str,
    *,
    roster: Path | str | None = None,
    anonymous: bool = False,
    variants: int | None = None,
    copies: int | None = None,
    paper: str = "a4",
    duplex: bool = True,
    secret_file: Path | str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Exam:
    """With a roster the copies are named, unless they are `anonymous` or of so many lettered `variants`.

    Run again on the same folder, it keeps the sheets that are there.
    """
    out = Path(out)
    existing = open_release(out) if (out / MANIFEST).exists() else None
    had = anonymous_variants(*existing) if existing else []
    is_plain = not (anonymous or variants or copies)
    dropped = had if existing and roster and is_plain and _are_unwanted(*existing) else []
    had = [] if dropped else had
    _check_options(roster, anonymous, variants, copies, has_variants=bool(had))
    if existing and not (had or dropped or existing[0].is_exam) and _may_have_been_seen(existing[0]):
        raise InputError(
            "was set as homework, so students may have seen these sheets. Make the exam in a new folder,"
            " which gives other numbers, and list only that folder in the course file",
            out,
        )
    language = paper_assignment(Path(assignment), existing[0] if existing else None).language
    make = partial(generate, assignment, out=out, paper=paper, secret_file=secret_file)
    if roster:
        listed = read_roster(Path(roster), language_for(language).code_page)
        students = listed.students
        size = copies or min(MOST_COPIES, len(students) + math.ceil(SPARE_SHARE * len(students)))
        wanted = _own_numbers(size) if anonymous else _letters(variants) if variants else had
        if clash := next(filter(None, (People(students).find(each.id) for each in (*had, *wanted))), None):
            raise InputError(f"the id '{clash.id}' is also the name of one of the exam's variants", roster)
        make(roster, jobs=jobs, progress=progress)
        _give_variants(out, list({each.id: each for each in (*had, *wanted)}.values()), jobs, progress)
        _remove_solutions(out, open_release(out)[1] if wanted else dropped)
        copies = size if wanted else None
        notes = listed.notes + ([_KEPT] if had and is_plain else [_DROPPED] if dropped else [])
    else:
        if existing and not all(ANONYMOUS in each.columns for each in existing[1]):
            raise InputError("is a release for named students; add --roster, or choose another folder", out)
        wanted, mark = _letters(variants or USUAL_VARIANTS), UNASKED if is_plain and not had else "yes"
        notes = [_NO_ROSTER] if is_plain else []
        with tempfile.TemporaryDirectory() as folder:
            letters = Path(folder, "variants.csv")
            write_text(
                letters, f"student_id,{ANONYMOUS}\n" + "".join(f"{each.id},{mark}\n" for each in wanted)
            )
            make(letters, formats=("html", "pdf"), jobs=1)
    names = [each.id for each in wanted]
    printed = partial(print_release, out, students=names, paper=paper, jobs=jobs, progress=progress)
    sheets = printed("sheets", duplex=duplex, copies=copies)
    return Exam(open_release(out)[0], names, sheets, printed("keys"), notes)


def paper_assignment(file: Path, existing: Release | None = None) -> Assignment:
    """Reads an assignment, and refuses one that cannot be answered on paper."""
    assignment = read_assignment(file, existing.assignment if existing else None)
    if programs := assignment.programs:
        raise InputError(f"sets '{programs[0]}' as a program, which no paper can hold", file)
    return assignment


def _check_options(
    roster: Path | str | None, anonymous: bool, variants: int | None, copies: int | None, has_variants: bool
) -> None:
    if variants is not None and not 1 <= variants <= len(ascii_uppercase):
        raise InputError(f"must be from 1 to {len(ascii_uppercase)}", place="--variants")
    if anonymous and variants:
        raise InputError("gives each copy its own numbers, so leave out --variants", place="--anonymous")
    if anonymous and not roster:
        raise InputError("needs --roster, to match the student numbers against", place="--anonymous")
    if copies is not None:
        check_copies(copies)
        if roster and not (anonymous or variants or has_variants):
            raise InputError("is not for named copies; add --anonymous or --variants", place="--copies")


def _are_unwanted(release: Release, students: list[Student]) -> bool:
    """Whether the variants came from a forgotten roster: nobody asked for them, printed more or sat one."""
    if any(each.columns.get(ANONYMOUS) != UNASKED for each in students):
        return False
    with open_record(release) as record:
        is_sat = record.paper_heads.first() or record.has_submissions() or record.overrides()
    return not is_sat and copies_printed(release.folder) <= len(students)


def _remove_solutions(folder: Path, unused: list[Student]) -> None:
    """Beside the solutions of the printed sheets, these would mislead a marker."""
    release = open_release(folder)[0]
    for page in map(release.solution_file, unused):
        for file in (page, page.with_suffix(".pdf")):
            file.unlink(missing_ok=True)


def _may_have_been_seen(release: Release) -> bool:
    """A run of `exam` that was cut short leaves a release too, but one with no course, link or work."""
    if not release.has_record:
        return False
    with open_record(release) as record:
        has_links = Links(record.course).rows.first()
        return bool(record.course.home.course_id or has_links or record.has_submissions())


def _letters(count: int) -> list[Student]:
    return list(map(as_variant, ascii_uppercase[:count]))


def _own_numbers(count: int) -> list[Student]:
    return [as_variant(f"C{number:03}") for number in range(1, count + 1)]


def _give_variants(
    folder: Path, variants: list[Student], jobs: int | None, progress: Progress | None
) -> None:
    """Makes the variants' sheets and keys, and removes the variants that stood in for a roster."""
    with held_release(folder) as (release, _students), open_record(release) as record:
        plan = Plan(release, secret_of(release), (release, variants), is_new=False, students=variants)
        with staging_folder(folder) as staging:
            stage(plan, staging, Output(None, jobs, progress))
            install(plan, staging, None)
        save_exam(release, variants)
        with record.transaction():
            for each in record.course.students():
                if ANONYMOUS in each.columns:
                    record.sheets.remove(student_id=each.id)
                    record.course.people.remove(id=each.id)
            record.course.revise()
