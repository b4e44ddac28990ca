"""Commands on a whole class."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .paper import paper_option
from .shared import (
    PATH,
    cores,
    counted,
    course_argument,
    jobs_option,
    json_option,
    print_json,
    progress_bar,
    release_argument,
    say,
    secret_option,
)

if TYPE_CHECKING:
    from ..course.generation import Generated


@click.command()
@click.argument("assignment", type=PATH, metavar="COURSE.toml|ASSIGNMENT.toml")
@click.option("--roster", type=PATH, help="The table of students. A course file names its own.")
@click.option("--out", type=PATH, metavar="RELEASE", help="A new release, or one to add students to.")
@click.option("--format", "formats", default="html", show_default=True, help="html, or html,pdf.")
@paper_option
@secret_option
@click.option("--encoding", help="The roster's code page, if it is not Unicode. Default: the language's.")
@click.option("--replace", is_flag=True, help="Start again with new sheets, if nobody has work on the old.")
@jobs_option
def generate(formats: str, jobs: int | None, **options: Any) -> None:
    """Make the personal sheets that are missing, for a course or for one assignment."""
    from ..course import generation

    names = [name.strip().lower() for name in formats.split(",")]
    with progress_bar("Generating") as progress:
        generated = generation.generate(formats=names, jobs=cores(jobs), progress=progress, **options)
    for note in (*generated.notes, *(note for each in generated.releases for note in each.notes)):
        click.echo(note, err=True)
    if generated.releases:
        _print_course(generated, options["assignment"])
        return
    out = generated.release.folder
    kept = len(generated.students) - len(generated.added)
    click.echo(
        f"Release {generated.release.id}: {counted(len(generated.added), 'new sheet')}"
        + (f", {kept} kept." if kept else ".")
    )
    if generated.release.assignment.minutes:
        click.echo("  Timed quiz   students get their sheets from the server: stepmark links, then serve")
    else:
        click.echo(f"  Hand out     {out / 'students'}, each student their own folder")
    click.echo(f"  Keep secret  {out / 'private'}, and back it up: grading needs it")


def _print_course(generated: "Generated", file: Path) -> None:
    click.echo(f"{counted(len(generated.students), 'student')} in {file}.")
    for each in generated.releases:
        release = each.release
        place = "a timed quiz, on the server" if release.assignment.minutes else release.handouts
        place = "an exam on paper: see stepmark print" if release.is_exam else place
        new = f"{counted(len(each.added), 'new sheet')} ({place})" if each.added else "nothing is missing"
        say(f"  {release.assignment.title}: {new}")
    if generated.added:
        folders = f"each private/ folder and {file.stem}.private/"
        click.echo(f"Keep {folders} secret, and back them up:")
        click.echo(f"  stepmark backup {file} --out backup.zip")


@click.command()
@course_argument
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@click.option("--undo", is_flag=True, help="Enrol them again, with their work.")
def unenrol(release: Path, students: tuple[str, ...], undo: bool) -> None:
    """Take out students who have left. Their work is kept."""
    from ..course import leavers
    from ..course.people.lookup import id_and_name

    for who in leavers.change_enrolment(release, students, undo=undo):
        done = (
            "is enrolled again. Now run stepmark generate, then stepmark links"
            if undo
            else "is unenrolled, and is in no gradebook. Their work is kept"
        )
        say(f"{id_and_name(who)} {done}.")


@click.command()
@release_argument
@click.argument("student")
@json_option
def key(release: Path, student: str, as_json: bool) -> None:
    """Print one student's key. For an exam with variants, STUDENT may be a variant, such as A."""
    from ..course.releases import student_key

    items = student_key.key(release, student)
    if as_json:
        print_json(items)
        return
    click.echo(f"student = {student}")
    for item in items:
        click.echo(f"\n[{item['item']}]")
        for step in item["steps"]:
            click.echo(f"{step['name']} = {step['answer']}")


COMMANDS = [generate, unenrol, key]
