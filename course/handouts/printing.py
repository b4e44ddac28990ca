"""A release on paper: each student's PDFs, and the class's in one file for the print room."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

from ...exercises.errors import InputError, unknown
from ...generator.pdf import Document, Printing
from ..files.writing import safe_name, save, staging_folder, write_text
from ..parallel import Progress, all_cores
from ..release import Release, open_release
from ..students.people import People
from ..students.roster import Student

PRINTED = Path("private/print")
DOCUMENTS = {"sheets": "sheet", "solutions": "solution", "keys": "key", "feedback": "feedback"}
ANONYMOUS = "stepmark_anonymous"  # the roster column of an exam's variants
MOST_COPIES = 5000
# A file is put together in memory, and a print room's machines have their limits too.
MOST_IN_A_FILE = 1000
# More would wait for the one thread at a time that can run Python.
MOST_THREADS = 6


@dataclass(frozen=True)
class Printed:
    files: list[Path]
    documents: int
    pages: int


def printing_for(release: Release, student: Student, paper: str, duplex: bool = False) -> Printing:
    is_anonymous = ANONYMOUS in student.columns
    variant = student.id if is_anonymous else release.code(student.id)
    return Printing(variant, paper, is_anonymous, duplex)


def _pdf_files(release: Release, student: Student) -> dict[str, Path]:
    return {
        "solution": release.solution_file(student).with_suffix(".pdf"),
        "sheet": release.handout_folder(student) / "sheet.pdf",
    }


def _typeset(
    documents: Iterable[Document], count: int, jobs: int | None, progress: Progress | None
) -> Iterator[bytes]:
    """In order, and only a few at a time. Typst works outside Python's lock, so threads use every core."""
    threads = min(jobs or all_cores(), MOST_THREADS)
    waiting: deque[Future[bytes]] = deque()
    remaining = iter(documents)
    with ThreadPoolExecutor(threads) as pool:
        for done in range(1, count + 1):
            waiting.extend(pool.submit(each.pdf) for each in islice(remaining, 2 * threads - len(waiting)))
            pdf = waiting.popleft().result()
            if progress:
                progress(done, count)
            yield pdf


def stage_pdfs(
    release: Release,
    staging: Path,
    students: Sequence[Student],
    paper: str,
    jobs: int | None,
    progress: Progress | None,
) -> None:
    """Writes into `staging` the sheets and solutions that the release lacks as PDF."""
    release = release.for_one_run()
    staged = replace(release, folder=staging)
    lacking = [
        (student, kinds)
        for student in students
        if (kinds := [kind for kind, path in _pdf_files(release, student).items() if not path.exists()])
    ]

    def documents() -> Iterator[Document]:
        for student, kinds in lacking:
            items = (release if release.key_file(student).exists() else staged).items(student)
            printing = printing_for(release, student, paper)
            yield from (Document(kind, release.heading(student), printing, items) for kind in kinds)

    paths = [_pdf_files(staged, student)[kind] for student, kinds in lacking for kind in kinds]
    for pdf, path in zip(_typeset(documents(), len(paths), jobs, progress), paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pdf)


def renew_pdfs(release: Release, student: Student) -> None:
    """After a redraw, replaces the student's PDFs, if there are any, on the same size of paper."""
    import pypdfium2

    for kind, path in _pdf_files(release, student).items():
        if path.exists():
            try:
                with pypdfium2.PdfDocument(path.read_bytes()) as old:
                    paper = "letter" if round(old.get_page_size(0)[0]) == 612 else "a4"
            except pypdfium2.PdfiumError:
                paper = "a4"
            path.unlink()  # whatever happens next, the old numbers are not handed out
            printing = printing_for(release, student, paper)
            save(path, [Document(kind, release.heading(student), printing, release.items(student)).pdf()])


