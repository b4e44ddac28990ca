"""Commands on a whole class."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .grading import print_summary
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
@click.option("--out", type=PATH, default="stepmark-demo", show_default=True, metavar="DIR")
def demo(out: Path) -> None:
    """Run the whole job on a synthetic class."""
    from ..course.demo import starter_course

    results = starter_course.demo(out)
    click.echo(f"Made sheets and answers for {counted(len(results.students), 'synthetic student')}.")
    print_summary(results)
    weakest = min(results.students, key=lambda student: student.score or 0)
    click.echo("One student's pages, to open in a browser:")
    click.echo(f"  Sheet     {out / 'release' / 'students' / weakest.id / 'sheet.html'}")
    click.echo(f"  Solution  {out / 'release' / 'private' / 'solutions' / weakest.id}.html")
    click.echo(f"  Feedback  {out / 'results' / weakest.feedback}")


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
def init(folder: Path) -> None:
    """Make a course folder to start from."""
    from ..course.demo import starter_course

    assignment, roster = starter_course.init(folder)
    click.echo(f"Wrote {assignment} and {roster}. Put your students in the roster, then in {folder} run:")
    click.echo(f"  stepmark generate {assignment.name} --roster {roster.name} --out release")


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
        new = f"{counted(len(each.added), 'new sheet')} ({place})" if each.added else "nothing is missing"
        say(f"  {release.assignment.title}: {new}")
    click.echo(
        f"Keep each private/ folder and {file.stem}.private/ secret, and back them up: stepmark backup {file}"
    )


@click.command()
@course_argument
@click.argument("students", nargs=-1, required=True, metavar="STUDENT...")
@click.option("--undo", is_flag=True, help="Enrol them again, with their work.")
def unenrol(release: Path, students: tuple[str, ...], undo: bool) -> None:
    """Take out students who have left. Their work is kept."""
    from ..course import leavers

    for who in leavers.change_enrolment(release, students, undo=undo):
        done = (
            "is enrolled again; run generate and links"
            if undo
            else "is out of every gradebook. Any work is kept"
        )
        say(f"{f'{who.id} {who.name}'.strip()} {done}.")


@click.command()
@release_argument
@click.argument("student")
@json_option
def key(release: Path, student: str, as_json: bool) -> None:
    """Print one student's key."""
    from ..course.releases import release as releases

    items = releases.key(release, student)
    if as_json:
        print_json(items)
        return
    click.echo(f"student = {student}")
    for item in items:
        click.echo(f"\n[{item['item']}]")
        for step in item["steps"]:
            click.echo(f"{step['name']} = {step['answer']}")


@click.command()
@release_argument
@click.option("--out", type=PATH, required=True, metavar="SUBMISSIONS")
@click.option("--seed", type=int, default=0, help="Another seed gives other answers.")
@jobs_option
def simulate(release: Path, out: Path, seed: int, jobs: int | None) -> None:
    """Write answers as synthetic students would."""
    from ..course.demo import synthetic_answers

    with progress_bar("Simulating") as progress:
        files = synthetic_answers.simulate(release, out, seed=seed, jobs=cores(jobs), progress=progress)
    click.echo(f"Wrote {counted(len(files), 'synthetic answer file')} to {out}.")


COMMANDS = [demo, init, generate, unenrol, key, simulate]
