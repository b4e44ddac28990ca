"""Commands on the record as a whole."""

from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .shared import PATH, counted, course_argument, say

if TYPE_CHECKING:
    from ..course.reports.history import History
    from ..course.store.events import Event


@click.command()
@course_argument
@click.argument("student", required=False)
@click.option(
    "--show",
    "receipt",
    metavar="RECEIPT",
    help='Print that submission, or with "saved" the saved work of STUDENT.',
)
def history(release: Path, student: str | None, receipt: str | None) -> None:
    """List the submissions and changes on record."""
    from ..course import whole_term
    from ..course.reports.history import History

    past = whole_term.history(release, student)
    if receipt:
        _print_work([past] if isinstance(past, History) else past.releases, student, receipt)
    elif isinstance(past, History):
        _print_history(past)
    else:
        click.echo("The whole course")
        _print_events(past.abridged(), past.releases[0].release.assignment.zone)
        for each in past.releases:
            click.echo()
            say(f"{each.release.assignment.title} ({each.release.folder})")
            _print_history(each)


def _print_work(releases: list["History"], student: str | None, receipt: str) -> None:
    if receipt == "saved":
        found = [(past, each.text) for past in releases for each in past.saved if student]
        lack = "name a STUDENT who has saved work"
    else:
        found = [
            (past, each.text) for past in releases for each in past.submissions if each.receipt == receipt
        ]
        lack = "no submission has that receipt"
    if not found:
        raise click.BadParameter(lack, param_hint="--show")
    if len(folders := {str(past.release.folder): None for past, _text in found}) > 1:
        raise click.BadParameter(
            f"several releases have it; name one of: {', '.join(folders)}", param_hint="--show"
        )
    for line in found[0][1].splitlines():
        say(line)


def _print_history(past: "History") -> None:
    from ..support.times import written_time

    zone = past.release.assignment.zone
    click.echo(f"{counted(len(past.submissions), 'submission')}; * = counted at the last grading")
    for each in past.submissions:
        when, star = written_time(each.time, zone) if each.time else "no time", each.receipt in past.counting
        what = " ".join(filter(None, [each.name or each.source, each.problem]))
        say(f"{'*' if star else ' '} {each.receipt}  {when:<32}  {each.student_id or 'unmatched'}  {what}")
    if past.saved:
        command = f"stepmark accept {past.release.folder} STUDENT --saved"
        say(f"{len(past.saved):,} saved but not handed in; see {command}")
    for work in past.saved:
        say(f"  {work.student_id}  {work.extent()}")
    _print_events(past.abridged(), zone)


def _print_events(events: list["Event"], zone: tzinfo | None) -> None:
    from ..support.times import written_time

    click.echo(counted(len(events), "change"))
    for event in events:
        say(
            f"  {written_time(event.time, zone):<32}  {event.student_id or 'class'}"
            f"  {event.text} ({event.actor})"
        )


@click.command()
@course_argument
@click.option("--out", type=PATH, required=True, metavar="F.zip")
def backup(release: Path, out: Path) -> None:
    """Put the record, the sheets, the keys and your own files in one file."""
    from ..course.backups.backup import backup

    made = backup(release, out)
    size = f"{counted(made.releases, 'release')}, {max(0.1, out.stat().st_size / 1e6):,.1f} MB"
    say(f"Backed up {made.source} to {out} ({size}), and checked it.")
    for note in made.notes:
        say(f"  {note}")
    click.echo("It holds the keys and the students' work: keep it private, and on another disk.")


@click.command()
@click.argument("file", type=PATH, metavar="F.zip")
@click.argument("release", type=PATH, required=False, metavar="[RELEASE|COURSE.toml]")
@click.option("--out", type=PATH, metavar="DIR", help="A new folder, in place of RELEASE or COURSE.toml.")
@click.option(
    "--database", metavar="URL|sqlite", help="Where the record is, if the folder that said so is gone."
)
def restore(file: Path, release: Path | None, out: Path | None, database: str | None) -> None:
    """Bring a backup back, in place or as a new folder.

    In place, marks and settings go back to the backup. Work that students handed in since is kept.
    """
    from ..course.backups.restore import restore
    from ..support.times import written_time

    done = restore(file, release, out=out, database=database)
    when = f" of {written_time(done.made, None)}" if done.made else ""
    say(f"Restored {done.source} from the backup{when}.")
    if done.kept:
        click.echo(f"Kept {counted(done.kept, 'submission')} that arrived after it.")
    if done.undone:
        click.echo(f"Took back {counted(len(done.undone), 'later change')}:")
    for source, event in done.undone:
        say(f"  {source}  {event.student_id or 'class'}  {event.text}")
    for note in done.notes:
        say(note)
    if done.replaced:
        say(f"What it replaced is kept in {' and '.join(map(str, done.replaced))}.")


@click.command("move-record")
@course_argument
@click.argument("url")
def move_record(release: Path, url: str) -> None:
    """Move the record to a postgresql:// URL, or back to "sqlite"."""
    from ..course import record_move

    click.echo(f"The record is now in {record_move.move_record(release, url)}.")


COMMANDS = [history, backup, restore, move_record]
