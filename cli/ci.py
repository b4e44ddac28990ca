"""Options for CI services, and the check that a student's own repository runs."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .shared import PATH, counted

if TYPE_CHECKING:
    from ..integrations.ci.outcomes import Outcome

MOST_NAMED = 10


def _percent(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise click.BadParameter("must be from 0 to 100")
    return value


junit_option = click.option("--junit", type=PATH, metavar="F.xml", help="Write JUnit XML, a test per step.")
github_option = click.option("--github", is_flag=True, help="Write GitHub Actions' summary and annotations.")
fail_under_option = click.option(
    "--fail-under",
    type=float,
    callback=_percent,
    metavar="PERCENT",
    help="Exit 1 if any score is lower, or absent.",
)


def ci_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return fail_under_option(junit_option(github_option(command)))


def report_to_ci(
    results: Path, submissions: Path | None, fail_under: float | None, junit: Path | None, github: bool
) -> None:
    if fail_under is None and not junit and not github:
        return
    from ..integrations.ci.outcomes import outcomes
    from ..support.phrases import listed, printable

    _write_reports(lambda: outcomes(results, submissions), junit, github)
    if fail_under is not None:
        under = [
            printable(f"{each.student} ({each.summary})")
            for each in outcomes(results)
            if not each.reaches(fail_under)
        ]
        if under:
            raise click.ClickException(
                f"{counted(len(under), 'student')} under {fail_under:g}%: {listed(under, MOST_NAMED)}"
            )


def _write_reports(outcomes: Callable[[], Iterable["Outcome"]], junit: Path | None, github: bool) -> None:
    from ..integrations.ci.github import github_report
    from ..integrations.ci.junit import junit_xml
    from ..support.files import save

    if junit:
        save(junit, (piece.encode() for piece in junit_xml(outcomes())))
    if github:
        report = github_report(outcomes())
        for annotation in report.annotations:
            click.echo(annotation)
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(report.summary)
        else:
            click.echo("No summary was written, since GITHUB_STEP_SUMMARY is not set.", err=True)


@click.command()
@click.argument("answers", type=PATH, metavar="ANSWERS.txt")
@click.option("--sheet", type=PATH, help="Your sheet.html. Default: the one beside the answers.")
@click.option("--complete", is_flag=True, help="Also exit 1 if a step is blank.")
@junit_option
@github_option
def proofread(answers: Path, sheet: Path | None, complete: bool, junit: Path | None, github: bool) -> None:
    """Show how your answers are read, without marking them."""
    from ..integrations.ci import proofreading
    from ..support.phrases import printable

    outcome = proofreading.proofread(answers, sheet)
    for check in outcome.checks:
        if check.message:
            colour = {"passed": None, "skipped": "yellow"}.get(check.state, "red")
            click.secho(printable(f"{answers}:{check.line or 1}: {check.name}: {check.message}"), fg=colour)
    click.echo(outcome.summary)
    _write_reports(lambda: [outcome], junit, github)
    if outcome.count("failed", "error") or (complete and outcome.count("skipped")):
        raise click.exceptions.Exit(1)


COMMANDS = [proofread]
