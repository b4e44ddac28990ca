"""Commands that get marks and pages to an LMS."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .shared import PATH, counted, header_option, jobs_option, release_argument, say

if TYPE_CHECKING:
    from ..course.reports.gradebook import Download

trial_option = click.option(
    "--trial/--no-trial", default=None, help="Use the marks of the trial, or those of the class."
)


@click.command()
@click.argument("source", type=PATH, metavar="RELEASE|COURSE.toml")
@click.option(
    "--to",
    type=click.Choice(["moodle", "moodle-worksheet", "canvas", "registry", "xlsx", "csv"]),
    required=True,
)
@click.option("--out", type=PATH, required=True)
@click.option("--into", type=PATH, help="Moodle's grading worksheet, or Canvas's export of the gradebook.")
@header_option
@click.option(
    "--missing", type=click.Choice(["blank", "zero"]), help="For work not handed in. Default: blank."
)
@click.option("--out-of", type=float, metavar="POINTS", help="Scale the scores to this maximum.")
@click.option("--column", metavar="TITLE", help="The assignment's title in the LMS, if it is another.")
@trial_option
@jobs_option
def gradebook(source: Path, to: str, out: Path, **options: Any) -> None:
    """Write a release's grades, or a course's final grades, for an LMS or the registry."""
    from ..integrations import gradebooks

    _print_download(gradebooks.gradebook(source, to, out, **options), out)


@click.command()
@release_argument
@click.option("--to", type=click.Choice(["moodle", "mail-merge"]), required=True)
@click.option("--out", type=PATH, required=True, help="A .zip for Moodle; a .csv or .xlsx for a mail merge.")
@click.option("--feedback", type=PATH, metavar="RESULTS", help="Deliver this feedback, and not the sheets.")
@click.option("--worksheet", type=PATH, help="The Moodle assignment's grading worksheet.")
@header_option
@click.option("--early", is_flag=True, help="Pack sheets before they open, or feedback before the deadline.")
@trial_option
@jobs_option
def deliver(release: Path, to: str, out: Path, **options: Any) -> None:
    """Pack each student's own sheet or feedback."""
    from ..integrations import delivery

    _print_download(delivery.deliver(release, to, out, **options), out)


def _print_download(download: "Download", out: Path) -> None:
    click.echo(f"Wrote {out} for {counted(download.students, 'student')}.")
    for note in download.notes:
        say(f"  {note}")


COMMANDS = [gradebook, deliver]
