"""Handing an assignment over to another system."""

from pathlib import Path

import click

from .shared import PATH, cores, counted, jobs_option, progress_bar


@click.command()
@click.argument("source", type=PATH, metavar="ASSIGNMENT.toml")
@click.option(
    "--to", "target", type=click.Choice(["moodle", "canvas", "qti21"], case_sensitive=False), required=True
)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="For Moodle an .xml file, else a .zip.")
@click.option("--variants", type=click.IntRange(1), help="How many of each exercise. Default: 30.")
@click.option(
    "--secret-file", type=PATH, help="The secret that decides all numbers. Default: a fresh random one."
)
@jobs_option
def export(
    source: Path, target: str, out: Path, variants: int | None, secret_file: Path | None, jobs: int | None
) -> None:
    """Make a question bank for an LMS."""
    from ..course import exporting

    with progress_bar("Exporting") as progress:
        exported = exporting.export(
            source,
            out,
            to=target,
            variants=variants or exporting.DEFAULT_VARIANTS,
            secret_file=secret_file,
            jobs=cores(jobs),
            progress=progress,
        )
    click.echo(
        f"Wrote {counted(exported.questions, 'question')} to {out}. It holds the keys: keep it private."
    )
    for heading, lines in (
        ("What differs from Stepmark's own marking:", exported.notes),
        ("Next:", exported.steps),
    ):
        click.echo(f"\n{heading}")
        for line in lines:
            click.echo(f"  {line}")


COMMANDS = [export]
