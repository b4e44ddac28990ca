"""`sample-exam`: an exam that synthetic students have sat, with its scans.

It is a release of its own, so no synthetic page can get among a class's real work.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...course.demo.synthetic_answers import typical_answers
from ...course.generation import generate
from ...course.people.roster import Student
from ...course.releases.release import Release, open_release
from ...generator.documents.layout import BoxKind
from ...support.errors import InputError
from ...support.files import replacement_file, save
from ...support.workers import Progress
from ..exams import paper_assignment
from ..handwriting.hands import own_hand
from ..handwriting.pen import Pen
from ..print_runs import Copy, print_run
from .devices import Scan, copied, save_pdf
from .papers import box_texts, fill_in, printed_pages

CORRECTED_SHARE = 0.03  # of the numbers


class SampleExam(NamedTuple):
    release: Path
    scans: Path


def sample_exam(assignment: Path, out: Path, papers: int, progress: Progress | None = None) -> SampleExam:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError("is in use; choose a new folder with --out", out)
    paper_assignment(assignment)
    made = SampleExam(out / "release", out / "scans.pdf")
    rows = "".join(f"{400 + n:05},Synthetic Student {n}\n" for n in range(1, papers + 1))
    with tempfile.TemporaryDirectory() as folder:
        save(Path(folder, "roster.csv"), [f"student_id,name\n{rows}".encode()])
        generate(assignment, Path(folder, "roster.csv"), made.release, jobs=1)
    release, students = open_release(made.release)
    copies = list(print_run(release, students, "a4", is_padded=False, copies=None, jobs=1, progress=None))

    def scans() -> Iterator[Scan]:
        for done, (student, copy) in enumerate(zip(students, copies), start=1):
            yield from _sat(release, student, copy, seed=done)
            if progress:
                progress(done, papers)

    with replacement_file(made.scans) as new:
        save_pdf(scans(), new)
    return made


def _sat(release: Release, student: Student, copy: Copy, seed: int) -> Iterator[Scan]:
    rng, items = random.Random(seed), release.items(student)
    hand, pen = own_hand(seed), Pen.drawn(rng)
    texts = box_texts(copy.layout, items, typical_answers(release, student, items, seed))
    for number, page in enumerate(printed_pages(copy.pdf()), start=1):
        for box in copy.layout.boxes_on(number):
            is_corrected = box.kind is BoxKind.NUMBER and texts[box] and rng.random() < CORRECTED_SHARE
            first = str(rng.randrange(10, 1000)) if is_corrected else ""
            fill_in(page, box, texts[box], hand, pen, rng, crossed_out=first)
        yield copied(page, rng)
