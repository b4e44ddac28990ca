"""Handing an assignment or a release over to another system."""

from pathlib import Path
from typing import Any

import click

from .shared import PATH, cores, counted, jobs_option, progress_bar, secret_option

TARGETS = click.Choice(["moodle", "canvas", "qti21", "gradescope"], case_sensitive=False)


@click.command()
@click.argument("source", type=PATH, metavar="ASSIGNMENT.toml|RELEASE")
@click.option("--to", "target", type=TARGETS, required=True)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="For Moodle an .xml file, else a .zip.")
@click.option("--variants", type=click.IntRange(1), help="How many of each exercise. Default: 30.")
@click.option(
    "--key",
    type=click.Choice(["old", "new", "better"]),
    help="For Gradescope: which key marks an exercise whose code has changed.",
)
@secret_option
@jobs_option
def export(
    source: Path,
    target: str,
    out: Path,
    variants: int | None,
    key: Any,
    secret_file: Path | None,
    jobs: int | None,
) -> None:
    """Make an LMS question bank from an assignment, or a Gradescope autograder from a release."""
    if target == "gradescope":
        from ..integrations.gradescope.autograder import export_gradescope

        if variants or secret_file:
            raise click.UsageError("a release has its numbers already: drop --variants and --secret-file")
        exported = export_gradescope(source, out, key=key)
        made = f"an autograder for {counted(exported.students, 'student')}"
    else:
        from ..integrations.banks import export

        if key:
            raise click.UsageError("a question bank is drawn afresh: drop --key")
        with progress_bar("Exporting") as progress:
            exported = export.export(
                source,
                out,
                to=target,
                variants=variants or export.DEFAULT_VARIANTS,
                secret_file=secret_file,
                jobs=cores(jobs),
                progress=progress,
            )
        made = counted(exported.questions, "question")
    click.echo(f"Wrote {made} to {out}. It holds the keys: keep it private.")
    _print_section("What differs from Stepmark's own marking:", exported.notes)
    _print_section("Next:", exported.steps)


def _print_section(heading: str, lines: list[str]) -> None:
    click.echo("\n  ".join([f"\n{heading}", *lines]))


COMMANDS = [export]
