"""Anonymous variants A, B, C, … for an exam hall. They form a release whose students are the letters."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

from ..course.generation import generate
from ..course.releases.pdfs import ANONYMOUS
from ..course.releases.release import MANIFEST, Release, open_release
from ..support.errors import InputError
from ..support.files import write_text
from .print_room import Printed, check_copies, print_release


@dataclass(frozen=True)
class Exam:
    release: Release
    variants: list[str]
    sheets: Printed
    keys: Printed


def exam(
    assignment: Path | str,
    out: Path | str,
    *,
    variants: int = 4,
    copies: int | None = None,
    paper: str = "a4",
    duplex: bool = True,
    secret_file: Path | str | None = None,
) -> Exam:
    """Run again on the same folder, it keeps the variants that are there."""
    out = Path(out)
    if not 1 <= variants <= len(ascii_uppercase):
        raise InputError(f"must be from 1 to {len(ascii_uppercase)}", place="--variants")
    if copies is not None:
        check_copies(copies)
    if (out / MANIFEST).exists() and not all(ANONYMOUS in each.columns for each in open_release(out)[1]):
        raise InputError("is a release for named students; an exam needs a folder of its own", out)
    letters = list(ascii_uppercase[:variants])
    with tempfile.TemporaryDirectory() as folder:
        roster = Path(folder, "variants.csv")
        write_text(roster, f"student_id,{ANONYMOUS}\n" + "".join(f"{letter},yes\n" for letter in letters))
        generated = generate(
            assignment, roster, out, formats=("html", "pdf"), paper=paper, secret_file=secret_file, jobs=1
        )
    sheets = print_release(out, "sheets", students=letters, paper=paper, duplex=duplex, copies=copies)
    return Exam(generated.release, letters, sheets, print_release(out, "keys", students=letters, paper=paper))
