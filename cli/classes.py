"""Commands on a whole class."""

from pathlib import Path
from typing import Any

import click

from .grading import print_summary
from .paper import paper_option
from .shared import (
    PATH,
    cores,
    counted,
    jobs_option,
    json_option,
    print_json,
    progress_bar,
    release_argument,
    say,
    secret_option,
)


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
@click.argument("assignment", type=PATH, metavar="ASSIGNMENT.toml")
@click.option("--roster", type=PATH, required=True, help="The table of students.")
@click.option(
    "--out", type=PATH, required=True, metavar="RELEASE", help="A new release, or one to add students to."
)
@click.option("--format", "formats", default="html", show_default=True, help="html, or html,pdf.")
@paper_option
@secret_option
@click.option("--encoding", help="The roster's code page, if it is not Unicode. Default: the language's.")
@click.option("--replace", is_flag=True, help="Start again with new sheets, if nobody has work on the old.")
@jobs_option
def generate(out: Path, formats: str, jobs: int | None, **options: Any) -> None:
    """Make a personal sheet for every student."""
    from ..course.releases import generation

    names = [name.strip().lower() for name in formats.split(",")]
    with progress_bar("Generating") as progress:
        generated = generation.generate(
            out=out, formats=names, jobs=cores(jobs), progress=progress, **options
        )
    for note in generated.notes:
        click.echo(note, err=True)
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


@click.command()
@release_argument
@click.argument("student")
def unenrol(release: Path, student: str) -> None:
    """Take out a student who has left."""
    from ..course.releases import revisions

    who = revisions.unenrol(release, student)
    say(f"{f'{who.id} {who.name}'.strip()} is out of the release. Delete their row from the roster too.")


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
