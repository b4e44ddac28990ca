"""Commands that make PDFs for printing."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .shared import PATH, counted, jobs_option, progress_bar, release_argument, say, secret_option

if TYPE_CHECKING:
    from ..paper.print_room import Printed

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
@release_argument
@click.argument(
    "what", type=click.Choice(["sheets", "solutions", "keys", "feedback", "scans"]), default="sheets"
)
@click.option("--out", type=PATH, help="Default: under RELEASE/private/print.")
@click.option(
    "--student", "students", multiple=True, metavar="ID", help="Only this student. May be repeated."
)
@click.option("--separate", is_flag=True, help="A folder with a file per student.")
@click.option("--trial", is_flag=True, help="Feedback on synthetic answers, not on the class's.")
@click.option("--boxes", type=PATH, metavar="F.json", help="Also write where each answer box is.")
@paper_option
@_duplex_option
@_copies_option
@jobs_option
def print_release(release: Path, what: str, **options: Any) -> None:
    """Put a class's sheets, solutions, keys, feedback or marked scans in one PDF."""
    from ..paper import print_room
    from ..support.phrases import listed

    with progress_bar("Typesetting") as progress:
        printed = print_room.print_release(release, what, progress=progress, **options)
    place = str(printed.files[0].parent) if options["separate"] else _files(printed)
    click.echo(f"Wrote {place}: {_size(printed)}.")
    if what != "sheets":
        click.echo("These pages show answers.")
    if printed.lacks_codes:
        say("This assignment sets a program, so the sheets cannot be scanned. Students hand in files.")
    if printed.left_out:
        say(f"Left out, as they still have time: {listed(printed.left_out, len(printed.left_out))}.")


@click.command()
@click.argument("assignment", type=PATH, metavar="ASSIGNMENT.toml")
@click.option("--out", type=PATH, required=True, metavar="RELEASE")
@click.option("--roster", type=PATH, help="The class. Without it there are 4 lettered variants.")
@click.option("--anonymous", is_flag=True, help="Copies with no name, each with its own numbers.")
@click.option("--variants", type=int, help="Copies with no name, of so many variants: A, B, C, …")
@_copies_option
@paper_option
@_duplex_option
@secret_option
@jobs_option
def exam(assignment: Path, out: Path, **options: Any) -> None:
    """Make named or anonymous copies for an exam hall, with their keys."""
    from ..paper import exams

    with progress_bar("Typesetting") as progress:
        made = exams.exam(assignment, out, progress=progress, **options)
    copies = counted(len(made.variants), "variant") if made.variants else "named copies"
    click.echo(f"Release {made.release.id}: {copies}.")
    click.echo(f"  Print        {_files(made.sheets)} ({_size(made.sheets)})")
    click.echo(f"  Keep secret  {_files(made.keys)}, and the solutions in {out / 'private' / 'solutions'}")
    for note in made.notes:
        say(note)


def _files(printed: "Printed") -> str:
    return ", ".join(map(str, printed.files))


def _size(printed: "Printed") -> str:
    return f"{counted(printed.documents, 'document')}, {counted(printed.pages, 'page')}"


COMMANDS = [print_release, exam]
