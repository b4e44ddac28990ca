"""Commands that make PDFs for printing."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .shared import PATH, counted, jobs_option, progress_bar

if TYPE_CHECKING:
    from ..course.handouts.printing import Printed

paper_option = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of PDF pages.",
)
_duplex_option = click.option(
    "--duplex/--single-sided",
    default=True,
    help="By default a page is added where needed, so that no two students share a leaf.",
)
_copies_option = click.option(
    "--copies", type=int, help="How many sheets in all. Anonymous variants take turns: A, B, C, A, …"
)


@click.command("print")
@click.argument("release", type=PATH)
@click.argument("what", type=click.Choice(["sheets", "solutions", "keys", "feedback"]), default="sheets")
@click.option("--out", type=PATH, help="Default: under RELEASE/private/print.")
@click.option(
    "--student", "students", multiple=True, metavar="ID", help="Only this student. May be repeated."
)
@click.option("--separate", is_flag=True, help="A folder with a file per student.")
@click.option("--trial", is_flag=True, help="Feedback on synthetic answers, not on the class's.")
@paper_option
@_duplex_option
@_copies_option
@jobs_option
def print_release(
    release: Path,
    what: str,
    out: Path | None,
    students: tuple[str, ...],
    separate: bool,
    trial: bool,
    paper: str,
    duplex: bool,
    copies: int | None,
    jobs: int | None,
) -> None:
    """Put a class's sheets, solutions, keys or feedback in one PDF."""
    from ..course.handouts import printing

    with progress_bar("Typesetting") as progress:
        printed = printing.print_release(
            release,
            what,
            out,
            students=students,
            paper=paper,
            duplex=duplex,
            separate=separate,
            trial=trial,
            copies=copies,
            jobs=jobs,
            progress=progress,
        )
    place = str(printed.files[0].parent) if separate else _files(printed)
    click.echo(f"Wrote {place}: {_size(printed)}.")
    if what != "sheets":
        click.echo("These pages show answers.")


@click.command()
@click.argument("assignment", type=PATH, metavar="ASSIGNMENT.toml")
@click.option("--out", type=PATH, required=True, metavar="RELEASE")
@click.option("--variants", type=int, default=4, show_default=True, help="How many: A, B, C, …")
@_copies_option
@paper_option
@_duplex_option
@click.option("--secret-file", type=PATH, help="The secret that decides all numbers. Default: a fresh one.")
def exam(
    assignment: Path,
    out: Path,
    variants: int,
    copies: int | None,
    paper: str,
    duplex: bool,
    secret_file: Path | None,
) -> None:
    """Make anonymous variants for an exam hall, with their keys."""
    from ..course.handouts import exams

    made = exams.exam(
        assignment, out, variants=variants, copies=copies, paper=paper, duplex=duplex, secret_file=secret_file
    )
    click.echo(f"Release {made.release.id}: {counted(len(made.variants), 'variant')}.")
    click.echo(f"  Print        {_files(made.sheets)} ({_size(made.sheets)})")
    click.echo(f"  Keep secret  {_files(made.keys)}, and the solutions in {out / 'private' / 'solutions'}")


def _files(printed: "Printed") -> str:
    return ", ".join(map(str, printed.files))


def _size(printed: "Printed") -> str:
    return f"{counted(printed.documents, 'document')}, {counted(printed.pages, 'page')}"


COMMANDS = [print_release, exam]