def print_release(
    release: Path | str,
    what: str = "sheets",
    out: Path | str | None = None,
    *,
    students: Sequence[str] = (),
    paper: str = "a4",
    duplex: bool = True,
    separate: bool = False,
    copies: int | None = None,
    trial: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Printed:
    """The class's `sheets`, `solutions`, `keys` or `feedback` in one file, or with `separate` in a folder.

    `copies` is the number of sheets in all, for an exam's anonymous variants, which then take turns.
    Feedback is on the record as it stands; with `trial`, on the synthetic answers last graded.
    """
    if what not in DOCUMENTS:
        raise InputError(unknown("document", what, DOCUMENTS))
    opened, enrolled = open_release(Path(release))
    opened = opened.for_one_run()
    chosen = _chosen(enrolled, students, opened.folder)
    out = Path(out) if out else opened.folder / PRINTED / (what if separate else f"{what}.pdf")
    opened.keep_out_of_handouts(out)
    if not separate and out.suffix.lower() != ".pdf":
        raise InputError("must end in .pdf; for a folder with a file per student, use --separate", out)
    if copies is not None:
        if separate or what != "sheets" or not all(ANONYMOUS in each.columns for each in chosen):
            raise InputError("is only for the merged sheets of anonymous variants", place="--copies")
        check_copies(copies)

    is_padded = duplex and not separate and what != "keys"  # keys stay with the marker, in one pile
    printings = [printing_for(opened, student, paper, is_padded) for student in chosen]
    if what == "feedback":
        documents = _feedback(opened, chosen, printings, trial)
    else:
        documents = (
            Document(DOCUMENTS[what], opened.heading(student), printing, opened.items(student))
            for student, printing in zip(chosen, printings)
        )
    pdfs = _typeset(documents, len(chosen), jobs, progress)
    if separate:
        return _write_separately(pdfs, chosen, out)
    return _write_merged(islice(cycle(pdfs), copies) if copies else pdfs, copies or len(chosen), out)


def _feedback(
    release: Release, students: list[Student], printings: list[Printing], trial: bool
) -> Iterator[Document]:
    from ..marks.assessing import assess_student
    from ..online.work import collect_unattended
    from ..record.store import open_record

    collect_unattended(release.folder)
    with open_record(release) as real:
        record = real.trial() if trial else real
        if not record.has_submissions() and not record.overrides():
            hint = (
                "use --trial for the synthetic answers"
                if real.trial().has_submissions()
                else "grade it first"
            )
            raise InputError(f"has no work to give feedback on; {hint}", release.folder)
        for student, printing in zip(students, printings):
            assessed, heading = assess_student(record, student), release.heading(student)
            if assessed.outcome:
                marks = {each.item.name: each.marked for each in assessed.items}
                context = {"marks": marks, "outcome": assessed.outcome, "problems": assessed.problems}
                yield Document("feedback", heading, printing, [each.item for each in assessed.items], context)
            else:
                yield Document("unmarked", heading, printing, [], {"cause": assessed.told})


def check_copies(copies: int) -> None:
    if not 1 <= copies <= MOST_COPIES:
        raise InputError(f"must be from 1 to {MOST_COPIES:,}", place="--copies")


def _chosen(enrolled: list[Student], ids: Sequence[str], folder: Path) -> list[Student]:
    try:
        return People(enrolled).require_each(ids) or enrolled
    except InputError as error:
        raise error.within(folder) from None


def _write_separately(pdfs: Iterator[bytes], students: list[Student], out: Path) -> Printed:
    import pypdfium2

    names, pages = [f"{safe_name(student.id)}.pdf" for student in students], 0
    with staging_folder(out) as staging:
        for pdf, name in zip(pdfs, names):
            (staging / name).write_bytes(pdf)
            with pypdfium2.PdfDocument(pdf) as document:
                pages += len(document)
        if not out.exists():
            out.mkdir(parents=True)
            write_text(out / ".gitignore", "*\n")
        return Printed([(staging / name).replace(out / name) for name in names], len(names), pages)


def _write_merged(pdfs: Iterator[bytes], count: int, out: Path) -> Printed:
    import pypdfium2

    if out.is_dir():
        raise InputError("is a folder, and a file's name is needed", out)
    parts = range(1, (count - 1) // MOST_IN_A_FILE + 2)
    names, pages = [f"{out.stem}-{part}{out.suffix}" for part in parts] if len(parts) > 1 else [out.name], 0
    with staging_folder(out.parent) as staging:
        for name in names:
            with pypdfium2.PdfDocument.new() as merged:
                for pdf in islice(pdfs, MOST_IN_A_FILE):
                    with pypdfium2.PdfDocument(pdf) as document:
                        merged.import_pages(document)
                pages += len(merged)
                merged.save(staging / name)
        out.parent.mkdir(parents=True, exist_ok=True)
        return Printed([(staging / name).replace(out.with_name(name)) for name in names], count, pages)
